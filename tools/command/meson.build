command_sources = files(
  'compare.cpp',
  'compile.cpp',
  'main.cpp',
  'npy.cpp',
  'output.cpp',
  'replace_file.cpp',
  'run.cpp',
  'words.cpp',
)
