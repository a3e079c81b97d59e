// A compiler makes a loop of a tail call, so its depth takes no stack.
// expect: clean
#include <cstdio>

__device__ int count_down(int left, int done) { return left == 0 ? done : count_down(left - 1, done + 1); }
__global__ void count(int* out, int n) { *out = count_down(n, 0); }

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  count<<<1, 1>>>(out, 1000);
  cudaDeviceSynchronize();
  puts(*out == 1000 ? "ok" : "wrong");
}
