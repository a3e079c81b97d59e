#pragma once

#include <cuda_runtime.h>

#include <vector>

constexpr int most_coefficients = 16;

// The lowest power comes first.
cudaError_t set_coefficients(const std::vector<float>& values);
// Replaces each of the device's values with the polynomial there.
cudaError_t evaluate(float* values, int count, cudaStream_t stream = nullptr);
unsigned evaluations_so_far();

#ifdef __CUDACC__
extern __device__ unsigned evaluations;
__device__ float horner(float x);
#endif
