// A callback reads what a kernel on another stream writes.
// expect: missing-wait
#include <cstdio>

__global__ void set(int* x) { *x = 1; }

void show(void* x) {
  printf("%d\n", *static_cast<int*>(x));  // <-
}

int main() {
  int* x;
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaMallocHost(&x, sizeof(int));
  set<<<1, 1, 0, first>>>(x);
  cudaLaunchHostFunc(second, show, x);
  cudaDeviceSynchronize();
}
