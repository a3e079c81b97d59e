// Each of many pinned arrays has a copy pending, and the host reads one in the middle with no wait.
// expect: missing-wait
// seeds: 1
#include <cstdio>

int main() {
  constexpr int arrays = 2000;
  int *device, *pinned[arrays];
  cudaMalloc(&device, sizeof(int));
  cudaMemset(device, 0, sizeof(int));
  for (int*& each : pinned) cudaMallocHost(&each, sizeof(int));
  for (int* each : pinned) cudaMemcpyAsync(each, device, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", *pinned[arrays / 2]);  // <-
  cudaDeviceSynchronize();
}
