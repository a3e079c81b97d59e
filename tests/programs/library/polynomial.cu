#include "polynomial.h"

// horner.cu has its own of this name.
static __constant__ int terms = -1;

namespace {
__global__ void apply(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && terms < 0) values[i] = horner(values[i]);
}
}  // namespace

cudaError_t evaluate(float* values, int count, cudaStream_t stream) {
  if (count != 0) apply<<<(count + 63) / 64, 64, 0, stream>>>(values, count);
  return cudaGetLastError();
}

unsigned evaluations_so_far() {
  unsigned count = 0;
  cudaMemcpyFromSymbol(&count, evaluations, sizeof count);
  return count;
}
