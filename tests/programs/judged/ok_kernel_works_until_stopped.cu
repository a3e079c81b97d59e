// A kernel works until the host tells it to stop, and tells only now and then how far it is.
// expect: clean
#include <cstdio>

__global__ void work(volatile int* stop, volatile int* progress) {
  for (int steps = 1; *stop == 0; ++steps) {
    if (steps % 20000 == 0) *progress = steps / 20000;
  }
}

int main() {
  int *stop, *progress;
  cudaMallocHost(&stop, sizeof *stop);
  cudaMallocHost(&progress, sizeof *progress);
  *stop = *progress = 0;
  work<<<1, 1>>>(stop, progress);
  while (__atomic_load_n(progress, __ATOMIC_ACQUIRE) < 3) {}
  __atomic_store_n(stop, 1, __ATOMIC_RELEASE);
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "the launch failed");
}
