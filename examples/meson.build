with_eigen = {'dependencies': [simgpu_dep, eigen_dep], 'override_options': own_options + ['optimization=0']}
examples = {
  'conjugate_gradient': executable('conjugate_gradient', 'conjugate_gradient.cpp', kwargs: with_eigen),
  'fourier': executable('fourier', 'fourier.cpp', dependencies: simgpu_dep, override_options: own_options),
  'heat': executable('heat', 'heat.cpp', kwargs: with_eigen),
  'saxpy': executable('saxpy', 'saxpy.cpp', dependencies: simgpu_dep, override_options: own_options),
}

eigen_folder = eigen_dep.get_variable(pkgconfig: 'prefix') / 'include/eigen3'
cloth = executable('cloth', cuda_generator.process('cloth.cu', extra_args: '-I' + eigen_folder), dependencies: cuda_dep, link_language: 'cpp')

# consumer/ is a project of its own. It is built here too, so that it gets this project's warnings and linters.
examples += {'consumer': executable('consumer_test',
  'consumer/brightness.cpp', 'consumer/brightness_test.cpp', module_generator.process('consumer/brightness.cl'),
  dependencies: [simgpu_dep, boost_test_dep],
  override_options: own_options + ['optimization=0'],
)}
