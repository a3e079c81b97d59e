// The host prints, sleeps and calculates in the place of waiting for its callback.
// expect: missing-wait
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>

__global__ void set(double* x) { *x = 1; }

std::atomic<bool> is_done;

int main(int count, char**) {
  double* x;
  cudaMallocManaged(&x, sizeof *x);
  set<<<1, 1>>>(x);
  cudaLaunchHostFunc(nullptr, [](void*) { is_done = true; }, nullptr);
  puts("waiting");
  fflush(stdout);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const double scale = std::log(count + 1.0);
  printf("%f\n", scale * *x);  // <-
  cudaDeviceSynchronize();
}
