// Memory that is allocated and freed in a stream's order. A pool only counts, and keeps nothing.
#include <set>

#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"

namespace simgpu::cudart {
namespace {

struct Pool {
  std::array<int, 3> reuses{1, 1, 1};  // by `cudaMemPoolAttr`, from 1
  std::uint64_t threshold = 0, used = 0, most_used = 0, most_reserved = 0;
};

struct Pools {
  HandleTable<std::shared_ptr<Pool>> all;
  cudaMemPool_t usual = make(), current = usual;
  std::set<std::uintptr_t> of_graphs;  // the allocations that captures have made, until one frees them

  cudaMemPool_t make() { return std::bit_cast<cudaMemPool_t>(all.add(std::make_shared<Pool>())); }
};

const std::shared_ptr<Pool>& pool_of(cudaMemPool_t handle) { return object_of(lasting<Pools>().all, handle, "a pool"); }

bool is_switch(cudaMemPoolAttr attribute) { return attribute > 0 && attribute < cudaMemPoolAttrReleaseThreshold; }

std::uint64_t& number_in(Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool.threshold;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: return pool.used;
    case cudaMemPoolAttrReservedMemHigh: return pool.most_reserved;
    case cudaMemPoolAttrUsedMemHigh: return pool.most_used;
    default: refuse(cudaErrorInvalidValue, "the attribute is no pool's");
  }
}

void count_in(const std::shared_ptr<Pool>& pool, const Allocation& allocation) {
  pool->used += allocation.size;
  for (std::uint64_t* most : {&pool->most_used, &pool->most_reserved}) *most = std::max(*most, pool->used);
  allocation.pool_share = {nullptr, [pool, size = allocation.size](void* /*unused*/) { pool->used -= size; }};
}

/// Counts as a write of the whole allocation. `keeper` lasts as long as the operation.
Operation claiming(cudaGraphNodeType type, std::uintptr_t address, const std::shared_ptr<void>& keeper = nullptr) {
  return {type, [type, address, keeper](cudaStream_t stream) {
            const Allocation* allocation = allocation_near(address);
            if (allocation == nullptr || !allocation->memory)
              throw std::runtime_error("simgpu cannot launch a graph again once its memory has been freed outside it");
            simulation().support().claim(queue_for(stream), {allocation->memory}, {allocation->size},
                                         type == cudaGraphNodeTypeMemAlloc ? "the allocation" : "the freeing");
          }};
}

/// Each launch of a graph gets the same address, so memory that it frees lasts as long as the graph.
void capture_freeing(cudaStream_t stream, std::uintptr_t address) {
  require(lasting<Pools>().of_graphs.erase(address) != 0, "a capture can free only what a capture has allocated");
  capture(stream, claiming(cudaGraphNodeTypeMemFree, address, {nullptr, [address](void* /*unused*/) {
                                                                 const Allocation* own = allocation_near(address);
                                                                 if (own != nullptr && own->memory)
                                                                   free_allocation(*own);
                                                               }}));
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return api([&] {
    const auto& own = pool_of(pool);
    const bool is_captured = capture_point_of(stream) != nullptr;
    out(pointer) = nullptr;
    if (size == 0) return;
    const Allocation& allocation = make_allocation(Allocation::Kind::device, size);
    is_captured ? void(lasting<Pools>().of_graphs.insert(allocation.address)) : count_in(own, allocation);
    *pointer = std::bit_cast<void*>(allocation.address);
    submit(stream, claiming(cudaGraphNodeTypeMemAlloc, allocation.address));
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return api([&] { pass_on(cudaMallocFromPoolAsync(pointer, size, lasting<Pools>().current, stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    const bool is_captured = capture_point_of(stream) != nullptr;
    if (pointer == nullptr) return;
    const Allocation& allocation = allocation_to_free(pointer, {Allocation::Kind::device});
    if (is_captured) return capture_freeing(stream, allocation.address);
    claiming(cudaGraphNodeTypeMemFree, allocation.address).issue(stream);
    free_allocation(allocation);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api([&] {
    require(out(properties).allocType == cudaMemAllocationTypePinned &&
                properties->location.type == cudaMemLocationTypeDevice,
            "a pool needs pinned memory on the device");
    require(properties->handleTypes == cudaMemHandleTypeNone, "a pool cannot be shared", cudaErrorNotSupported);
    check_device(properties->location.id);
    out(pool) = lasting<Pools>().make();
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&] {
    auto& pools = lasting<Pools>();
    require(pool != pools.usual, "the default pool cannot be destroyed");
    destroy(pools.all, pool, "a pool");
    if (pool == pools.current) pools.current = pools.usual;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    check_device(device);
    out(pool) = lasting<Pools>().usual;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    check_device(device);
    out(pool) = lasting<Pools>().current;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api([&] {
    check_device(device);
    pool_of(pool);
    lasting<Pools>().current = pool;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return api([&] {
    pool_of(pool);
    for (const cudaMemAccessDesc& access : std::span(&out(accesses), count)) {
      check_device(access.location.id);
      require(access.flags == cudaMemAccessFlagsProtReadWrite, "a pool's own device always reads and writes it");
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    Pool& own = *pool_of(pool);
    if (is_switch(attribute)) {
      own.reuses.at(attribute - 1) = out(static_cast<int*>(value));
      return;
    }
    std::uint64_t& number = number_in(own, attribute);
    const std::uint64_t given = out(static_cast<std::uint64_t*>(value));
    require(&number == &own.threshold || (&number != &own.used && given == 0), "that can only be read, or set to 0");
    number = &number == &own.threshold ? given : own.used;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    Pool& own = *pool_of(pool);
    if (is_switch(attribute)) {
      out(static_cast<int*>(value)) = own.reuses.at(attribute - 1);
    } else {
      out(static_cast<std::uint64_t*>(value)) = number_in(own, attribute);
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*size*/) {
  return api([&] { pool_of(pool); });
}
