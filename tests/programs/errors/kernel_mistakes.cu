// Mistakes with the heap, clusters and child grids. The argument picks one, and a comment gives its finding's kind.
#include <cooperative_groups.h>

#include <map>
#include <string>

namespace cg = cooperative_groups;

__global__ void heap_overrun(int* out) { (new int[3])[3] = 1; }                 // heap-overrun: out-of-bounds
__global__ void heap_unset(int* out) { *out = *static_cast<int*>(malloc(4)); }  // heap-unset: uninitialized
__global__ void heap_foreign(int* out) { free(out); }                           // heap-foreign: address-space
__global__ void heap_middle(int* out) { free(new char[32] + 16); }              // heap-middle: out-of-bounds
__global__ void heap_left(int* out) { *out = malloc(8) != nullptr; }            // heap-left: leak

__global__ void heap_twice(int* out) {
  void* block = malloc(4);
  free(block);
  free(block);  // heap-twice: use-after-free
}

__global__ void heap_early(int* out) {
  __shared__ int* block;
  if (threadIdx.x == 0) block = new int(5);
  __syncthreads();
  if (threadIdx.x == 0) *out = *block;
  if (threadIdx.x == 1) delete block;  // heap-early: data-race
}

__global__ void __cluster_dims__(2) cluster_gone(int* out) {
  __shared__ int value;
  value = 1;
  cg::this_cluster().sync();
  if (blockIdx.x % 2 == 1) out[blockIdx.x] = *cg::this_cluster().map_shared_rank(&value, 0);  // cluster-gone: use-after-free
}

__global__ void __cluster_dims__(2) cluster_early(int* out) {
  __shared__ int value;
  if (blockIdx.x % 2 == 1) *cg::this_cluster().map_shared_rank(&value, 0) = 1;  // cluster-early: use-after-free
  cg::this_cluster().sync();
}

__global__ void __cluster_dims__(2) cluster_overrun(int* out) {
  __shared__ int values[4];
  cg::this_cluster().sync();
  cg::this_cluster().map_shared_rank(&values[0], blockIdx.x ^ 1)[4] = 1;  // cluster-overrun: out-of-bounds
  cg::this_cluster().sync();
}

__global__ void store(int* cell, int value) { *cell = value; }
__global__ void copy(int* cells) { cells[2] = cells[1]; }

__global__ void child_unawaited(int* out) {
  store<<<1, 1>>>(out, 1);  // child-unawaited: missing-wait
  out[1] = out[0];
}

__global__ void child_before_barrier(int* out) {
  out[threadIdx.x] = 1;
  if (threadIdx.x == 0) copy<<<1, 1>>>(out);  // child-before-barrier: missing-wait
}

__global__ void child_siblings(int* out) { store<<<1, 1>>>(out, blockIdx.x); }  // child-siblings: missing-wait

__global__ void child_private(int* out) {
  int own;
  store<<<1, 1>>>(&own, 1);  // child-private: address-space
}

__global__ void child_refused(int* out) { store<<<0, 1>>>(out, 1); }

int main(int, char** words) {
  struct Launch {
    void (*kernel)(int*);
    int blocks = 1, threads = 1;
  };
  const std::map<std::string, Launch> launches{{"heap-overrun", {heap_overrun}},
                                               {"heap-unset", {heap_unset}},
                                               {"heap-foreign", {heap_foreign}},
                                               {"heap-middle", {heap_middle}},
                                               {"heap-left", {heap_left}},
                                               {"heap-twice", {heap_twice}},
                                               {"heap-early", {heap_early, 1, 2}},
                                               {"cluster-gone", {cluster_gone, 4}},
                                               {"cluster-early", {cluster_early, 4}},
                                               {"cluster-overrun", {cluster_overrun, 2}},
                                               {"child-unawaited", {child_unawaited}},
                                               {"child-before-barrier", {child_before_barrier, 1, 2}},
                                               {"child-siblings", {child_siblings, 2}},
                                               {"child-private", {child_private}},
                                               {"child-refused", {child_refused}}};
  int* out;
  cudaMalloc(&out, 4 * sizeof(int));
  cudaMemset(out, 0, 4 * sizeof(int));
  const Launch& chosen = launches.at(words[1]);
  chosen.kernel<<<chosen.blocks, chosen.threads>>>(out);
  cudaFree(out);
}
