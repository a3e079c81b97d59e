# The readers and writers of files, which the fuzzers take too.
format_sources = files(
  'lcov.cpp',
  'measure_words.cpp',
  'merge.cpp',
  'npy.cpp',
  'origins.cpp',
  'page/markup.cpp',
  'page/page.cpp',
  'page/pictures.cpp',
  'page/sources.cpp',
  'sarif.cpp',
  'sim_file.cpp',
  'verdict.cpp',
  'words.cpp',
  'write_output.cpp',
)
format_sources += custom_target(
  input: 'page/style.css',
  output: 'page_style.cpp',
  command: [embed, 'page_style', '@OUTPUT@', '@INPUT@'],
)

command_sources = format_sources + files(
  'check.cpp',
  'child.cpp',
  'compare.cpp',
  'compile.cpp',
  'devices.cpp',
  'inputs.cpp',
  'installation.cpp',
  'main.cpp',
  'measuring.cpp',
  'output.cpp',
  'run.cpp',
  'simulator_flags.cpp',
  'stand_ins.cpp',
)
if has_sim
  command_sources += files('cc/cc.cpp', 'cc/flags.cpp', 'cc/mends.cpp', 'cc/sources.cpp', 'cc/toolkit.cpp')
endif
