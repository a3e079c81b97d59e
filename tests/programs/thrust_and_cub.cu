// Thrust, CUB and libcu++ together, and what nvcc takes that Clang does not.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <nvtx3/nvtx3.hpp>

#include "check.h"

#pragma nv_diag_suppress static_var_with_dynamic_init

struct Count {
  int value = -1;
};

__global__ void total(const int* in, int* sum) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ alignas(16) int staged[64];
  __shared__ Count mirrored[64];
  __shared__ Reduce::TempStorage storage;
  __shared__ cuda::barrier<cuda::thread_scope_block> filled;
  const auto block = cooperative_groups::this_thread_block();
  if (threadIdx.x == 0) init(&filled, block.size());
  block.sync();
  cuda::memcpy_async(block, staged, in + blockIdx.x * 64, cuda::aligned_size_t<16>(sizeof staged), filled);
  filled.arrive_and_wait();
  int lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  mirrored[63 - threadIdx.x].value = staged[threadIdx.x] % 100 * lane;
  filled.arrive_and_wait();
  const int own = Reduce(storage).Sum(mirrored[threadIdx.x].value * threadIdx.x);
  if (threadIdx.x != 0) asm volatile("exit;");
  cuda::atomic_ref<int, cuda::thread_scope_device>(*sum) += own;
}

int main() {
  nvtx3::scoped_range range{"all"};
  thrust::device_vector<int> keys(20000), sum(1);
  thrust::tabulate(keys.begin(), keys.end(), [] __host__ __device__(int i) { return i * 7919 % 4001; });
  printf("%d ", thrust::reduce(thrust::device, keys.data().get(), keys.data().get() + keys.size()));
  thrust::sort(keys.begin(), keys.end());
  thrust::inclusive_scan(keys.begin(), keys.end(), keys.begin());
  total<<<5, 64>>>(keys.data().get() + 1024, sum.data().get());
  printf("%d %d %d\n", int(keys[777]), int(keys.back()), int(sum[0]));
}
