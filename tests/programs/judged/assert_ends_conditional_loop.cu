// The kernel that would end a graph's loop fails its assertion first.
// expect: assertion
// seeds: 1
#include <cassert>

__global__ void finish(cudaGraphConditionalHandle again, int turns) {
  assert(turns > 0);  // <-
  cudaGraphSetConditional(again, 0);
}

int main() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t ready;
  cudaGraphNodeParams how = {cudaGraphNodeTypeConditional};
  cudaStreamCreate(&stream);
  cudaGraphCreate(&graph, 0);
  how.conditional = {0, cudaGraphCondTypeWhile, 1};
  cudaGraphConditionalHandleCreate(&how.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &how);
  cudaStreamBeginCaptureToGraph(stream, *how.conditional.phGraph_out, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
  finish<<<1, 1, 0, stream>>>(how.conditional.handle, 0);
  cudaStreamEndCapture(stream, nullptr);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
}
