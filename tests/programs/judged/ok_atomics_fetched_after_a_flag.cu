// Atomics are read after a wait for a flag, behind a fence or where a stale value does no harm.
// expect: clean
#include <cstdio>

struct Words {
  int sum, best, lock, counter;
  unsigned tickets, arrived, generation;
};

__device__ int fetch(int* word) { return atomicAdd(word, 0); }

__global__ void sum_behind_fence(Words* words, int* out) {
  __shared__ bool is_last;
  atomicAdd(&words->sum, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(&words->tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x == 1) *out = atomicExch(&words->sum, 0);
}

__global__ void count_under_lock(Words* words, int* out) {
  while (atomicCAS(&words->lock, 0, 1) != 0) {}
  __threadfence();
  *out = fetch(&words->counter) + 1;
  atomicExch(&words->counter, *out);
  __threadfence();
  atomicExch(&words->lock, 0);
}

// The reads only spare an update, or are repeated.
__global__ void raise_best(Words* words, int* out) {
  const int own = blockIdx.x + 1;
  atomicMax(&words->best, own / 2);
  atomicAdd(&words->tickets, 1);
  int seen = 0;
  while (atomicAdd(&words->tickets, 0) != gridDim.x) seen = max(seen, fetch(&words->best));
  if (fetch(&words->best) < own) atomicMax(&words->best, max(own, seen));
  if (own != 1) return;
  while (fetch(&words->best) != gridDim.x) {}
  *out = gridDim.x;
}

// Each block has already seen the generation that it fetches.
__global__ void meet_three_times(Words* words, int* out) {
  for (int round = 0; round < 3; ++round) {
    const unsigned generation = atomicAdd(&words->generation, 0);
    __threadfence();
    if (atomicInc(&words->arrived, gridDim.x - 1) == gridDim.x - 1) atomicExch(&words->generation, generation + 1);
    while (atomicAdd(&words->generation, 0) == generation) {}
  }
  if (blockIdx.x == 0) *out = 3;
}

int run(void (*kernel)(Words*, int*), int threads) {
  Words* words;
  int* out;
  cudaMallocManaged(&words, sizeof *words);
  cudaMallocManaged(&out, sizeof *out);
  *words = {};
  kernel<<<6, threads>>>(words, out);
  return cudaDeviceSynchronize() == cudaSuccess ? *out : -1;
}

int main() {
  const bool is_right = run(sum_behind_fence, 32) == 6 * 32 && run(count_under_lock, 1) == 6 &&
                        run(raise_best, 1) == 6 && run(meet_three_times, 1) == 3;
  puts(is_right ? "ok" : "wrong");
}
