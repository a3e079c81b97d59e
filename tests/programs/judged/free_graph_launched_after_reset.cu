// A graph is launched after cudaDeviceReset has freed its condition.
// expect: use-after-free
// seeds: 1
int main() {
  cudaGraph_t graph;
  cudaGraphConditionalHandle condition;
  cudaGraphExec_t ready;
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&condition, graph, 1, cudaGraphCondAssignDefault);
  cudaGraphInstantiate(&ready, graph, 0);
  cudaDeviceReset();
  cudaGraphLaunch(ready, nullptr);  // <-
}
