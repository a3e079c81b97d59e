// With per-thread default streams, stream 0 is the thread's own in the calls that ask about it or steer its capture.
// expect: clean
// build: --default-stream per-thread
// seeds: 1
#include <cstdio>

__global__ void set(int* cell) { *cell = 1; }

int main() {
  unsigned long long of_zero = 0, own = 0;
  if (cudaStreamGetId(0, &of_zero) || cudaStreamGetId(cudaStreamPerThread, &own) || of_zero != own) return 1;
  int* cells;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaGraph_t graph;
  cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
  set<<<1, 1>>>(cells);
  if (cudaStreamUpdateCaptureDependencies(0, nullptr, nullptr, 0, cudaStreamAddCaptureDependencies)) return 2;
  if (cudaStreamEndCapture(0, &graph)) return 3;
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  if (cudaGraphUpload(exec, 0) || cudaGraphLaunch(exec, 0) || cudaStreamSynchronize(0)) return 4;
  int cell = 0;
  if (cudaMemcpy(&cell, cells, sizeof cell, cudaMemcpyDeviceToHost) || cell != 1) return 5;
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
  cudaFree(cells);
  std::puts("ok");
}
