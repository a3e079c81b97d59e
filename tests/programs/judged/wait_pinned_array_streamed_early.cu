// The host streams a large pinned array to a file, which the C++ library does with one system call, before it waits.
// expect: missing-wait
#include <fstream>

__global__ void set(char* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() {
  const int bytes = 1 << 16;
  char* x;
  cudaMallocHost(&x, bytes);
  std::ofstream file("/dev/null");
  set<<<bytes / 256, 256>>>(x);
  file.write(x, bytes);  // <-
  cudaDeviceSynchronize();
}
