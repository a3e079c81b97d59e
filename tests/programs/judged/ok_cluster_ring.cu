// Clusters of 2x2 blocks, which the launch asks for, pass dynamic shared memory around a ring. Half of the threads end
// early, the barrier is split, and one hop goes through PTX's own addresses.
// expect: clean
// build: -arch=sm_90
// seeds: 3
#include <cooperative_groups.h>

#include <cstdio>

constexpr int lanes = 32, hops = 3;

__global__ void pass_on(int* out) {
  extern __shared__ int cells[];
  if (threadIdx.x >= lanes) return;
  const auto cluster = cooperative_groups::this_cluster();
  const unsigned next = (cluster.block_rank() + 1) % cluster.num_blocks(), block = blockIdx.y * gridDim.x + blockIdx.x;
  int value = block * 100 + threadIdx.x;
  cluster.sync();
  for (int hop = 0; hop < hops; ++hop) {
    int* own = cells + hop % 2 * lanes + threadIdx.x;
    int* theirs = cluster.map_shared_rank(own, next);
    if (hop == 1) {
      asm volatile("{ .reg .u32 a; mapa.shared::cluster.u32 a, %0, %1; st.shared::cluster.u32 [a], %2; }"
                   :
                   : "r"(unsigned(__cvta_generic_to_shared(own))), "r"(next), "r"(value)
                   : "memory");
    } else {
      *theirs = value;
    }
    auto token = cluster.barrier_arrive();
    if (cluster.query_shared_rank(theirs) != next || !__isClusterShared(theirs)) __trap();
    cluster.barrier_wait(std::move(token));
    value = *own;
  }
  out[block * lanes + threadIdx.x] = value;
}

int main() {
  constexpr int width = 6, height = 4;
  int* out;
  cudaMallocManaged(&out, width * height * lanes * sizeof(int));
  cudaLaunchAttribute shape{cudaLaunchAttributeClusterDimension};
  shape.val.clusterDim = {2, 2, 1};
  cudaLaunchConfig_t how{dim3(width + 1, height), 2 * lanes, 2 * lanes * sizeof(int), nullptr, &shape, 1};
  if (cudaLaunchKernelEx(&how, pass_on, out) != cudaErrorInvalidClusterSize) return 1;
  how.gridDim.x = width;
  if (cudaLaunchKernelEx(&how, pass_on, out) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int rank = (y % 2 * 2 + x % 2 + 4 - hops) % 4, origin = (y / 2 * 2 + rank / 2) * width + x / 2 * 2 + rank % 2;
      if (out[(y * width + x) * lanes + 5] != origin * 100 + 5) return 3;
    }
  }
  std::puts("ok");
}
