// Breadth-first search over a graph that stays in the host's memory, with a mapped flag, on blocking streams that rest
// on the default stream's rules.
#include <queue>
#include <vector>

#include "check.h"

constexpr int nodes = 2048, degree = 3;

__global__ void expand(const int* edges, int* levels, int level, int first, volatile int* grew) {
  const int node = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (atomicAdd(&levels[node], 0) != level) return;
  for (int e = 0; e < degree; ++e) {
    if (atomicCAS(&levels[edges[node * degree + e]], -1, level + 1) == -1) *grew = 1;
  }
}

int main() {
  std::vector<int> edges(nodes * degree), expected(nodes, -1), found(nodes);
  for (size_t i = 0; i < edges.size(); ++i) edges[i] = nodes * noise(i);
  expected[0] = 0;
  for (std::queue<int> open({0}); !open.empty(); open.pop()) {
    for (int e = 0; e < degree; ++e) {
      const int next = edges[open.front() * degree + e];
      if (expected[next] >= 0) continue;
      expected[next] = expected[open.front()] + 1;
      open.push(next);
    }
  }

  int *levels, *grew, *device_edges, *device_grew;
  cudaStream_t streams[2];
  CHECK(cudaSetDeviceFlags(cudaDeviceMapHost));
  CHECK(cudaHostRegister(edges.data(), edges.size() * sizeof(int), cudaHostRegisterMapped));
  CHECK(cudaHostAlloc(&grew, sizeof(int), cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&device_edges, edges.data(), 0));
  CHECK(cudaHostGetDevicePointer(&device_grew, grew, 0));
  CHECK(cudaMalloc(&levels, nodes * sizeof(int)));
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  CHECK(cudaMemsetAsync(levels, 0xff, nodes * sizeof(int), streams[0]));
  CHECK(cudaMemset(levels, 0, sizeof(int)));
  int level = 0;
  do {
    *grew = 0;
    for (int s = 0; s < 2; ++s)
      expand<<<4, 256, 0, streams[s]>>>(device_edges, levels, level, s * nodes / 2, device_grew);
    CHECK(cudaStreamSynchronize(nullptr));
    ++level;
  } while (*grew != 0);
  CHECK(cudaMemcpy(found.data(), levels, nodes * sizeof(int), cudaMemcpyDeviceToHost));
  printf("levels %d\n", level);
  show("agrees", found == expected, 1);
  for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
  CHECK(cudaHostUnregister(edges.data()));
  CHECK(cudaFreeHost(grew));
  CHECK(cudaFree(levels));
  CHECK(cudaDeviceReset());
}
