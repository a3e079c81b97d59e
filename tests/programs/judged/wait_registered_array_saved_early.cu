// An optimised program writes a registered vector to a file while a copy to it is queued.
// build: -O3
// expect: missing-wait
#include <cstdio>
#include <vector>

int main() {
  std::vector<float> host(5000);
  const size_t bytes = host.size() * sizeof(float);
  float* device;
  cudaMalloc(&device, bytes);
  cudaMemset(device, 0, bytes);
  cudaHostRegister(host.data(), bytes, 0);
  cudaMemcpyAsync(host.data(), device, bytes, cudaMemcpyDeviceToHost);
  fwrite(host.data(), sizeof(float), host.size(), tmpfile());  // <-
  cudaDeviceSynchronize();
  cudaHostUnregister(host.data());
}
