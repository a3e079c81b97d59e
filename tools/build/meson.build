# Finds the dependencies, and names all that are missing in one command.
fs = import('fs')
missing = []

fmt_dep = dependency('fmt', version: '>=9', required: false, include_type: 'system')
json_dep = dependency('nlohmann_json', required: false, include_type: 'system')
cli11_dep = dependency('CLI11', required: false, include_type: 'system')
xxhash_dep = dependency('libxxhash', required: false, include_type: 'system')
python = find_program('python3', required: false)
foreach package, found : {
  'libfmt-dev': fmt_dep,
  'nlohmann-json3-dev': json_dep,
  'libcli11-dev': cli11_dep,
  'libxxhash-dev': xxhash_dep,
  'python3': python,
}
  if not found.found()
    missing += package
  endif
endforeach

if has_sim or get_option('tests').enabled()
  eigen_dep = dependency('eigen3', version: '>=3.4', required: false, include_type: 'system')
  if not eigen_dep.found()
    missing += 'libeigen3-dev'
  endif
endif

if (has_opencl or has_sim) and not cpp.has_header('CL/cl.h')
  missing += 'opencl-c-headers'
endif

llvm_dep = []
if has_compiler
  # Meson 1.0's own search stops at LLVM 15.
  llvm_config = find_program('llvm-config-19', 'llvm-config', version: ['>=19', '<20'], required: false)
  llvm = {'includedir': '', 'libdir': '', 'bindir': '', 'prefix': ''}
  if llvm_config.found()
    foreach folder : llvm.keys()
      llvm += {folder: run_command(llvm_config, '--' + folder, check: true).stdout().strip()}
    endforeach
  endif
  if llvm_config.found() and fs.exists(llvm['includedir'] / 'llvm/IR/Module.h')
    llvm_dep = declare_dependency(
      compile_args: ['-isystem', llvm['includedir']],
      dependencies: cpp.find_library('LLVM-19', dirs: llvm['libdir']),
    )
    llvm_link = find_program(llvm['bindir'] / 'llvm-link')
  else
    missing += 'llvm-19-dev'
  endif

  clang = find_program('clang-19', llvm['bindir'] / 'clang-19', required: false)
  if not clang.found()
    missing += 'clang-19'
  endif

  libclc = ''
  foreach folder : ['/usr/lib/clc', '/usr/lib64/clc', '/usr/share/clc', llvm['prefix'] / 'share/clc']
    if fs.exists(folder / 'nvptx64--nvidiacl.bc')
      libclc = folder / 'nvptx64--nvidiacl.bc'
    endif
  endforeach
  if libclc == ''
    missing += 'libclc-19'
  endif
endif

has_tests = get_option('tests').enabled() or (get_option('tests').auto() and not meson.is_subproject() and has_sim)
if has_tests
  boost_test_dep = dependency('boost', modules: ['unit_test_framework'], required: false, include_type: 'system')
  opencl_dep = dependency('OpenCL', required: false, include_type: 'system')
  foreach package, found : {'libboost-test-dev': boost_test_dep, 'ocl-icd-opencl-dev': opencl_dep}
    has_tests = has_tests and found.found()
    if not found.found() and get_option('tests').enabled()
      missing += package
    endif
  endforeach
endif

if missing.length() > 0
  error('Some dependencies are missing. On Debian 12, install them with:\n\n  sudo apt-get install ' + ' '.join(missing))
endif

xxhash_dep = xxhash_dep.partial_dependency(compile_args: true, includes: true)
embed = [python, files('embed.py')]
precompile = [python, files('precompile.py')]

if has_compiler
  to_bitcode = generator(clang,
    output: '@BASENAME@.bc',
    depfile: '@BASENAME@.d',
    arguments: [
      '-x', 'cl', '-cl-std=CL1.2', '-cl-no-stdinc', '--target=nvptx64--nvidiacl', '-nogpulib', '-O2', '-Werror',
      '-fno-builtin', '-fno-strict-aliasing', '-ffp-contract=off', '-Xclang', '-fpreserve-vec3-type',
      '-I', meson.project_source_root() / 'lib', '-I', meson.project_source_root() / 'sim',
      '-MD', '-MF', '@DEPFILE@', '@EXTRA_ARGS@', '-emit-llvm', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
endif
