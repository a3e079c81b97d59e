// The host waits by polling a count of finished blocks in mapped memory, which kernels raise in three ways.
// expect: clean
#include <cstdio>

__global__ void count_for_the_system(int* count) { atomicAdd_system(count, 1); }

__global__ void count_behind_a_fence(int* count, int* results) {
  results[blockIdx.x] = 7;
  __threadfence_system();
  atomicAdd(count, 1);
}

__global__ void set_volatile(volatile int* count, int value) { *count = value; }

void await(const int* count, int value) {
  while (__atomic_load_n(count, __ATOMIC_ACQUIRE) != value) {}
}

int main() {
  int *count, *results;
  cudaHostAlloc(&count, sizeof(int), cudaHostAllocMapped);
  cudaHostAlloc(&results, 4 * sizeof(int), cudaHostAllocMapped);
  *count = 0;
  count_for_the_system<<<4, 1>>>(count);
  await(count, 4);
  cudaDeviceSynchronize();
  count_behind_a_fence<<<4, 1>>>(count, results);
  await(count, 8);
  const int last = results[3];
  cudaDeviceSynchronize();
  set_volatile<<<1, 1>>>(count, 9);
  await(count, 9);
  puts(cudaDeviceSynchronize() == cudaSuccess && last == 7 ? "ok" : "wrong");
}
