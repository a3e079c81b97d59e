// Lanes of CUB's look-back that have no tile apply the operator, with its branch, to a variable that nothing has set.
// CUB also takes NVTX's ranges if it finds the header, which the program includes first.
// expect: clean
// seeds: 1
#include <nvtx3/nvtx3.hpp>

#include <cstdio>
#include <cub/device/device_scan.cuh>

struct Candidate {
  float weight;
  unsigned edge, from;
};

struct Lighter {
  __device__ Candidate operator()(Candidate a, Candidate b) const { return b.weight < a.weight ? b : a; }
};

int main() {
  constexpr unsigned count = 6000, run = 2500;
  unsigned* keys;
  Candidate *all, *best;
  cudaMallocManaged(&keys, count * sizeof *keys);
  cudaMallocManaged(&all, count * sizeof *all);
  cudaMallocManaged(&best, count * sizeof *best);
  for (unsigned i = 0; i < count; ++i) keys[i] = i / run, all[i] = {i % run == 7 ? 0.F : 1.F + i % 5, i, 0};
  void* work = nullptr;
  size_t bytes = 0;
  for (int turn = 0; turn < 2; ++turn) {
    if (turn == 1) cudaMalloc(&work, bytes);
    cub::DeviceScan::InclusiveScanByKey(work, bytes, keys, all, best, Lighter{}, count);
  }
  cudaDeviceSynchronize();
  std::puts(best[2 * run - 1].edge == run + 7 && best[count - 1].edge == 2 * run + 7 ? "ok" : "wrong");
}
