// Clusters of blocks, which begin with compute capability 9.0.
#pragma once

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900

#define __SIMGPU_AXES(function, name)                                                                                 \
  static __SIMGPU_DEVICE dim3 function() {                                                                            \
    unsigned x, y, z;                                                                                                 \
    asm("mov.u32 %0, %%" name ".x; mov.u32 %1, %%" name ".y; mov.u32 %2, %%" name ".z;" : "=r"(x), "=r"(y), "=r"(z)); \
    return {x, y, z};                                                                                                 \
  }
__SIMGPU_AXES(__clusterDim, "cluster_nctaid")
__SIMGPU_AXES(__clusterRelativeBlockIdx, "cluster_ctaid")
__SIMGPU_AXES(__clusterGridDimInClusters, "nclusterid")
__SIMGPU_AXES(__clusterIdx, "clusterid")
#undef __SIMGPU_AXES

#define __SIMGPU_NUMBER(function, code)        \
  static __SIMGPU_DEVICE unsigned function() { \
    unsigned value;                            \
    asm(code : "=r"(value));                   \
    return value;                              \
  }
__SIMGPU_NUMBER(__clusterRelativeBlockRank, "mov.u32 %0, %%cluster_ctarank;")
__SIMGPU_NUMBER(__clusterSizeInBlocks, "mov.u32 %0, %%cluster_nctarank;")
__SIMGPU_NUMBER(__clusterDimIsSpecified, "{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }")
#undef __SIMGPU_NUMBER

static __SIMGPU_DEVICE void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;" : : : "memory"); }
static __SIMGPU_DEVICE void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;"); }
static __SIMGPU_DEVICE void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;" : : : "memory"); }
static __SIMGPU_DEVICE void __threadfence_cluster() { asm volatile("fence.sc.cluster;" : : : "memory"); }

static __SIMGPU_DEVICE void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
  return mapped;
}

static __SIMGPU_DEVICE unsigned __cluster_query_shared_rank(const void* pointer) {
  unsigned rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
  return rank;
}

static __SIMGPU_DEVICE unsigned __isClusterShared(const void* pointer) {
  unsigned result;
  asm("{ .reg .pred p; isspacep.shared::cluster p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(result) : "l"(pointer));
  return result;
}

#else
static __SIMGPU_DEVICE unsigned __isClusterShared(const void* pointer) { return __isShared(pointer); }
#endif
