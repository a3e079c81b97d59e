// Tiles of 128 and of 64 threads reduce at once, and a block's last tile of a run-time size has the threads left over.
// expect: clean
// seeds: 3
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cstdio>

namespace cg = cooperative_groups;

__global__ void sums(int* out) {
  const auto block = cg::this_thread_block();
  const auto narrow = cg::tiled_partition<64>(block);
  const auto wide = cg::tiled_partition<128>(block);
  int value = threadIdx.x;
  for (unsigned round = 0; round <= threadIdx.x / 64 % 3; ++round) value = cg::reduce(narrow, value, cg::greater<int>());
  out[threadIdx.x] = cg::reduce(wide, value, cg::plus<int>());
}

__global__ void sizes(int* out) { out[threadIdx.x] = cg::tiled_partition(cg::this_thread_block(), 16).size(); }

int main() {
  int* out;
  cudaMallocManaged(&out, 512 * sizeof(int));
  sums<<<1, 512>>>(out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 512; ++i) {
    if (out[i] != 64 * (i / 128 * 256 + 63 + 127)) return std::printf("sum %d is %d\n", i, out[i]);
  }
  sizes<<<1, 40>>>(out);
  cudaDeviceSynchronize();
  if (out[31] != 16 || out[32] != 8) return std::printf("the sizes are %d and %d\n", out[31], out[32]);
  cudaFree(out);
  std::puts("ok");
}
