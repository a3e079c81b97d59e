command_sources = files(
  'check.cpp',
  'child.cpp',
  'compare.cpp',
  'compile.cpp',
  'devices.cpp',
  'inputs.cpp',
  'installation.cpp',
  'main.cpp',
  'npy.cpp',
  'origins.cpp',
  'output.cpp',
  'write_output.cpp',
  'run.cpp',
  'sarif.cpp',
  'sim_file.cpp',
  'simulator_flags.cpp',
  'stand_ins.cpp',
  'words.cpp',
)
if has_sim
  command_sources += files('cc/cc.cpp', 'cc/flags.cpp', 'cc/mends.cpp', 'cc/sources.cpp', 'cc/toolkit.cpp')
endif
