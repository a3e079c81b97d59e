#include "polynomial.h"

static __constant__ float coefficients[most_coefficients];
static __constant__ int terms;
__device__ unsigned evaluations = 0;

__device__ float horner(float x) {
  atomicAdd(&evaluations, 1);
  float sum = 0;
  for (int i = terms - 1; i >= 0; --i) sum = sum * x + coefficients[i];
  return sum;
}

cudaError_t set_coefficients(const std::vector<float>& values) {
  const int count = values.size();
  if (count > most_coefficients) return cudaErrorInvalidValue;
  const cudaError_t error = cudaMemcpyToSymbol(coefficients, values.data(), count * sizeof(float));
  return error != cudaSuccess ? error : cudaMemcpyToSymbol(terms, &count, sizeof count);
}
