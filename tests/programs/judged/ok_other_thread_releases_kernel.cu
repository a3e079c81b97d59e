// A kernel polls a flag that another thread sets while the first one waits for the device.
// expect: clean
#include <chrono>
#include <cstdio>
#include <thread>

__global__ void await(volatile int* flag) {
  while (*flag == 0) {}
}

int main() {
  int* flag;
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  *flag = 0;
  await<<<1, 32>>>(flag);
  std::thread setter([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    *static_cast<volatile int*>(flag) = 1;
  });
  const cudaError_t status = cudaDeviceSynchronize();
  setter.join();
  puts(status == cudaSuccess ? "ok" : "the launch failed");
}
