// A managed variable is read only once a query says that its kernel has ended, whatever an optimiser would like.
// build: -O2
// expect: clean
#include <cstdio>

__managed__ int result;
__global__ void set() { result = 7; }

__attribute__((noinline)) int result_or_zero(bool has_ended) { return has_ended ? result : 0; }

int main() {
  set<<<1, 1>>>();
  int seen = 0;
  while (seen == 0) seen = result_or_zero(cudaStreamQuery(nullptr) == cudaSuccess);
  puts(seen == 7 ? "ok" : "wrong");
}
