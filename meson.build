project('simgpu', 'cpp',
  version: '0.2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'debug=false', 'optimization=2', 'pkgconfig.relocatable=true'],
)

cpp = meson.get_compiler('cpp')
default_backend = get_option('default_backend')

# A feature that is `auto` is built, so that a missing dependency is an error and never a quietly smaller library.
has_compiler = get_option('compiler').allowed()
has_sim = get_option('sim').allowed() and has_compiler
if get_option('sim').enabled() and not has_compiler
  error('The simulator needs the compiler: drop -Dcompiler=disabled, or add -Dsim=disabled.')
endif
if has_sim and (host_machine.system() != 'linux' or host_machine.cpu_family() not in ['x86_64', 'aarch64'])
  error('The simulator runs on Linux for x86-64 and aarch64. For the hardware backends alone, add -Dsim=disabled.')
endif
has_opencl = get_option('opencl').allowed()
has_cuda = get_option('cuda').allowed()
if default_backend != 'sim' and get_option(default_backend).disabled()
  error('The default backend is not built: drop -D@0@=disabled, or choose another default_backend.'.format(default_backend))
endif

if host_machine.cpu_family() == 'aarch64'
  # Its compilers would fuse products and sums, and so give other results than on x86-64.
  add_project_arguments('-ffp-contract=off', cpp.get_supported_arguments('-Wno-psabi'), language: 'cpp')
endif

if cpp.get_id() == 'gcc' and cpp.version().version_compare('>=13')
  # It takes any function with a temporary argument to return a part of that, and misjudges the buffers of fmt 9.
  add_project_arguments('-Wno-dangling-reference', '-Wno-array-bounds', '-Wno-stringop-overflow', language: 'cpp')
endif

subdir('tools/build')

# From each of these folders up to the prefix.
way_up = {}
foreach folder : ['bindir', 'libdir']
  steps = []
  foreach _ : get_option(folder).split('/')
    steps += '..'
  endforeach
  way_up += {folder: fs.is_absolute(get_option(folder)) ? get_option('prefix') : '/'.join(steps)}
endforeach
libdir_from_bindir = way_up['bindir'] / get_option('libdir')

is_static = get_option('default_library') == 'static'
config = configuration_data()
config.set10('SIMGPU_IS_STATIC', is_static)
config.set10('SIMGPU_HAS_SIM', has_sim)
config.set10('SIMGPU_HAS_OPENCL', has_opencl)
config.set10('SIMGPU_HAS_CUDA', has_cuda)
config.set_quoted('SIMGPU_DEFAULT_BACKEND', default_backend)
config.set_quoted('SIMGPU_VERSION', meson.project_version())
config.set_quoted('SIMGPU_LIBDIR_FROM_BINDIR', libdir_from_bindir)
config.set_quoted('SIMGPU_INCLUDEDIR_FROM_BINDIR', way_up['bindir'] / get_option('includedir'))
config.set_quoted('SIMGPU_SOURCE_HEADERS', meson.current_source_dir() / 'lib/include')
config.set_quoted('SIMGPU_SOURCE_CUDA_HEADERS', meson.current_source_dir() / 'lib/compiler/cuda_headers')
config.set_quoted('SIMGPU_CCCL_PACKAGE', fs.read('tools/cccl.txt').strip())
if has_compiler
  config.set_quoted('SIMGPU_LLVM_VERSION', llvm['release'])
  config.set_quoted('SIMGPU_CLANG_PATH', clang.full_path())
  config.set_quoted('SIMGPU_LIBCLC_PATH', libclc)
endif
configure_file(output: 'config.hpp', configuration: config)

public_includes = include_directories('lib/include')
private_includes = [public_includes, include_directories('.', 'backends', 'lib', 'sim')]
# A parent project's choice of standard must not reach these sources.
own_options = ['cpp_std=c++20']
# Nor must its choices for debugging its own code, which would make the simulator many times as slow.
if meson.is_subproject()
  own_options += ['debug=false', 'b_sanitize=none', 'b_coverage=false']
  if get_option('optimization') != '3'
    own_options += 'optimization=2'
  endif
endif

# A build with no compiler takes its modules from a simgpu command that is installed, if there is one.
if not has_compiler
  installed_command = find_program('simgpu', native: true, required: false)
endif

plain_sources = []
llvm_sources = []
subdir('lib')
subdir('backends')
if has_sim
  subdir('sim')
endif

part = {
  'include_directories': private_includes,
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': own_options,
  'pic': true,
}
fuzz_args = []
if get_option('fuzz')
  assert(cpp.get_id() == 'clang' and has_sim and has_opencl, 'The fuzzers need CXX=clang++-19, the simulator and the OpenCL backend.')
  fuzz_args = ['-fsanitize=fuzzer-no-link,address,undefined', '-fno-sanitize-recover=undefined']
endif
parts = [static_library('simgpu_plain', plain_sources,
  cpp_pch: get_option('unity') == 'on' ? [] : 'tools/build/standard.hpp',
  cpp_args: fuzz_args,
  dependencies: [fmt_dep, json_dep, xxhash_dep, lz4_dep],
  kwargs: part,
)]
if has_compiler
  parts += static_library('simgpu_llvm', llvm_sources,
    cpp_pch: 'tools/build/llvm.hpp',
    cpp_args: cpp.get_supported_arguments('-Wno-mismatched-new-delete'),  # at -O1, GCC misjudges LLVM's allocators
    dependencies: [fmt_dep, llvm_dep],
    # Under a sanitizer, LLVM's headers poison memory that its library, built without one, then uses.
    kwargs: part + {'override_options': own_options + 'b_sanitize=none'},
  )
endif

objects = []
foreach library : parts
  objects += library.extract_all_objects(recursive: false)
endforeach
fingerprint = custom_target(input: objects, output: 'fingerprint.cpp', command: [embed, 'fingerprint', '@OUTPUT@', '@INPUT@'])

subdir('tools/command')
if get_option('fuzz')
  subdir('fuzz')
  subdir_done()
endif

simgpu_library = library('simgpu', fingerprint,
  link_whole: parts,
  dependencies: [fmt_dep, llvm_dep, lz4_dep, dependency('threads'), dependency('dl')],
  version: meson.project_version(),
  soversion: '0.2',
  link_args: [throw_link_arg, '-Wl,-z,nodelete'],  # it has handlers for the process's exit and its faults
  install: true,
  kwargs: part,
)
subdir('tools/install')

simgpu_dep = declare_dependency(link_with: simgpu_library, include_directories: public_includes)
meson.override_dependency('simgpu', simgpu_dep)

private_dep = declare_dependency(include_directories: private_includes, dependencies: [simgpu_dep, fmt_dep, json_dep])
dropins = []
if has_sim
  subdir('sim/dropin')
endif

simgpu_command = executable('simgpu', command_sources,
  dependencies: [private_dep, cli11_dep],
  override_options: own_options,
  install: true,
  install_rpath: '$ORIGIN' / libdir_from_bindir,
  link_depends: dropins,
)

if not meson.is_cross_build() and not meson.is_subproject()
  custom_target(
    output: 'simgpu.1',
    command: [python, files('tools/build/man_page.py'), simgpu_command, '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif

if has_compiler
  meson.override_find_program('simgpu', simgpu_command)
endif
module_compiler = has_compiler ? simgpu_command : installed_command
if has_compiler or module_compiler.found()
  compile = ['compile', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@']
  module_generator = generator(module_compiler,
    output: '@BASENAME@_module.hpp',
    depfile: '@BASENAME@_module.d',
    arguments: compile + ['--embed', '@BASENAME@_module'],
  )
endif

if has_sim
  cuda_generator = generator(simgpu_command,
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.o.d',
    arguments: ['cc', '-std=c++20', '-O2', '-Xcompiler', '-fPIC', '-MD', '-MF', '@DEPFILE@', '@EXTRA_ARGS@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  )
  cuda_dep = declare_dependency(link_with: is_static ? cudart_library : [cudart_library, simgpu_library], include_directories: public_includes)
endif

if has_tests
  subdir('examples')
  subdir('tests')
endif

summary({
  'simulator': has_sim,
  'compiler': has_compiler ? 'LLVM ' + llvm['release'] : false,
  'opencl': has_opencl,
  'cuda': has_cuda,
  'default backend': default_backend,
  'tests': has_tests,
}, bool_yn: true)
