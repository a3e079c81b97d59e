plain_sources += files(
  'bad_indices.cpp',
  'call.cpp',
  'combiner.cpp',
  'complex_products.cpp',
  'copy_if.cpp',
  'elements.cpp',
  'folds.cpp',
  'for_each.cpp',
  'histogram.cpp',
  'layout.cpp',
  'matrix.cpp',
  'permute.cpp',
  'precompiled.cpp',
  'random.cpp',
  'recipe.cpp',
  'reduce.cpp',
  'scan.cpp',
  'segments.cpp',
  'sort.cpp',
  'sparse.cpp',
  'transform.cpp',
  'workshop.cpp',
)

algorithm_kernels = files(
  'kernels/check_offsets.cl',
  'kernels/common.cl',
  'kernels/copy_if.cl',
  'kernels/digit_places.cl',
  'kernels/elements.cl',
  'kernels/equality.cl',
  'kernels/extremum.cl',
  'kernels/for_each.cl',
  'kernels/gemm.cl',
  'kernels/gemv.cl',
  'kernels/group_scan.cl',
  'kernels/histogram.cl',
  'kernels/indices.cl',
  'kernels/order.cl',
  'kernels/permute.cl',
  'kernels/plain_gemm.cl',
  'kernels/products.cl',
  'kernels/random.cl',
  'kernels/reduce.cl',
  'kernels/reduce_by_key.cl',
  'kernels/rows.cl',
  'kernels/scan.cl',
  'kernels/search.cl',
  'kernels/segmented_reduce.cl',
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
