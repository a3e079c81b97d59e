// Clusters of blocks. sim/memory/cluster_memory.hpp explains their barrier.
#include "table.h"

uint __simgpu_cluster_size(uint axis);

#define CLUSTER_ID(axis) __simgpu_group_id(axis) / __simgpu_cluster_size(axis)
#define CLUSTERS(axis) __simgpu_groups(axis) / __simgpu_cluster_size(axis)
#define ID_IN_CLUSTER(axis) __simgpu_group_id(axis) % __simgpu_cluster_size(axis)
AXES(clusterid, CLUSTER_ID)
AXES(nclusterid, CLUSTERS)
AXES(cluster_ctaid, ID_IN_CLUSTER)
AXES(cluster_nctaid, __simgpu_cluster_size)

uint __ptx_sreg_cluster_ctarank(void) {
  return (ID_IN_CLUSTER(2) * __simgpu_cluster_size(1) + ID_IN_CLUSTER(1)) * __simgpu_cluster_size(0) + ID_IN_CLUSTER(0);
}
uint __ptx_sreg_cluster_nctarank(void) {
  return __simgpu_cluster_size(0) * __simgpu_cluster_size(1) * __simgpu_cluster_size(2);
}
uint __ptx_sreg_is_explicit_cluster(void) { return __ptx_sreg_cluster_nctarank() != 1; }

void __ptx_barrier_cluster_arrive_relaxed(void) { __simgpu_runtime_count_arrivals(1); }

void __ptx_barrier_cluster_arrive(void) {
  uint* words = __simgpu_runtime_cluster_barrier();
  __atomic_fetch_or(&words[(__simgpu_runtime_count_arrivals(0) + 1) % 2], 0, __ATOMIC_RELEASE);
  __ptx_barrier_cluster_arrive_relaxed();
}

void __ptx_barrier_cluster_wait(void) {
  uint* words = __simgpu_runtime_cluster_barrier();
  const uint arrivals = __simgpu_runtime_count_arrivals(0);
  while (__atomic_load_n(&words[2], __ATOMIC_RELAXED) < arrivals) {
  }
  __atomic_load_n(&words[arrivals % 2], __ATOMIC_ACQUIRE);
}

void __ptx_barrier_cluster_arrive_release(void) { __ptx_barrier_cluster_arrive(); }
void __ptx_barrier_cluster_wait_acquire(void) { __ptx_barrier_cluster_wait(); }

void* __ptx_mapa_u64(const void* address, uint rank) { return __simgpu_runtime_map_shared((ulong)address, rank); }
ulong __ptx_mapa_shared_u64(ulong offset, uint rank) {
  return __simgpu_runtime_to_shared((ulong)__ptx_mapa_u64(__simgpu_runtime_from_shared(offset), rank));
}
uint __ptx_mapa_shared_u32(uint offset, uint rank) { return __ptx_mapa_shared_u64(offset, rank); }

uint __ptx_getctarank_u64(const void* address) { return __simgpu_runtime_rank_of((ulong)address); }
uint __ptx_getctarank_shared_u64(ulong offset) { return __ptx_getctarank_u64(__simgpu_runtime_from_shared(offset)); }
uint __ptx_getctarank_shared_u32(uint offset) { return __ptx_getctarank_shared_u64(offset); }

uint __ptx_isspacep_cluster(const void* address) {
  const uint space = __simgpu_runtime_space_of((ulong)address);
  return space == 's' || space == 'r';
}
