// The functions of the runtime that have other parameters or layouts in CUDA 12 than in 13.
#include <dlfcn.h>
#include <simgpu/export.hpp>

#include <cstddef>
#include <cstring>

#include "cuda_runtime_api.h"

namespace {

/// Calls the runtime's own function of that symbol, which this library hides.
template <class... Args>
cudaError_t call_hidden(const char* symbol, Args... args) {
  return reinterpret_cast<cudaError_t (*)(Args...)>(::dlsym(RTLD_NEXT, symbol))(args...);
}

cudaMemLocation location_of(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

/// Copies runs of members, and leaves room for those that CUDA 13 has dropped.
class Packer {
 public:
  Packer(const cudaDeviceProp& source, void* target) : source_(source), start_(static_cast<char*>(target)) {}

  /// From where the last run has ended up to and with `last`, and then `added`.
  template <class Last, class... Added>
  Packer& through(const Last& last, Added... added) {
    const auto end =
        static_cast<std::size_t>(reinterpret_cast<const char*>(&last + 1) - reinterpret_cast<const char*>(&source_));
    put(reinterpret_cast<const char*>(&source_) + read_, end - read_);
    read_ = end;
    (put(&added, sizeof added), ...);
    return *this;
  }

  /// For when the next member has 8 bytes.
  Packer& aligned() {
    read_ += read_ % 8;
    written_ += written_ % 8;
    return *this;
  }

 private:
  void put(const void* bytes, std::size_t size) {
    std::memcpy(start_ + written_, bytes, size);
    written_ += size;
  }

  const cudaDeviceProp& source_;
  char* start_;
  std::size_t read_ = 0, written_ = 0;
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMGPU_IN_12(symbol, parameters)                             \
  SIMGPU_API cudaError_t symbol##_in_12 parameters __asm__(#symbol); \
  cudaError_t symbol##_in_12 parameters
// NOLINTEND(bugprone-macro-parentheses)

SIMGPU_IN_12(cudaGetDeviceProperties_v2, (void* target, int device)) {
  constexpr std::size_t bytes_in_12 = 1032;
  cudaDeviceProp is{};
  const cudaError_t code = cudaGetDeviceProperties(target != nullptr ? &is : nullptr, device);
  if (code != cudaSuccess || target == nullptr) return code;
  std::memset(target, 0, bytes_in_12);
  int linear_texels = 0;
  cudaDeviceGetAttribute(&linear_texels, cudaDevAttrMaxTexture1DLinearWidth, device);
  Packer(is, target)
      .through(is.maxGridSize, is.clockRate)
      .aligned()
      .through(is.texturePitchAlignment, is.deviceOverlap)
      .through(is.multiProcessorCount, is.kernelExecTimeoutEnabled)
      .through(is.canMapHostMemory, is.computeMode)
      .through(is.maxTexture1DMipmap, linear_texels)
      .through(is.maxSurfaceCubemapLayered)
      .aligned()
      .through(is.unifiedAddressing, is.memoryClockRate)
      .through(is.localL1CacheSupported)
      .aligned()
      .through(is.hostNativeAtomicSupported, is.singleToDoublePrecisionPerfRatio)
      .through(is.cooperativeLaunch, 0)
      .aligned()
      .through(is.unifiedFunctionPointers);
  return cudaSuccess;
}

SIMGPU_IN_12(cudaMemAdvise, (const void* pointer, size_t size, cudaMemoryAdvise advice, int device)) {
  return cudaMemAdvise(pointer, size, advice, location_of(device));
}
SIMGPU_IN_12(cudaMemPrefetchAsync, (const void* pointer, size_t size, int device, cudaStream_t stream)) {
  return cudaMemPrefetchAsync(pointer, size, location_of(device), 0, stream);
}
SIMGPU_IN_12(cudaMemPrefetchAsync_ptsz, (const void* pointer, size_t size, int device, cudaStream_t stream)) {
  return call_hidden("cudaMemPrefetchAsync_ptsz", pointer, size, location_of(device), 0U, stream);
}
SIMGPU_IN_12(cudaGraphAddNode, (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                cudaGraphNodeParams* how)) {
  return call_hidden("cudaGraphAddNode", node, graph, after, nullptr, count, how);
}
SIMGPU_IN_12(cudaGraphAddDependencies,
             (cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count)) {
  return call_hidden("cudaGraphAddDependencies", graph, from, to, nullptr, count);
}
SIMGPU_IN_12(cudaGraphRemoveDependencies,
             (cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count)) {
  return call_hidden("cudaGraphRemoveDependencies", graph, from, to, nullptr, count);
}
SIMGPU_IN_12(cudaGraphGetEdges, (cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count)) {
  return call_hidden("cudaGraphGetEdges", graph, from, to, nullptr, count);
}
SIMGPU_IN_12(cudaStreamUpdateCaptureDependencies,
             (cudaStream_t stream, cudaGraphNode_t* after, size_t count, unsigned flags)) {
  return call_hidden("cudaStreamUpdateCaptureDependencies", stream, after, nullptr, count, flags);
}
SIMGPU_IN_12(cudaStreamUpdateCaptureDependencies_ptsz,
             (cudaStream_t stream, cudaGraphNode_t* after, size_t count, unsigned flags)) {
  return call_hidden("cudaStreamUpdateCaptureDependencies_ptsz", stream, after, nullptr, count, flags);
}
SIMGPU_IN_12(cudaStreamGetCaptureInfo_v2, (cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                           cudaGraph_t* graph, const cudaGraphNode_t** after, size_t* count)) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, after, nullptr, count);
}
SIMGPU_IN_12(cudaStreamGetCaptureInfo_v2_ptsz,
             (cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id, cudaGraph_t* graph,
              const cudaGraphNode_t** after, size_t* count)) {
  return call_hidden("cudaStreamGetCaptureInfo_ptsz", stream, status, id, graph, after, nullptr, count);
}
