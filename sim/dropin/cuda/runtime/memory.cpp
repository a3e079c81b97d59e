#include <algorithm>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "dropin/cuda/runtime/operations.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::cudart {
namespace {

using Kind = Allocation::Kind;

void allocate(void** pointer, Kind kind, std::size_t size, unsigned flags = 0) {
  void*& made = out(pointer);
  made = nullptr;
  refuse_during_capture(false);
  if (size != 0) made = std::bit_cast<void*>(make_allocation(kind, size, flags).address);
}

std::size_t allocate_rows(void** pointer, std::size_t width, std::size_t height, std::size_t depth) {
  const std::size_t pitch = round_up(width, pitch_alignment);
  std::size_t size = 0;
  if (pitch < width || __builtin_mul_overflow(pitch, height, &size) || __builtin_mul_overflow(size, depth, &size))
    size = SIZE_MAX;
  allocate(pointer, Kind::device, size);
  return pitch;
}

/// Freeing waits for the whole device, as it does on a GPU.
void free_now(const void* pointer, std::initializer_list<Kind> kinds) {
  if (pointer == nullptr) return;
  const Allocation& allocation = allocation_to_free(pointer, kinds);
  refuse_during_capture(false);
  end_graph_memory(allocation, nullptr);
  await_device();
  free_allocation(allocation);
}

const Allocation& pinned_allocation_at(const void* pointer) {
  const Allocation* allocation = live_allocation_at(pointer);
  require(allocation != nullptr && (allocation->kind == Kind::pinned || allocation->kind == Kind::registered),
          "the memory is not pinned");
  return *allocation;
}

int device_at(const cudaMemLocation& place) {
  return place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId;
}

/// Hints change nothing here, but they must be about managed memory.
void check_hint(const void* pointer, std::size_t size, int device) {
  const Allocation* allocation = live_allocation_at(pointer);
  require(allocation != nullptr && allocation->is_managed() &&
              size <= allocation->address + allocation->size - number_of(pointer),
          "the range is not inside managed memory");
  if (device != cudaCpuDeviceId) check_device(device);
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return api([&] { allocate(pointer, Kind::device, size); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api([&] {
    size_t& chosen = out(pitch);
    chosen = allocate_rows(pointer, width, height, 1);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return api([&] {
    cudaPitchedPtr& made = out(pointer);
    made = {nullptr, 0, extent.width, extent.height};
    made.pitch = allocate_rows(&made.ptr, extent.width, extent.height, extent.depth);
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "the flags are none of managed memory's");
    allocate(pointer, Kind::managed, size);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags < 2 * cudaHostAllocWriteCombined, "the flags are none of pinned memory's");
    allocate(pointer, Kind::pinned, size, flags);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return api([&] { allocate(pointer, Kind::pinned, size); });
}

cudaError_t cudaFree(void* pointer) {
  return api([&] { free_now(pointer, {Kind::device, Kind::managed}); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api([&] { free_now(pointer, {Kind::pinned}); });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return api([&] {
    require(pointer != nullptr && size != 0 && flags < 2 * cudaHostRegisterReadOnly,
            "the range is empty, or the flags are wrong");
    if (const Allocation* known = allocation_in(number_of(pointer), size)) {
      refuse(known->kind == Kind::registered ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
             "the range overlaps {}", known->description());
    }
    make_allocation(Kind::registered, size, flags, pointer);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api([&] {
    require(allocation_near(number_of(pointer)) != nullptr, "the memory is not registered",
            cudaErrorHostMemoryNotRegistered);
    free_now(pointer, {Kind::registered});
  });
}

cudaError_t cudaHostGetDevicePointer(void** pointer, void* host, unsigned flags) {
  return api([&] {
    require(flags == 0, "the flags are not 0");
    pinned_allocation_at(host);
    out(pointer) = host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return api([&] { out(flags) = pinned_allocation_at(host).flags | cudaHostAllocMapped; });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api([&] {
    void* own = const_cast<void*>(pointer);
    const Allocation* allocation = live_allocation_at(pointer);
    cudaPointerAttributes& is = out(attributes);  // in an object of format 1, it ends before `reserved`
    const bool is_on_host = allocation == nullptr || allocation->is_on_host;
    is.type = is_on_host ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
    if (allocation == nullptr) is.type = cudaMemoryTypeUnregistered;
    if (allocation != nullptr && allocation->is_managed()) is.type = cudaMemoryTypeManaged;
    is.device = allocation != nullptr ? 0 : cudaInvalidDeviceId;
    is.devicePointer = allocation != nullptr ? own : nullptr;
    is.hostPointer = is_on_host ? own : nullptr;
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return api([&] {
    if (total != nullptr) *total = limits().global_memory_bytes;
    if (available != nullptr) *available = simulation().support().free_bytes();
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation to, unsigned /*flags*/,
                                 cudaStream_t stream) {
  return api([&] {
    if (capture_point_of(stream) == nullptr) queue_for(stream);
    check_hint(pointer, size, device_at(to));
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation place) {
  return api([&] {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy, "the advice is unknown");
    check_hint(pointer, size, advice > cudaMemAdviseUnsetReadMostly ? device_at(place) : 0);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle,
            "the flags are wrong");
    queue_for(stream);
    check_hint(pointer, size, 0);
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api([&] { out(pointer) = std::bit_cast<void*>(variable_of(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return api([&] { out(size) = variable_of(symbol).size; });
}
