// A device pointer is canonical, as a GPU's is, however many and however large the allocations are.
// expect: clean
// seeds: 1
#include <cstdint>
#include <cstdio>
#include <vector>

__global__ void mark(int64_t shifted, size_t last) { reinterpret_cast<char*>(shifted >> 16)[last] = 7; }

int main() {
  std::vector<size_t> sizes(20000, 24);
  for (int shift = 10; shift <= 30; shift += 2) sizes.insert(sizes.end(), {size_t(1) << shift, (size_t(1) << shift) + 1});
  for (size_t i = 0; i < sizes.size(); ++i) {
    char *bytes, seen = 0;
    if (cudaMalloc(&bytes, sizes[i]) != cudaSuccess || uint64_t(bytes) >> 47 != 0) return 1;
    if (i % 1000 != 0 && sizes[i] == 24) continue;
    mark<<<1, 1>>>(uint64_t(bytes) << 16, sizes[i] - 1);
    cudaMemcpy(&seen, bytes + sizes[i] - 1, 1, cudaMemcpyDeviceToHost);
    if (seen != 7) return 1;
  }
  std::puts("ok");
}
