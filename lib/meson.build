plain_sources += files(
  'compiler/module_programs.cpp',
  'core/arguments.cpp',
  'core/backend.cpp',
  'core/backends.cpp',
  'core/buffer.cpp',
  'core/controls.cpp',
  'core/device.cpp',
  'core/error.cpp',
  'core/finding.cpp',
  'core/finding_identity.cpp',
  'core/functions.cpp',
  'core/geometry.cpp',
  'core/half.cpp',
  'core/host.cpp',
  'core/info.cpp',
  'core/memory_flags.cpp',
  'core/native.cpp',
  'core/profile.cpp',
  'core/program.cpp',
  'core/queue.cpp',
  'core/shared_library.cpp',
  'core/source.cpp',
  'core/transfer.cpp',
  'core/type_matching.cpp',
  'core/view.cpp',
  'core/viewer.cpp',
  'core/waits.cpp',
  'module/bundle.cpp',
  'module/cache.cpp',
  'module/digest.cpp',
  'module/embedded_code.cpp',
  'module/frame.cpp',
  'module/measure_map.cpp',
  'module/module.cpp',
  'module/module_file.cpp',
  'module/object_file.cpp',
  'module/workspace.cpp',
  'ptx/interface.cpp',
  'ptx/declaration.cpp',
  'ptx/parser.cpp',
  'report/finding_json.cpp',
  'report/journal.cpp',
  'report/measure_files.cpp',
  'report/measures.cpp',
  'report/outbox.cpp',
  'report/tally.cpp',
  'support/c_lexer.cpp',
  'support/files.cpp',
  'support/limits.cpp',
)

# Each shared library has both.
throw_source = files('support/throw.cpp')
throw_link_arg = '-Wl,--wrap=__cxa_throw'
plain_sources += throw_source

plain_sources += custom_target(
  input: 'include/simgpu/kernel.h',
  output: 'kernel_header.cpp',
  command: [embed, 'kernel_header', '@OUTPUT@', '@INPUT@'],
)

subdir('algorithms')

if has_compiler
  subdir('compiler')
else
  plain_sources += files('compiler/absent.cpp')
endif
