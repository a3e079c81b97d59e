// A graph's kernel uses memory after the node that frees it.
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
  cudaFreeAsync(cells, stream);
  late<<<1, 4, 0, stream>>>(cells);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  cudaGraphLaunch(ready, stream);
  cudaDeviceSynchronize();
}
