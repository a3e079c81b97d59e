# Each test also writes a JUnit file, from which summarize.py counts its cases.
results = meson.current_build_dir()
test_env = {'SIMGPU_CACHE_DIR': meson.current_build_dir() / 'cache', 'PYTHONDONTWRITEBYTECODE': '1'}

test_code = {
  'dependencies': [simgpu_dep, boost_test_dep, fmt_dep, dependency('threads')],
  'override_options': own_options + ['optimization=0'],
}
support = static_library('test_support', 'support/main.cpp', 'support/support.cpp', kwargs: test_code)

suites = {
  'contract': files(
    'contract/core.cpp',
    'contract/cuda_cxx.cpp',
    'contract/cuda_library.cpp',
    'contract/handles.cpp',
    'contract/launches.cpp',
    'contract/opencl_c.cpp',
    'contract/programs.cpp',
  ),
  'sim': files('sim/bounds.cpp', 'sim/cache.cpp', 'sim/device.cpp', 'sim/traps.cpp'),
  'math': files('math/accuracy.cpp', 'math/evaluation.cpp', 'math/functions.cpp'),
}
foreach name, sources : suites
  program = executable(name + '_tests', sources, link_whole: support, cpp_pch: 'support/precompiled.hpp', kwargs: test_code)
  test(name, program,
    args: ['--logger=HRF,error,stdout:JUNIT,all,' + results / name + '.xml'],
    env: test_env,
    timeout: 900,
  )
endforeach
