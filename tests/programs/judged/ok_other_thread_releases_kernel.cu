// A kernel polls a flag that another thread sets while the first one waits for the device.
// expect: clean
#include <chrono>
#include <cstdio>
#include <thread>

__global__ void await(volatile int* flag) {
  while (*flag == 0) {}
  if (threadIdx.x == 0) flag[1] = *flag;
}

int main() {
  int* flag;
  cudaHostAlloc(&flag, 2 * sizeof(int), cudaHostAllocMapped);
  flag[0] = flag[1] = 0;
  await<<<1, 32>>>(flag);
  std::thread setter([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    *static_cast<volatile int*>(flag) = 1;
  });
  const cudaError_t status = cudaDeviceSynchronize();
  setter.join();
  puts(status == cudaSuccess && flag[1] == 1 ? "ok" : "the kernel did not see the flag");
}
