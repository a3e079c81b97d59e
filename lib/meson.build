plain_sources += files(
  'core/arguments.cpp',
  'core/backends.cpp',
  'core/buffer.cpp',
  'core/device.cpp',
  'core/error.cpp',
  'core/files.cpp',
  'core/finding.cpp',
  'core/geometry.cpp',
  'core/native.cpp',
  'core/program.cpp',
  'core/queue.cpp',
  'core/shared_library.cpp',
  'core/source.cpp',
  'module/bundle.cpp',
  'module/cache.cpp',
  'module/digest.cpp',
  'module/module.cpp',
  'module/module_file.cpp',
  'module/programs.cpp',
  'module/workspace.cpp',
)

if has_compiler
  subdir('compiler')
else
  plain_sources += files('compiler/absent.cpp')
endif
