// Queueing a callback does not wait for the kernel before it.
// expect: missing-wait
#include <cstdio>

__global__ void set(int* x) { *x = 1; }

int main() {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  set<<<1, 1>>>(x);
  cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr);
  printf("%d\n", *x);  // <-
  cudaDeviceSynchronize();
}
