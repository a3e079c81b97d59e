llvm_sources += files(
  'expression.cpp',
  'inline_asm.cpp',
  'instructions.cpp',
  'matrices.cpp',
  'memory.cpp',
  'module/arithmetic.cpp',
  'module/body.cpp',
  'module/copies.cpp',
  'module/lines.cpp',
  'module/module.cpp',
  'module/pointers.cpp',
  'module/symbols.cpp',
  'registers.cpp',
  'table.cpp',
  'video.cpp',
)

table_sources = files(
  'table/children.cl',
  'table/clusters.cl',
  'table/conversions.cl',
  'table/integers.cl',
  'table/matrices.cl',
  'table/mbarrier.cl',
  'table/reals.cl',
  'table/synchronization.cl',
  'table/system.cl',
  'table/video.cl',
)

ptx_table = custom_target(
  input: to_bitcode.process(table_sources),
  output: 'ptx_table.bc',
  command: [llvm_link, '@INPUT@', '-o', '@OUTPUT@'],
)
plain_sources += custom_target(
  input: ptx_table,
  output: 'ptx_table.cpp',
  command: [embed, 'ptx_table', '@OUTPUT@', '@INPUT@'],
)
