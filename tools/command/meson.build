command_sources = files(
  'check.cpp',
  'child.cpp',
  'compare.cpp',
  'compile.cpp',
  'devices.cpp',
  'inputs.cpp',
  'installation.cpp',
  'lcov.cpp',
  'main.cpp',
  'measure_words.cpp',
  'measuring.cpp',
  'merge.cpp',
  'npy.cpp',
  'origins.cpp',
  'output.cpp',
  'page/markup.cpp',
  'page/page.cpp',
  'page/pictures.cpp',
  'page/sources.cpp',
  'write_output.cpp',
  'run.cpp',
  'sarif.cpp',
  'sim_file.cpp',
  'simulator_flags.cpp',
  'stand_ins.cpp',
  'verdict.cpp',
  'words.cpp',
)
command_sources += custom_target(
  input: 'page/style.css',
  output: 'page_style.cpp',
  command: [embed, 'page_style', '@OUTPUT@', '@INPUT@'],
)
if has_sim
  command_sources += files('cc/cc.cpp', 'cc/flags.cpp', 'cc/mends.cpp', 'cc/sources.cpp', 'cc/toolkit.cpp')
endif
