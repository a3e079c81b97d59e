# Each test also writes a JUnit file, from which summarize.py counts its cases.
results = meson.current_build_dir()
test_env = {'SIMGPU_CACHE_DIR': meson.current_build_dir() / 'cache', 'PYTHONDONTWRITEBYTECODE': '1'}

test_code = {
  'dependencies': [simgpu_dep, boost_test_dep, eigen_dep, fmt_dep, dependency('threads'), dependency('dl')],
  'override_options': own_options + ['optimization=0', 'unity_size=100'],
  'cpp_args': [
    '-DSIMGPU_TEST_EIGEN="@0@"'.format(eigen_folder),
    '-DSIMGPU_TEST_LLVM="@0@"'.format(llvm['version']),
    '-DSIMGPU_TEST_CLANG="@0@"'.format(clang.full_path()),
    '-DEIGEN_DONT_VECTORIZE',  # Meson optimises the precompiled header, and after that GCC's intrinsics need it too
  ] + cpp.get_supported_arguments('-Wno-subobject-linkage'),  # GCC takes the sources of a unity build for headers
}
support = static_library('test_support',
  files('math/evaluation.cpp', 'math/functions.cpp', 'support/kernel_generator.cpp', 'support/main.cpp', 'support/support.cpp'),
  kwargs: test_code,
)

suites = {
  'algorithms': files(
    'algorithms/elementwise.cpp',
    'algorithms/any_element.cpp',
    'algorithms/random.cpp',
    'algorithms/segments.cpp',
    'algorithms/huge.cpp',
    'algorithms/matrices.cpp',
    'algorithms/ordering.cpp',
    'algorithms/overview.cpp',
    'algorithms/reductions.cpp',
  ),
  'contract': files(
    'contract/arguments.cpp',
    'contract/buffer_model.cpp',
    'contract/buffers.cpp',
    'contract/core.cpp',
    'contract/cuda_cxx.cpp',
    'contract/cuda_library.cpp',
    'contract/data_model.cpp',
    'contract/differential.cpp',
    'contract/eigen.cpp',
    'contract/flags.cpp',
    'contract/handles.cpp',
    'contract/info.cpp',
    'contract/launches.cpp',
    'contract/modules.cpp',
    'contract/native.cpp',
    'contract/opencl_c.cpp',
    'contract/programs.cpp',
    'contract/viewers.cpp',
    'contract/traps.cpp',
  ),
  'sim': files(
    'sim/bounds.cpp',
    'sim/cache.cpp',
    'sim/controls.cpp',
    'sim/costs.cpp',
    'sim/device.cpp',
    'sim/example_failures.cpp',
    'sim/fixtures.cpp',
    'sim/host_mistakes.cpp',
    'sim/litmus.cpp',
    'sim/profiles.cpp',
    'sim/race_model.cpp',
    'sim/race_reference.cpp',
    'sim/races.cpp',
    'sim/selection.cpp',
    'sim/speculation.cpp',
    'sim/test_double.cpp',
    'sim/thread_count.cpp',
    'sim/traps.cpp',
    'sim/unchecked.cpp',
    'sim/values.cpp',
    'sim/views.cpp',
    'sim/weak_outcomes.cpp',
  ),
  'math': files('math/accuracy.cpp'),
  'hardware': files('hardware/beside_cublas.cpp', 'hardware/math_agreement.cpp'),
}
# The settings that a suite runs under. It is skipped on a backend that has no device.
on_sim = {'SIMGPU_BACKEND': 'sim'}
everywhere = {'_sim': on_sim, '_opencl': {'SIMGPU_BACKEND': 'opencl'}, '_cuda': {'SIMGPU_BACKEND': 'cuda'}}
runs = {
  'algorithms': everywhere + {
    '_h100': on_sim + {'SIMGPU_PROFILE': 'h100', 'SIMGPU_SEED': '1'},
    '_portable': on_sim + {'SIMGPU_PROFILE': 'portable', 'SIMGPU_SEED': '2'},
  },
  'contract': everywhere,
  'hardware': {'_cuda': everywhere['_cuda']},
}
test_pch = get_option('unity') == 'on' ? [] : 'support/precompiled.hpp'
foreach suite, sources : suites
  program = executable(suite + '_tests', sources, link_with: support, cpp_pch: test_pch, kwargs: test_code)
  foreach suffix, settings : runs.get(suite, {'': on_sim})
    test(suite + suffix, program,
      args: ['--logger=HRF,error,stdout:JUNIT,all,' + results / suite + suffix + '.xml'],
      env: test_env + settings,
      timeout: 1500,
    )
  endforeach
endforeach

race_parts_tests = executable('race_parts_tests',
  files(
    'sim/happens_before_search.cpp',
    'sim/store_buffers.cpp',
    '../sim/checks/race/happens_before_graph.cpp',
    '../sim/checks/race/happens_before_search.cpp',
    '../sim/checks/race/store_buffers.cpp',
  ),
  link_with: support,
  kwargs: test_code + {'dependencies': test_code['dependencies'] + private_dep},
)
test('race_parts', race_parts_tests,
  args: '--logger=HRF,error,stdout:JUNIT,all,' + results / 'race_parts.xml',
  env: test_env + on_sim,
  timeout: 600,
)

icd_tests = executable('icd_tests', files('icd/buffers.cpp', 'icd/events.cpp', 'icd/platform.cpp', 'icd/programs.cpp'),
  link_with: support,
  kwargs: test_code + {
    'dependencies': test_code['dependencies'] + opencl_dep,
    'cpp_args': test_code['cpp_args'] + [
      '-DCL_TARGET_OPENCL_VERSION=300',
      '-Wno-deprecated-declarations',
      '-DSIMGPU_TEST_MODULES="@0@"'.format(meson.current_source_dir() / 'modules'),
    ],
  },
)
# Meson emulates only the first program of a cross build's test.
emulated = meson.is_cross_build() ? ['sh', '-c', 'exec $MESON_EXE_WRAPPER "$@"', 'sh'] : []
test('icd', simgpu_command,
  args: ['check', '--', emulated, icd_tests, '--logger=HRF,error,stdout:JUNIT,all,' + results / 'icd.xml'],
  env: test_env + on_sim,
  timeout: 600,
)

boost_compute = executable('boost_compute', 'clients/boost_compute.cpp',
  cpp_args: '-DCL_TARGET_OPENCL_VERSION=120',
  dependencies: [boost_test_dep.partial_dependency(compile_args: true, includes: true), opencl_dep],
  override_options: test_code['override_options'],
)

on_device = executable('on_device', 'support/on_device.cpp', dependencies: simgpu_dep, override_options: own_options)
foreach name, program : examples
  foreach backend : ['sim', 'opencl', 'cuda']
    test('example_@0@_@1@'.format(name, backend), on_device, args: program, env: test_env + {'SIMGPU_BACKEND': backend}, timeout: 300)
  endforeach
endforeach

lambda_tests = executable('lambda_tests',
  cuda_generator.process('lambdas/lambdas.cu', extra_args: ['-O0', '-DBOOST_TEST_DYN_LINK', '-I' + eigen_folder]),
  dependencies: [cuda_dep, boost_test_dep],
  link_language: 'cpp',
)
foreach backend : ['sim', 'cuda']
  settings = test_env + {'SIMGPU_BACKEND': backend}
  test('example_cloth_' + backend, on_device, args: cloth, env: settings, timeout: 300)
  test('lambdas_' + backend, on_device,
    args: [lambda_tests, '--logger=HRF,error,stdout:JUNIT,all,' + results / 'lambdas_' + backend + '.xml'],
    env: settings,
    timeout: 600,
  )
endforeach

mocks = [shared_module('mock_cuda', 'mock/cuda_driver.cpp', override_options: own_options)]
mocks += shared_module('mock_opencl', 'mock/opencl_loader.cpp',
  cpp_args: '-DCL_TARGET_OPENCL_VERSION=120',
  link_args: ['-Wl,--no-as-needed', '-lOpenCL'],
  override_options: own_options,
)
mocks += shared_module('mock_disk', 'mock/disk.cpp', override_options: own_options + 'b_sanitize=none')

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
foreach name : ['adoption', 'backends', 'builtins', 'callback_stores', 'cases', 'cc', 'check', 'clients', 'compile', 'counters', 'coverage', 'cuda_programs', 'driver', 'faults', 'gpu_stack', 'headers', 'judged', 'layout', 'limits', 'manual', 'manual_code', 'mutants', 'oclgrind', 'opencl3', 'packaging', 'page', 'ptx', 'ptx_values', 'python_kernels', 'rare_arithmetic', 'refusals', 'registers', 'report', 'run', 'terminal', 'toolkit', 'verdict']
  test(name, test_python,
    args: ['-m', 'pytest', files('command/test_' + name + '.py'), '--junitxml', results / name + '.xml'],
    env: python_env,
    depends: [simgpu_command, mocks, boost_compute, cloth],
    priority: name in ['adoption', 'cases', 'clients', 'cuda_programs', 'packaging', 'ptx'] ? 1 : 0,  # they take longest
    timeout: 1500,
  )
endforeach

foreach name, words : {
  'checked_speed': [files('benchmarks/compare_speed.py'), 'checked'],
  'unchecked_speed': [files('benchmarks/compare_speed.py'), 'unchecked'],
  'threads_speed': [files('benchmarks/compare_speed.py'), 'threads'],
  'sanitizer_speed': [files('benchmarks/compare_speed.py'), 'sanitizer'],
  'ptx_speed': [files('benchmarks/compare_speed.py'), 'ptx'],
  'image_speed': [files('benchmarks/image_speed.py')],
  'gpu_speed': [files('benchmarks/compare_speed.py'), 'gpu'],
  'oclgrind_detection': [files('benchmarks/compare_detection.py'), 'oclgrind'],
  'sanitizer_detection': [files('benchmarks/compare_detection.py'), 'sanitizer'],
  'algorithm_speed': files('benchmarks/with_peer.py', 'benchmarks/algorithm_speed.cu'),
  'beside_boost_compute': files('benchmarks/with_peer.py', 'benchmarks/beside_boost_compute.cpp'),
  'check_costs': [files('benchmarks/check_costs.py')],
  'measure_costs': [files('benchmarks/measure_costs.py')],
  'latency': [files('benchmarks/latency.py')],
  'build_time': [files('benchmarks/build_time.py')],
}
  benchmark(name, test_python, args: words, env: python_env, depends: simgpu_command, timeout: 1800, verbose: true)
endforeach

foreach name : ['long_run', 'startup']
  program = executable(name, 'benchmarks' / name + '.cpp', dependencies: [simgpu_dep, fmt_dep], override_options: own_options)
  benchmark(name, program, env: test_env, timeout: 600, verbose: true)
endforeach

overhead = executable('driver_overhead', 'benchmarks/driver_overhead.cpp', dependencies: test_code['dependencies'], override_options: own_options)
foreach backend : ['cuda', 'opencl']
  benchmark(backend + '_overhead', overhead, args: backend, env: test_env, timeout: 600, verbose: true)
endforeach
