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

foreach name, program : examples
  test('example_' + name, program, env: test_env)
endforeach

# Debian's Python is the one that has its packages.
test_python = find_program('/usr/bin/python3', 'python3')
python_env = test_env + {
  'PYTHONPATH': meson.current_source_dir(),
  'SIMGPU_COMMAND': simgpu_command.full_path(),
  'SIMGPU_TEST_BUILD': meson.project_build_root(),
  'SIMGPU_TEST_CLANG': clang.full_path(),
  'SIMGPU_TEST_NM': llvm['bindir'] / 'llvm-nm',
  'SIMGPU_TEST_LIBRARIES': device_library.full_path() + ':' + libclc,
}
foreach name : ['builtins', 'cases', 'packaging', 'run']
  test(name, test_python,
    args: ['-m', 'pytest', files('command/test_' + name + '.py'), '--junitxml', results / name + '.xml'],
    env: python_env,
    depends: simgpu_command,
    timeout: 900,
  )
endforeach

foreach name, words : {
  'checked_speed': [files('benchmarks/compare_speed.py'), 'checked', '--at-least', '100'],
  'latency': [files('benchmarks/latency.py')],
  'build_time': [files('benchmarks/build_time.py')],
}
  benchmark(name, test_python, args: words, env: python_env, depends: simgpu_command, timeout: 1800, verbose: true)
endforeach
