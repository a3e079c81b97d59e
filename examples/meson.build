examples = {
  'heat': executable('heat', 'heat.cpp', dependencies: [simgpu_dep, eigen_dep], override_options: own_options + ['optimization=0']),
  'saxpy': executable('saxpy', 'saxpy.cpp', dependencies: simgpu_dep, override_options: own_options),
}

# consumer/ is a project of its own. It is built here too, so that it gets this project's warnings and linters.
examples += {'consumer': executable('consumer_test',
  'consumer/brightness.cpp', 'consumer/brightness_test.cpp', module_generator.process('consumer/brightness.cl'),
  dependencies: [simgpu_dep, boost_test_dep],
  override_options: own_options + ['optimization=0'],
)}
