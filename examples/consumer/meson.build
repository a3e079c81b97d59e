# A project that tests its kernel with simgpu, which is installed, or in subprojects/ as a folder or a wrap.
project('brightness', 'cpp', default_options: ['cpp_std=c++20'])

simgpu = dependency('simgpu')
boost_test = dependency('boost', modules: 'unit_test_framework')

kernel = custom_target(
  input: 'brightness.cl',
  output: 'brightness_module.hpp',
  command: [find_program('simgpu'), 'compile', '@INPUT@', '-o', '@OUTPUT@', '--embed', 'brightness_module'],
)
test('brightness', executable('brightness_test', 'brightness.cpp', 'brightness_test.cpp', kernel, dependencies: [simgpu, boost_test]))
