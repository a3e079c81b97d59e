plain_sources += files(
  'core/arguments.cpp',
  'core/backends.cpp',
  'core/buffer.cpp',
  'core/device.cpp',
  'core/error.cpp',
  'core/files.cpp',
  'core/finding.cpp',
  'core/geometry.cpp',
  'core/program.cpp',
  'core/queue.cpp',
  'core/source.cpp',
  'module/cache.cpp',
  'module/digest.cpp',
  'module/module.cpp',
)

if has_compiler
  subdir('compiler')
endif
