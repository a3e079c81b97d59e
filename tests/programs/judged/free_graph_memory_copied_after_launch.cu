// The host downloads memory that the graph has freed.
// expect: use-after-free
// seeds: 2
__global__ void fill(int* cells) { cells[threadIdx.x] = 1; }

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
  int first;
  cudaMemcpy(&first, cells, 4, cudaMemcpyDeviceToHost);  // <-
}
