// Launches that are queued at once each get the memory anew.
// expect: clean
// seeds: 2
#include <cstdio>

__managed__ int filled;

__global__ void fill(int* cells) {
  cells[threadIdx.x] = 1;
  atomicAdd(&filled, cells[threadIdx.x]);
}

int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  int* cells;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&cells, 16, stream);
  fill<<<1, 4, 0, stream>>>(cells);
  cudaFreeAsync(cells, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  cudaGraphLaunch(ready, stream);
  cudaGraphLaunch(ready, stream);
  if (cudaDeviceSynchronize() == cudaSuccess && filled == 12) std::puts("ok");
}
