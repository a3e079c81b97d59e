// A graph with a loop, a choice of two and a switch, whose bodies are captured after their nodes are made.
// expect: clean
// seeds: 3
#include <cstdio>

__global__ void set(cudaGraphConditionalHandle handle, const int* value) {
  cudaGraphSetConditional(handle, max(*value, 0));
}
__global__ void add(int* cell, int amount) { *cell += amount; }

cudaGraph_t* add_choice(cudaGraph_t graph, cudaGraphNode_t& last, cudaGraphConditionalHandle handle,
                        cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraphNodeParams how = {cudaGraphNodeTypeConditional};
  how.conditional = {handle, type, size};
  const cudaGraphNode_t after = last;
  cudaGraphAddNode(&last, graph, &after, nullptr, after != nullptr, &how);
  return how.conditional.phGraph_out;
}

int main() {
  int* cells;  // the turns that are left, the case to take, and a sum
  cudaMallocManaged(&cells, 3 * sizeof(int));
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaStreamCreate(&stream);
  cudaGraphCreate(&graph, 0);
  const auto fill = [&](cudaGraph_t body, const auto& work) {
    cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
    work();
    cudaStreamEndCapture(stream, nullptr);
  };
  cudaGraphConditionalHandle again, either, which;
  cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault);
  cudaGraphConditionalHandleCreate(&either, graph, 0, cudaGraphCondAssignDefault);
  cudaGraphConditionalHandleCreate(&which, graph);
  cudaGraphNode_t last = nullptr;
  fill(*add_choice(graph, last, again, cudaGraphCondTypeWhile, 1), [&] {
    add<<<1, 1, 0, stream>>>(cells + 2, 1);
    add<<<1, 1, 0, stream>>>(cells, -1);
    set<<<1, 1, 0, stream>>>(again, cells);
  });
  cudaGraph_t* sides = add_choice(graph, last, either, cudaGraphCondTypeIf, 2);
  for (int side = 0; side < 2; ++side) fill(sides[side], [&] { add<<<1, 1, 0, stream>>>(cells + 2, 10 + 10 * side); });

  int* chosen = cells + 1;
  void* arguments[] = {&which, &chosen};
  cudaGraphNodeParams launch = {cudaGraphNodeTypeKernel};
  launch.kernel.func = (void*)set;
  launch.kernel.gridDim = launch.kernel.blockDim = dim3(1);
  launch.kernel.kernelParams = arguments;
  const cudaGraphNode_t after = last;
  cudaGraphAddNode(&last, graph, &after, nullptr, 1, &launch);
  cudaGraph_t* cases = add_choice(graph, last, which, cudaGraphCondTypeSwitch, 3);
  for (int i = 0; i < 3; ++i) fill(cases[i], [&] { add<<<1, 1, 0, stream>>>(cells + 2, 100 + 100 * i); });

  if (cudaGetLastError() != cudaSuccess) return 1;  // a loop with no body would never end
  static_assert(sizeof(cudaGraphNodeParams) == 256);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphDestroy(graph);
  const int runs[][3] = {{3, 1, 223}, {1, 7, 21}};
  for (const auto& run : runs) {
    cells[0] = run[0], cells[1] = run[1], cells[2] = 0;
    cudaGraphLaunch(ready, stream);
    if (cudaStreamSynchronize(stream) != cudaSuccess || cells[2] != run[2]) return std::printf("%d\n", cells[2]);
  }
  std::puts("ok");
}
