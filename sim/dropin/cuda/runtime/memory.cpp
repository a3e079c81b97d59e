#include <algorithm>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::cudart {
namespace {

using Kind = Allocation::Kind;

/// The device's default pool is the only one, and it keeps nothing.
std::uint64_t pool_threshold = 0;
cudaMemPool_t the_pool() { return reinterpret_cast<cudaMemPool_t>(&pool_threshold); }

std::uint64_t& pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  require(pool == the_pool() && attribute == cudaMemPoolAttrReleaseThreshold, "the pool or its attribute is unknown");
  return pool_threshold;
}

void allocate(void** pointer, Kind kind, std::size_t size, unsigned flags = 0) {
  void*& made = out(pointer);
  made = nullptr;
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

/// The allocation that begins at `pointer`, if it is live and of one of those kinds.
const Allocation& allocation_to_free(const void* pointer, std::initializer_list<Kind> kinds) {
  const std::uintptr_t address = number_of(pointer);
  const Allocation* allocation = allocation_near(address);
  if (allocation == nullptr)
    refuse_mistake({.kind = Finding::Kind::address_space, .message = "is given a pointer that no CUDA call allocated"});
  const auto mistake = [&](Finding::Kind kind, std::string_view before, std::string_view after) {
    refuse_mistake(allocation->finding(kind, address, "frees",
                                       fmt::format("is given {}{}{}", before, allocation->description(), after)));
  };
  if (!allocation->memory) mistake(Finding::Kind::use_after_free, "", ", which has been freed already");
  if (std::ranges::count(kinds, allocation->kind) == 0)
    mistake(Finding::Kind::address_space, "", ", which is not its to free");
  if (address != allocation->address)
    mistake(Finding::Kind::out_of_bounds,
            fmt::format("byte {} of ", static_cast<std::int64_t>(address - allocation->address)),
            ", and not its start");
  return *allocation;
}

/// Freeing waits for the whole device, as it does on a GPU.
void free_now(const void* pointer, std::initializer_list<Kind> kinds) {
  if (pointer == nullptr) return;
  const Allocation& allocation = allocation_to_free(pointer, kinds);
  await_device();
  free_allocation(allocation);
}

const Allocation* live_allocation_at(const void* pointer) {
  load_managed_variable_at(number_of(pointer));
  const Allocation* allocation = allocation_near(number_of(pointer));
  return allocation != nullptr && allocation->memory && number_of(pointer) - allocation->address < allocation->size
             ? allocation
             : nullptr;
}

const Allocation& pinned_allocation_at(const void* pointer) {
  const Allocation* allocation = live_allocation_at(pointer);
  require(allocation != nullptr && (allocation->kind == Kind::pinned || allocation->kind == Kind::registered),
          "the memory is not pinned");
  return *allocation;
}

bool is_managed(const Allocation& allocation) {
  return allocation.is_on_host && (allocation.kind == Kind::managed || allocation.kind == Kind::variable);
}

/// Hints change nothing here, but they must be about managed memory.
void check_hint(const void* pointer, std::size_t size, int device) {
  const Allocation* allocation = live_allocation_at(pointer);
  require(allocation != nullptr && is_managed(*allocation) &&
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

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return api([&] {
    pool_attribute(pool, cudaMemPoolAttrReleaseThreshold);
    auto& queue = queue_for(stream);
    allocate(pointer, Kind::device, size);
    if (size != 0)
      simulation().support().claim(queue, {allocation_near(number_of(*pointer))->memory}, {size}, "the allocation");
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, size, the_pool(), stream);
}

cudaError_t cudaFree(void* pointer) {
  return api([&] { free_now(pointer, {Kind::device, Kind::managed}); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api([&] { free_now(pointer, {Kind::pinned}); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    auto& queue = queue_for(stream);
    if (pointer == nullptr) return;
    const Allocation& allocation = allocation_to_free(pointer, {Kind::device});
    simulation().support().claim(queue, {allocation.memory}, {allocation.size}, "the freeing");
    free_allocation(allocation);
  });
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
    if (allocation == nullptr) {
      out(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, own};
    } else if (allocation->is_on_host) {
      out(attributes) = {is_managed(*allocation) ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, own, own};
    } else {
      out(attributes) = {cudaMemoryTypeDevice, 0, own, nullptr};
    }
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return api([&] {
    if (total != nullptr) *total = limits().global_memory_bytes;
    if (available != nullptr) *available = simulation().support().free_bytes();
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream) {
  return api([&] {
    queue_for(stream);
    check_hint(pointer, size, device);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return api([&] {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy, "the advice is unknown");
    check_hint(pointer, size, advice > cudaMemAdviseUnsetReadMostly ? device : 0);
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

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    check_device(device);
    out(pool) = the_pool();
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] { pool_attribute(pool, attribute) = out(static_cast<std::uint64_t*>(value)); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] { out(static_cast<std::uint64_t*>(value)) = pool_attribute(pool, attribute); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*size*/) {
  return api([&] { pool_attribute(pool, cudaMemPoolAttrReleaseThreshold); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api([&] { out(pointer) = std::bit_cast<void*>(variable_of(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return api([&] { out(size) = variable_of(symbol).size; });
}
