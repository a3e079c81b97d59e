// A kernel uses a graph's memory after cudaFree, while the graph still exists.
// expect: use-after-free
// seeds: 2
__global__ void fill(int* cells) { cells[threadIdx.x] = 1; }
__global__ void late(int* cells) { cells[threadIdx.x] = 2; }  // <-

int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  int* cells;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&cells, 16, stream);
  fill<<<1, 4, 0, stream>>>(cells);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  cudaFree(cells);
  late<<<1, 4>>>(cells);
  cudaDeviceSynchronize();
}
