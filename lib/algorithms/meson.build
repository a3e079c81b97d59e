plain_sources += files(
  'call.cpp',
  'copy_if.cpp',
  'histogram.cpp',
  'matrix.cpp',
  'numbers.cpp',
  'permute.cpp',
  'precompiled.cpp',
  'recipe.cpp',
  'reduce.cpp',
  'scan.cpp',
  'sort.cpp',
  'transform.cpp',
  'workshop.cpp',
)

algorithm_kernels = files(
  'kernels/common.cl',
  'kernels/copy_if.cl',
  'kernels/extremum.cl',
  'kernels/gemm.cl',
  'kernels/gemv.cl',
  'kernels/group_scan.cl',
  'kernels/histogram.cl',
  'kernels/lower_bound.cl',
  'kernels/order.cl',
  'kernels/permute.cl',
  'kernels/reduce.cl',
  'kernels/rows.cl',
  'kernels/scan.cl',
  'kernels/sort.cl',
  'kernels/spmv.cl',
  'kernels/tile_scan.cl',
  'kernels/tiles.cl',
  'kernels/transform.cl',
  'kernels/transpose.cl',
)
plain_sources += custom_target(
  input: algorithm_kernels,
  output: 'algorithm_kernels.cpp',
  command: [embed, 'algorithm_kernels', '@OUTPUT@', '@INPUT@'],
)

# Only the CUDA backend in a build with no compiler needs them ahead of time.
if has_cuda and not has_compiler and installed_command.found()
  algorithm_modules = custom_target(
    output: 'algorithms.modules',
    command: [installed_command, 'compile-algorithms', '-o', '@OUTPUT@'],
    depend_files: algorithm_kernels,
  )
else
  algorithm_modules = configure_file(output: 'algorithms.modules', command: [python, '-c', ''], capture: true)
endif
plain_sources += custom_target(
  input: algorithm_modules,
  output: 'algorithm_modules.cpp',
  command: [embed, 'algorithm_modules', '@OUTPUT@', '@INPUT@'],
)
