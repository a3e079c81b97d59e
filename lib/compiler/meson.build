llvm_sources += files(
  'clang/clang.cpp',
  'clang/inputs.cpp',
  'clang/toolkit.cpp',
  'command_line.cpp',
  'compiler.cpp',
  'debug_types.cpp',
  'device_library.cpp',
  'host_accesses.cpp',
  'host_lines.cpp',
  'host_object.cpp',
  'interface.cpp',
  'ir.cpp',
  'linking.cpp',
  'llvm_statics.cpp',
  'nvcc_rules.cpp',
  'passes/clamp_shifts.cpp',
  'passes/drop_view_checks.cpp',
  'passes/follow_nvcc_arithmetic.cpp',
  'passes/lower_opencl_printf.cpp',
  'passes/narrow_lane_accesses.cpp',
  'passes/pin_floating_point.cpp',
  'to_ptx/lower_synchronization.cpp',
  'to_ptx/make_ptx.cpp',
  'to_ptx/move_constants.cpp',
  'to_ptx/refuse_undefined.cpp',
  'to_ptx/wrap_kernels.cpp',
)

library_sources = files(
  'library/atomics.cl',
  'library/conversions.cl',
  'library/cuda_intrinsics.cl',
  'library/cuda_math.cl',
  'library/cuda_special.cl',
  'library/exponentials.cl',
  'library/gamma.cl',
  'library/integers.cl',
  'library/math_edges.cl',
  'library/narrow_floats.cl',
  'library/native.cl',
  'library/transfers.cl',
  'library/work_items.cl',
)

cuda_headers = files(
  'cuda_headers/builtin_types.h',
  'cuda_headers/channel_descriptor.h',
  'cuda_headers/cooperative_groups.h',
  'cuda_headers/cooperative_groups/reduce.h',
  'cuda_headers/cooperative_groups/scan.h',
  'cuda_headers/cuComplex.h',
  'cuda_headers/cuda.h',
  'cuda_headers/cuda_bf16.h',
  'cuda_headers/cuda_fp16.h',
  'cuda_headers/cuda_profiler_api.h',
  'cuda_headers/cuda_runtime.h',
  'cuda_headers/cuda_runtime_api.h',
  'cuda_headers/device_atomic_functions.h',
  'cuda_headers/device_functions.h',
  'cuda_headers/device_launch_parameters.h',
  'cuda_headers/device_types.h',
  'cuda_headers/driver_functions.h',
  'cuda_headers/driver_types.h',
  'cuda_headers/host_defines.h',
  'cuda_headers/library_types.h',
  'cuda_headers/math_constants.h',
  'cuda_headers/math_functions.h',
  'cuda_headers/mma.h',
  'cuda_headers/nvToolsExt.h',
  'cuda_headers/nvtx3/nvToolsExt.h',
  'cuda_headers/nvtx3/nvToolsExtCudaRt.h',
  'cuda_headers/nvtx3/nvtx3.hpp',
  'cuda_headers/simgpu/atomics.h',
  'cuda_headers/simgpu/graph_api.h',
  'cuda_headers/simgpu/intrinsics.h',
  'cuda_headers/simgpu/launch_api.h',
  'cuda_headers/simgpu/narrow_float.h',
  'cuda_headers/simgpu/narrow_float_arithmetic.h',
  'cuda_headers/simgpu/narrow_float_conversions.h',
  'cuda_headers/simgpu/narrow_float_types.h',
  'cuda_headers/simgpu/overloads.h',
  'cuda_headers/simgpu/per_thread.h',
  'cuda_headers/simgpu/prelude.h',
  'cuda_headers/simgpu/qualifiers.h',
  'cuda_headers/simgpu/runtime_absent.h',
  'cuda_headers/simgpu/runtime_api.h',
  'cuda_headers/simgpu/runtime_overloads.h',
  'cuda_headers/simgpu/runtime_types.h',
  'cuda_headers/simgpu/texture_api.h',
  'cuda_headers/simgpu/textures.h',
  'cuda_headers/simgpu/vector_types.h',
  'cuda_headers/simgpu/warp.h',
  'cuda_headers/surface_types.h',
  'cuda_headers/texture_types.h',
  'cuda_headers/vector_functions.h',
  'cuda_headers/vector_types.h',
)

device_library = custom_target(
  input: to_bitcode.process(library_sources),
  output: 'device_library.bc',
  command: [llvm_link, '@INPUT@', '-o', '@OUTPUT@'],
)
plain_sources += custom_target(
  input: device_library,
  output: 'device_library.cpp',
  command: [embed, 'device_library', '@OUTPUT@', '@INPUT@'],
)
plain_sources += custom_target(
  input: cuda_headers,
  output: 'cuda_headers.cpp',
  command: [embed, 'cuda_headers', '@OUTPUT@', '@INPUT@', '--root', meson.current_source_dir() / 'cuda_headers'],
)

cuda_prelude = custom_target(
  output: 'cuda_prelude.pch',
  command: [precompile, clang, meson.current_source_dir() / 'cuda_headers', '@OUTPUT@'],
  depend_files: cuda_headers,
)
plain_sources += custom_target(
  input: cuda_prelude,
  output: 'cuda_prelude.cpp',
  command: [embed, 'cuda_prelude', '@OUTPUT@', '@INPUT@'],
)

# Clang's other headers are those of a C library, which OpenCL C does not have.
plain_sources += custom_target(
  input: run_command(clang, '-print-resource-dir', check: true).stdout().strip() / 'include/opencl-c-base.h',
  output: 'opencl_header.cpp',
  command: [embed, 'opencl_header', '@OUTPUT@', '@INPUT@'],
)

if has_sim
  subdir('from_ptx')
endif
