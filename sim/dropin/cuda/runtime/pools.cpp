// Memory that is allocated and freed in a stream's order. A pool only counts, and keeps nothing.
#include <map>

#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"
#include "dropin/cuda/runtime/operations.hpp"

namespace simgpu::cudart {
namespace {

struct Pool {
  std::array<int, 3> reuses{1, 1, 1};  // by `cudaMemPoolAttr`, from 1
  std::uint64_t threshold = 0, used = 0, most_used = 0, most_reserved = 0;
};

struct GraphMemory;

struct Pools {
  HandleTable<std::shared_ptr<Pool>> all;
  cudaMemPool_t usual = make(), current = usual;
  std::shared_ptr<Pool> of_graphs = std::make_shared<Pool>();
  std::map<std::uintptr_t, std::weak_ptr<GraphMemory>> graph_memory;

  cudaMemPool_t make() { return std::bit_cast<cudaMemPool_t>(all.add(std::make_shared<Pool>())); }
};

const std::shared_ptr<Pool>& pool_of(cudaMemPool_t handle) { return object_of(lasting<Pools>().all, handle, "a pool"); }

void check_properties(const cudaMemPoolProps& properties) {
  require(properties.allocType == cudaMemAllocationTypePinned && properties.location.type == cudaMemLocationTypeDevice,
          "a pool needs pinned memory on the device");
  require(properties.handleTypes == cudaMemHandleTypeNone, "a pool cannot be shared", cudaErrorNotSupported);
  check_device(properties.location.id);
}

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

/// Counts as a write of the whole allocation.
void claim(cudaStream_t stream, const Allocation& allocation, const char* what) {
  simulation().support().claim(queue_for(stream), {allocation.memory}, {allocation.size}, what);
}

void free_in_order(void* pointer, cudaStream_t stream) {
  const Allocation& allocation = allocation_to_free(pointer, {Allocation::Kind::device});
  claim(stream, allocation, "the freeing");
  end_graph_memory(allocation, stream);
  free_allocation(allocation);
}

/// What a graph's node allocates. Each launch gets the same address, so it lasts as long as any node that names it, and
/// after that only if the last launch has left it allocated.
struct GraphMemory {
  GraphMemory(const Allocation& allocation, bool allocated) : made(allocation), is_allocated(allocated) {
    made.pool_share.reset();
  }
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory() {
    if (is_allocated && living() != nullptr) return;
    lasting<Pools>().graph_memory.erase(made.address);
    if (const Allocation* own = living()) free_allocation(*own);
  }

  [[nodiscard]] const Allocation* living() const {
    const Allocation* own = allocation_near(made.address);
    return own != nullptr && own->memory ? own : nullptr;
  }

  Allocation made;
  bool is_allocated;
};

Operation allocating_in_graph(std::size_t size, void*& pointer) {
  auto& pools = lasting<Pools>();
  const auto memory = std::make_shared<GraphMemory>(make_allocation(Allocation::Kind::device, size), false);
  pools.graph_memory[memory->made.address] = memory;
  pointer = std::bit_cast<void*>(memory->made.address);
  return {cudaGraphNodeTypeMemAlloc, [memory](cudaStream_t stream) {
            const Allocation& own = memory->living() != nullptr ? *memory->living() : revive_allocation(memory->made);
            if (own.pool_share.use_count() == 0) count_in(lasting<Pools>().of_graphs, own);
            memory->is_allocated = true;
            claim(stream, own, "the allocation");
            simulation().support().set_allocated(queue_for(stream), own.memory, true);
          }};
}

Operation freeing_in_graph(void* pointer) {
  auto& known = lasting<Pools>().graph_memory;
  const auto found = known.find(number_of(pointer));
  require(found != known.end(), "a graph can free only what a graph has allocated");
  auto memory = found->second.lock();
  if (!memory)
    found->second = memory =
        std::make_shared<GraphMemory>(allocation_to_free(pointer, {Allocation::Kind::device}), true);
  return {cudaGraphNodeTypeMemFree, [memory, pointer](cudaStream_t stream) {
            free_in_order(pointer, stream);
            memory->is_allocated = false;
          }};
}

std::uint64_t& graphs_number(int device, cudaGraphMemAttributeType attribute) {
  check_device(device);
  constexpr std::array same{cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                            cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  require(static_cast<std::size_t>(attribute) < same.size(), "the attribute is unknown");
  return number_in(*lasting<Pools>().of_graphs, same.at(attribute));
}

}  // namespace

void end_graph_memory(const Allocation& allocation, cudaStream_t stream) {
  if (lasting<Pools>().graph_memory.contains(allocation.address))
    simulation().support().set_allocated(queue_for(stream), allocation.memory, false);
}

}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return api([&] {
    const auto& own = pool_of(pool);
    const bool is_captured = capture_point_of(stream) != nullptr;
    out(pointer) = nullptr;
    if (size == 0) return;
    if (is_captured) return submit(stream, allocating_in_graph(size, *pointer));
    const Allocation& allocation = make_allocation(Allocation::Kind::device, size);
    count_in(own, allocation);
    *pointer = std::bit_cast<void*>(allocation.address);
    claim(stream, allocation, "the allocation");
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return api([&] { pass_on(cudaMallocFromPoolAsync(pointer, size, lasting<Pools>().current, stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    const bool is_captured = capture_point_of(stream) != nullptr;
    if (pointer == nullptr) return;
    if (is_captured) return submit(stream, freeing_in_graph(pointer));
    free_in_order(pointer, stream);
  });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* how) {
  return api([&] {
    check_properties(out(how).poolProps);
    require(how->bytesize != 0, "the size is 0");
    add_node(node, graph, after, count, allocating_in_graph(how->bytesize, how->dptr));
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* pointer) {
  return api([&] { add_node(node, graph, after, count, freeing_in_graph(pointer)); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return api([&] { out(static_cast<std::uint64_t*>(value)) = graphs_number(device, attribute); });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return api([&] { check_device(device); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api([&] {
    check_properties(out(properties));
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
