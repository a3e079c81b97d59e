// A tile whose size is given at run time cannot be wider than a warp.
// expect: assertion
// seeds: 1
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void meet(unsigned size) {
  cg::tiled_partition(cg::this_thread_block(), size).sync();  // <-
}

int main() {
  meet<<<1, 128>>>(64);
  cudaDeviceSynchronize();
}
