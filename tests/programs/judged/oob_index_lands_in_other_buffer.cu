// An index of 32 bits that happens to lead into another buffer is an overrun all the same.
// expect: out-of-bounds
// seeds: 1
#include <cstdint>
#include <set>

__global__ void poke(float4* cells, unsigned index) { cells[index].x = 1; }  // <-

int main() {
  std::set<uintptr_t> starts;
  for (int i = 0; i < 1000; ++i) {
    void* start;
    cudaMalloc(&start, 64);
    starts.insert(uintptr_t(start));
  }
  const uintptr_t first = *starts.begin(), distance = (*std::next(starts.begin()) - first) / sizeof(float4);
  if (distance > UINT32_MAX) return 0;
  poke<<<1, 1>>>(reinterpret_cast<float4*>(first), distance);
  cudaDeviceSynchronize();
}
