// Each thread's own default stream orders its copies and launches.
// build: --default-stream per-thread
// expect: clean
#include <cstdio>
#include <thread>

__global__ void add(int* x, int term) { *x += term; }

int compute(int term) {
  int *x, result = 0;
  cudaMalloc(&x, sizeof(int));
  cudaMemsetAsync(x, 0, sizeof(int));
  add<<<1, 1>>>(x, term);
  add<<<1, 1, 0, cudaStreamPerThread>>>(x, term);
  cudaMemcpy(&result, x, sizeof(int), cudaMemcpyDeviceToHost);
  return result;
}

int main() {
  int theirs = 0;
  std::thread other([&] { theirs = compute(2); });
  const int own = compute(1);
  other.join();
  puts(own == 2 && theirs == 4 ? "ok" : "wrong");
}
