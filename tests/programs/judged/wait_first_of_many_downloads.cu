// Each of many small copies fills a part of a pinned array, and the host reads the first part with no wait.
// expect: missing-wait
// seeds: 3
#include <cstdio>

int main() {
  const int parts = 500, part = 16;
  int *device, *pinned;
  cudaMalloc(&device, parts * part * sizeof(int));
  cudaMallocHost(&pinned, parts * part * sizeof(int));
  cudaMemset(device, 0, parts * part * sizeof(int));
  for (int first = 0; first < parts * part; first += part)
    cudaMemcpyAsync(pinned + first, device + first, part * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", pinned[0]);  // <-
  cudaDeviceSynchronize();
}
