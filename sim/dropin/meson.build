# The drop-ins are clients of the library, so they are built after it.
dropin_part = {
  'dependencies': [private_dep, dependency('threads')],
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': own_options,
}
simulation = static_library('simgpu_dropin', 'common/simulation.cpp', pic: true, kwargs: dropin_part)

icd_sources = files(
  'opencl/absent.cpp',
  'opencl/arguments.cpp',
  'opencl/buffer.cpp',
  'opencl/build.cpp',
  'opencl/callbacks.cpp',
  'opencl/command.cpp',
  'opencl/context.cpp',
  'opencl/device.cpp',
  'opencl/entry.cpp',
  'opencl/event.cpp',
  'opencl/image.cpp',
  'opencl/image_shape.cpp',
  'opencl/image_transfer.cpp',
  'opencl/kernel.cpp',
  'opencl/launch.cpp',
  'opencl/mapping.cpp',
  'opencl/object.cpp',
  'opencl/platform.cpp',
  'opencl/program.cpp',
  'opencl/queue.cpp',
  'opencl/sampler.cpp',
  'opencl/spirv_program.cpp',
  'opencl/svm.cpp',
  'opencl/svm_commands.cpp',
  'opencl/transfer.cpp',
  'opencl/work.cpp',
)
# A loader that closed the driver would take its exit handlers away.
dropins = [shared_library('simgpu_opencl', icd_sources,
  cpp_args: '-DCL_TARGET_OPENCL_VERSION=300',
  cpp_pch: get_option('unity') == 'on' ? [] : 'opencl/precompiled.hpp',
  link_with: simulation,
  link_args: '-Wl,-z,nodelete',
  install: true,
  install_rpath: '$ORIGIN',
  kwargs: dropin_part,
)]

cudart_sources = files(
  'cuda/libraries/blas.cpp',
  'cuda/libraries/call.cpp',
  'cuda/libraries/cublas.cpp',
  'cuda/libraries/cufft.cpp',
  'cuda/libraries/curand.cpp',
  'cuda/libraries/cusparse.cpp',
  'cuda/objects/allocations.cpp',
  'cuda/objects/api.cpp',
  'cuda/objects/arrays.cpp',
  'cuda/objects/capture.cpp',
  'cuda/objects/events.cpp',
  'cuda/objects/graphs.cpp',
  'cuda/objects/host_faults.cpp',
  'cuda/objects/library.cpp',
  'cuda/objects/mistakes.cpp',
  'cuda/objects/modules.cpp',
  'cuda/objects/process.cpp',
  'cuda/objects/streams.cpp',
  'cuda/runtime/capture.cpp',
  'cuda/runtime/copies.cpp',
  'cuda/runtime/device.cpp',
  'cuda/runtime/errors.cpp',
  'cuda/runtime/events.cpp',
  'cuda/runtime/functions.cpp',
  'cuda/runtime/graphs.cpp',
  'cuda/runtime/host_math.cpp',
  'cuda/runtime/launch.cpp',
  'cuda/runtime/memory.cpp',
  'cuda/runtime/plain_names.cpp',
  'cuda/runtime/pools.cpp',
  'cuda/runtime/properties.cpp',
  'cuda/runtime/streams.cpp',
  'cuda/runtime/textures.cpp',
)
cuda_includes = include_directories('../../lib/compiler/cuda_headers')
# It must not see the headers that the others share.
per_thread = static_library('simgpu_per_thread', 'cuda/runtime/per_thread.cpp', include_directories: cuda_includes, pic: true, kwargs: dropin_part)
# A program must have one copy of the library, so of a static one it takes this one's.
cudart_library = shared_library('simgpu_cudart', cudart_sources,
  include_directories: cuda_includes,
  cpp_args: '-D__SIMGPU_RUNTIME__',
  link_whole: is_static ? [per_thread, simgpu_library] : per_thread,
  cpp_pch: get_option('unity') == 'on' ? [] : 'cuda/precompiled.hpp',
  link_with: simulation,
  link_args: '-Wl,-z,nodelete',
  install: true,
  install_rpath: '$ORIGIN',
  kwargs: dropin_part + {'dependencies': dropin_part['dependencies'] + [dependency('dl'), eigen_dep]},
)
dropins += cudart_library
install_subdir('../../lib/compiler/cuda_headers', install_dir: get_option('libdir') / 'simgpu')
