// The host reads a kernel's result as soon as it has launched a graph that goes on to a conditional node.
// expect: missing-wait
// seeds: 2
#include <cstdio>

__global__ void answer(int* cell) { *cell = 42; }

int main() {
  int* cell;
  cudaMallocManaged(&cell, sizeof *cell);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t ready;
  cudaGraphNodeParams how = {cudaGraphNodeTypeConditional};
  cudaGraphCreate(&graph, 0);
  how.conditional = {0, cudaGraphCondTypeIf, 1};
  cudaGraphConditionalHandleCreate(&how.conditional.handle, graph, 0, cudaGraphCondAssignDefault);
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &how);
  cudaGraphInstantiate(&ready, graph, 0);
  answer<<<1, 1>>>(cell);
  cudaGraphLaunch(ready, nullptr);
  std::printf("%d\n", *cell);  // <-
  return cudaDeviceSynchronize();
}
