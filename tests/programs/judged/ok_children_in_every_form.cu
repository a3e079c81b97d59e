// Kernels launch templates, themselves and copies, from macros and device functions, in streams that events join.
// expect: clean
// build: -rdc=true -arch=sm_90
// seeds: 2
#include <cstdio>

struct Span {
  int *cells, count;
};

namespace steps {
template <class T>
__global__ void add(T* cells, T amount) {
  cells[threadIdx.x] += amount;
}
}  // namespace steps

__global__ void number(Span span, int first) {
  if (span.count == 1) {
    *span.cells = first;
    return;
  }
  const int half = span.count / 2;
  number<<<1, 1, 0, cudaStreamFireAndForget>>>({span.cells + threadIdx.x * half, half}, first + threadIdx.x * half);
  if (blockDim.x == 1) number<<<1, 1>>>({span.cells + half, half}, first + half);
}

#define ADD(cells, amount, stream) steps::add<<<1, 16, 0, stream>>>(cells, amount)

__device__ void finish(int* cells) { steps::add<int><<<1, 32, 0, cudaStreamTailLaunch>>>(cells, 1000); }

__global__ void plan(int* cells, int* refusal) {
  cudaStream_t first, second;
  cudaEvent_t numbered;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&numbered, cudaEventDisableTiming);
  finish(cells);
  number<<<1, 2, 0, first>>>({cells, 16}, 0);
  cudaEventRecord(numbered, first);
  cudaStreamWaitEvent(second, numbered, 0);
  cudaMemcpyAsync(cells + 16, cells, 16 * sizeof(int), cudaMemcpyDeviceToDevice, second);
  ADD(cells + 16, 100, second);
  number<<<1, 4096>>>({}, 0);
  *refusal = cudaGetLastError();
}

int main() {
  int* cells;
  cudaMallocManaged(&cells, 33 * sizeof(int));
  plan<<<1, 1>>>(cells, cells + 32);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  if (cells[32] != cudaErrorInvalidConfiguration) return std::printf("%d\n", cells[32]), 2;
  for (int i = 0; i < 32; ++i) {
    if (cells[i] != 1000 + i % 16 + i / 16 * 100) return 3;
  }
  std::puts("ok");
}
