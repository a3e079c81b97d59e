command_sources = files(
  'main.cpp',
  'npy.cpp',
  'output.cpp',
  'run.cpp',
  'words.cpp',
)
