// Launches, copies and printf go over many managed nodes with no wait between, and the host reads each after its event.
// expect: clean
// seeds: 2
#include <cstdio>

constexpr int count = 600;

struct Node {
  Node* next;
  int value;
  char name[4];
};

__global__ void add_along(Node** nodes) {
  Node* node = nodes[blockIdx.x];
  if (threadIdx.x == 0) node->value += 1;
}

__global__ void name_last(Node* node) {
  while (node->next != nullptr) node = node->next;
  printf("%s\n", node->name);
}

__global__ void twice(Node* node) { node->value *= 2; }

int main() {
  Node** nodes;
  cudaEvent_t events[count];
  cudaMallocManaged(&nodes, count * sizeof(Node*));
  for (int i = count - 1; i >= 0; --i) {
    cudaMallocManaged(&nodes[i], sizeof(Node));
    *nodes[i] = {i + 1 < count ? nodes[i + 1] : nullptr, i, "end"};
  }
  add_along<<<count, 64>>>(nodes);
  add_along<<<count, 64>>>(nodes);
  cudaMemcpyAsync(nodes[count - 1]->name, nodes[0]->name, sizeof Node::name, cudaMemcpyDefault);
  name_last<<<1, 1>>>(nodes[0]);
  for (int i = 0; i < count; ++i) {
    twice<<<1, 1>>>(nodes[i]);
    cudaEventCreate(&events[i]);
    cudaEventRecord(events[i]);
  }
  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    cudaEventSynchronize(events[i]);
    wrong += nodes[i]->value != 2 * (i + 2);
  }
  cudaDeviceSynchronize();
  puts(wrong == 0 ? "ok" : "wrong");
}
