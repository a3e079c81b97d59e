// Kernels and launches.
#include "dropin/cuda/driver/call.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::cudart {
namespace {

int attribute_of(const void* kernel, CUfunction_attribute attribute) {
  cudaFuncAttributes is{};
  pass_on(cudaFuncGetAttributes(&is, kernel));
  const std::array values{is.maxThreadsPerBlock,
                          static_cast<int>(is.sharedSizeBytes),
                          static_cast<int>(is.constSizeBytes),
                          static_cast<int>(is.localSizeBytes),
                          is.numRegs,
                          is.ptxVersion,
                          is.binaryVersion,
                          is.cacheModeCA,
                          is.maxDynamicSharedSizeBytes,
                          is.preferredShmemCarveout,
                          is.clusterDimMustBeSet,
                          is.requiredClusterWidth,
                          is.requiredClusterHeight,
                          is.requiredClusterDepth,
                          is.nonPortableClusterSizeAllowed,
                          is.clusterSchedulingPolicyPreference};
  require(as<unsigned>(attribute) < values.size(), "the attribute is unknown");
  return values.at(attribute);
}

/// The offset and the size of each parameter, when they are packed.
std::vector<std::pair<std::size_t, std::size_t>> layout_of(const void* kernel) {
  std::vector<std::pair<std::size_t, std::size_t>> layout;
  std::size_t end = 0;
  for (const Parameter& parameter : signature_of(kernel).parameters) {
    const bool is_value = parameter.kind == Parameter::Kind::value;
    const std::size_t size = is_value ? parameter.type.size : sizeof(void*);
    layout.emplace_back(round_up(end, is_value ? std::max<std::size_t>(parameter.alignment, 1) : size), size);
    end = layout.back().first + size;
  }
  return layout;
}

void tell_parameter(const void* kernel, std::size_t index, std::size_t* offset, std::size_t* size) {
  const auto layout = layout_of(kernel);
  require(index < layout.size(), "the kernel has no such parameter");
  if (offset != nullptr) *offset = layout[index].first;
  if (size != nullptr) *size = layout[index].second;
}

/// The blocks that fill the device, and the largest size of one at which most threads are resident.
std::pair<int, int> best_block(const void* kernel, CUoccupancyB2DSize shared_for, std::size_t shared, int most) {
  constexpr int warp = 32;
  const int limit = std::min(attribute_of(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), most > 0 ? most : INT_MAX);
  std::pair best{0, 0};
  for (int size = limit; size > 0; size = (size - 1) / warp * warp) {
    const auto blocks =
        static_cast<int>(resident_blocks(function_of(kernel), size, shared_for != nullptr ? shared_for(size) : shared));
    if (blocks * size > best.first * best.second) best = {blocks, size};
  }
  return {best.first * static_cast<int>(limits().compute_units), best.second};
}

cudaLaunchConfig_t configuration_of(const CUlaunchConfig& how) {
  return {{how.gridDimX, how.gridDimY, how.gridDimZ},
          {how.blockDimX, how.blockDimY, how.blockDimZ},
          how.sharedMemBytes,
          how.hStream,
          as<cudaLaunchAttribute*>(how.attrs),
          how.numAttrs};
}

void launch(const CUlaunchConfig& how, const void* kernel, void** arguments, void** extra) {
  const cudaLaunchConfig_t own = configuration_of(how);
  pass_on(cudaLaunchKernelExC(&own, kernel, arguments_of(kernel, arguments, extra).data()));
}

}  // namespace

std::vector<void*> arguments_of(const void* kernel, void** arguments, void** extra) {
  const auto layout = layout_of(kernel);
  if (layout.empty()) return {};
  std::byte* packed = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = static_cast<std::byte*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = out(static_cast<std::size_t*>(extra[1]));
  }
  require((arguments == nullptr) != (packed == nullptr),
          "the arguments must be in kernelParams or in extra, and in only one");
  if (arguments != nullptr)
    return std::vector<void*>(arguments, arguments + layout.size());  // NOLINT(modernize-return-braced-init-list)
  if (size < layout.back().first + layout.back().second)
    refuse(cudaErrorLaunchOutOfResources, "the kernel's arguments have {} bytes, and {} are given",
           layout.back().first + layout.back().second, size);
  std::vector<void*> pointers;
  pointers.reserve(layout.size());
  for (const auto& [offset, bytes] : layout) pointers.push_back(packed + offset);
  return pointers;
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return with_context([&] {
    signature_of(kernel);
    out(function) = as<CUfunction>(kernel);
  });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return with_driver([&] { out(library) = as<CUlibrary>(module_of(kernel)); });
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) {
  return with_driver([&] { out(name) = signature_of(kernel).symbol.c_str(); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    out(value) = attribute_of(kernel, attribute);
  });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    pass_on(cudaFuncSetAttribute(handle(kernel), as<cudaFuncAttribute>(attribute), value));
  });
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache preference, CUdevice device) {
  return with_driver([&] {
    check_device(device);
    pass_on(cudaFuncSetCacheConfig(handle(kernel), as<cudaFuncCache>(preference)));
  });
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* size) {
  return with_driver([&] { tell_parameter(kernel, index, offset, size); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction function) {
  return with_context([&] { out(module) = as<CUmodule>(module_of(function)); });
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return with_context([&] { out(name) = signature_of(function).symbol.c_str(); });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return with_context([&] { out(value) = attribute_of(function, attribute); });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return with_context(
      [&] { pass_on(cudaFuncSetAttribute(handle(function), as<cudaFuncAttribute>(attribute), value)); });
}

// PyCUDA calls this before each `cuLaunchKernel`. Only the launches that are absent would use the shape.
CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return with_context([&] {
    signature_of(handle(function));
    require(std::min({x, y, z}) > 0, "a size of the block is not positive");
  });
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference) {
  return with_context([&] { pass_on(cudaFuncSetCacheConfig(handle(function), as<cudaFuncCache>(preference))); });
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* size) {
  return with_context([&] { tell_parameter(function, index, offset, size); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int block_size, size_t shared) {
  return with_context(
      [&] { pass_on(cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle(function), block_size, shared)); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction function, int block_size,
                                                              size_t shared, unsigned flags) {
  return with_context([&] {
    pass_on(
        cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, handle(function), block_size, shared, flags));
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_for, size_t shared, int most) {
  return with_context([&] { std::tie(out(blocks), out(block_size)) = best_block(function, shared_for, shared, most); });
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* blocks, int* block_size, CUfunction function,
                                                   CUoccupancyB2DSize shared_for, size_t shared, int most,
                                                   unsigned flags) {
  return with_context([&] {
    require(flags <= 1, "the flags are unknown");
    std::tie(out(blocks), out(block_size)) = best_block(function, shared_for, shared, most);
  });
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction function, const CUlaunchConfig* how) {
  return with_context([&] {
    const cudaLaunchConfig_t own = configuration_of(out(how));
    pass_on(cudaOccupancyMaxActiveClusters(clusters, handle(function), &own));
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, CUstream stream, void** arguments,
                        void** extra) {
  return with_context([&] {
    launch({grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, nullptr, 0}, function, arguments, extra);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* how, CUfunction function, void** arguments, void** extra) {
  return with_context([&] { launch(out(how), function, arguments, extra); });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                                   CUstream stream, void** arguments) {
  return with_context([&] {
    pass_on(cudaLaunchCooperativeKernel(handle(function), {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                                        arguments, shared, stream));
  });
}
