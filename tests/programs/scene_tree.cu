// A tree of structs that hold device pointers, built by pointer arithmetic on the host, and walked by recursion with
// virtual calls at the leaves.
#include <new>
#include <vector>

#include "check.h"

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual float area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(float length) : side(length) {}
  __device__ float area() const override { return side * side; }
  float side;
};

struct Strip : Shape {
  __device__ explicit Strip(float value) : length(value) {}
  __device__ float area() const override { return 2 * length; }
  float length;
};

struct Node {
  const Node *left, *right;
  void* shape;
  bool is_visible;
};

__global__ void make_shapes(Node* nodes, int count) {
  const int i = threadIdx.x;
  if (i >= count) return;
  if (i % 2 == 0) {
    new (nodes[i].shape) Square(i);
  } else {
    new (nodes[i].shape) Strip(i);
  }
}

__device__ float area_below(const Node* node) {
  if (node == nullptr || !node->is_visible) return 0;
  return static_cast<const Shape*>(node->shape)->area() + area_below(node->left) + area_below(node->right);
}

__device__ float areas[4];

__global__ void measure(const Node* nodes) { areas[threadIdx.x] = area_below(nodes + threadIdx.x); }

__global__ void end_shapes(const Node* nodes) { static_cast<Shape*>(nodes[threadIdx.x].shape)->~Shape(); }

constexpr int count = 31;

double expected_below(int i) {
  return i >= count || i == 9 ? 0
                              : (i % 2 == 0 ? i * i : 2 * i) + expected_below(2 * i + 1) + expected_below(2 * i + 2);
}

int main() {
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  Node* nodes;
  char* pool;
  CHECK(cudaMalloc(&nodes, count * sizeof(Node)));
  CHECK(cudaMalloc(&pool, count * 16));
  std::vector<Node> draft;
  const auto at = [&](int i) { return i < count ? nodes + i : nullptr; };
  for (int i = 0; i < count; ++i) draft.push_back({at(2 * i + 1), at(2 * i + 2), pool + 16 * i, true});
  CHECK(cudaMemcpy(nodes, draft.data(), count * sizeof(Node), cudaMemcpyHostToDevice));
  CHECK(cudaMemset(&nodes[9].is_visible, 0, sizeof(bool)));
  make_shapes<<<1, 32>>>(nodes, count);
  measure<<<1, 4>>>(nodes);
  float found[4];
  void* address;
  CHECK(cudaGetSymbolAddress(&address, areas));
  CHECK(cudaMemcpy(found, address, sizeof found, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 4; ++i) show("area", found[i], expected_below(i));
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, pool + 40));
  show("is on the device", attributes.type == cudaMemoryTypeDevice, 1);
  end_shapes<<<1, count>>>(nodes);
  CHECK(cudaFree(nodes));
  CHECK(cudaFree(pool));
}
