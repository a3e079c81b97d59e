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

lz4_dep = []
if has_sim
  zstd_dep = dependency('libzstd', required: false)
  lz4_dep = dependency('liblz4', required: false)
  foreach package, found : {'libzstd-dev': zstd_dep.found(), 'liblz4-dev': lz4_dep.found()}
    if not found
      missing += package
    endif
  endforeach
endif

if (has_opencl or has_sim) and not cpp.has_header('CL/cl.h')
  missing += 'opencl-c-headers'
endif

llvm_dep = []
if has_compiler
  # Meson 1.0's own search stops at LLVM 15. The version that counts is one whose headers are there.
  llvm_versions = get_option('llvm') == 'auto' ? ['19', '22'] : [get_option('llvm')]
  llvm = {'version': llvm_versions[0], 'bindir': '', 'prefix': '', 'found': false}
  foreach version : llvm_versions
    llvm_config = find_program('llvm-config-' + version, 'llvm-config',
      version: ['>=' + version, '<@0@'.format(version.to_int() + 1)],
      required: false,
    )
    if not llvm_config.found()
      continue
    endif
    folders = {}
    foreach folder : ['includedir', 'libdir', 'bindir', 'prefix']
      folders += {folder: run_command(llvm_config, '--' + folder, check: true).stdout().strip()}
    endforeach
    if fs.exists(folders['includedir'] / 'llvm/IR/Module.h')
      llvm = folders + {'version': version, 'release': llvm_config.version(), 'found': true}
      break
    endif
  endforeach
  if llvm['found']
    llvm_dep = declare_dependency(
      compile_args: ['-isystem', llvm['includedir']],
      dependencies: cpp.find_library('LLVM-' + llvm['version'], dirs: llvm['libdir']),
    )
    llvm_link = find_program('llvm-link-' + llvm['version'], llvm['bindir'] / 'llvm-link', native: true)
  else
    missing += 'llvm-@0@-dev'.format(llvm['version'])
  endif

  clang = find_program('clang-' + llvm['version'], llvm['bindir'] / 'clang-' + llvm['version'], required: false)
  if not clang.found()
    missing += 'clang-' + llvm['version']
  endif

  libclc = get_option('libclc')
  assert(libclc == '' or fs.is_file(libclc), 'The option libclc names no file: ' + libclc)
  foreach folder : [llvm['prefix'] / 'share/clc', '/usr/share/clc', '/usr/lib64/clc', '/usr/lib/clc']
    if libclc == '' and fs.exists(folder / 'nvptx64--nvidiacl.bc')
      libclc = folder / 'nvptx64--nvidiacl.bc'
    endif
  endforeach
  if libclc == ''
    missing += 'libclc-' + llvm['version']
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
  error('Some dependencies are missing. On Debian or Ubuntu, install them with:\n\n  sudo apt-get install ' + ' '.join(missing))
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
      '-fno-builtin', '-fno-strict-aliasing', '-ffp-contract=off',
      '-I', meson.project_source_root() / 'lib', '-I', meson.project_source_root() / 'sim',
      '-MD', '-MF', '@DEPFILE@', '@EXTRA_ARGS@', '-emit-llvm', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ] + (llvm['version'] == '19' ? ['-Xclang', '-fpreserve-vec3-type'] : []),
  )
endif
