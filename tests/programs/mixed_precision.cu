// A quantised layer: the host converts to half and bfloat16, and the kernel computes in pairs.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <vector>

#include "check.h"

constexpr int rows = 8, columns = 256;

__global__ void layer(const __half2* weights, const __half2* input, __nv_bfloat16* output) {
  __half2 pair = __float2half2_rn(0);
  for (int i = threadIdx.x; i < columns / 2; i += 32)
    pair = __hfma2(weights[blockIdx.x * columns / 2 + i], input[i], pair);
  float sum = __low2float(pair) + __high2float(pair);
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x == 0) output[blockIdx.x] = __float2bfloat16(sum * normcdff(sum));
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* memory;
  CHECK(cudaMalloc(&memory, values.size() * sizeof(T)));
  CHECK(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return memory;
}

int main() {
  std::vector<__half> weights, input;
  for (int i = 0; i < rows * columns; ++i)
    weights.push_back(__float2half(0.1f * normcdfinvf(0.01f + 0.98f * noise(i))));
  for (int i = 0; i < columns; ++i) input.push_back(__float2half(cospif(i / 64.f)));
  std::vector<__nv_bfloat16> output(rows, __float2bfloat16(0));
  __half *d_weights = upload(weights), *d_input = upload(input);
  __nv_bfloat16* d_output = upload(output);
  layer<<<rows, 32>>>((const __half2*)d_weights, (const __half2*)d_input, d_output);
  CHECK(cudaMemcpy(output.data(), d_output, rows * sizeof output[0], cudaMemcpyDeviceToHost));
  for (int row = 0; row < rows; ++row) {
    double sum = 0;
    for (int i = 0; i < columns; ++i) sum += __half2float(weights[row * columns + i]) * __half2float(input[i]);
    show("output", __bfloat162float(output[row]), sum * normcdf(sum), 1e-2);
  }
  for (void* memory : {(void*)d_weights, (void*)d_input, (void*)d_output}) CHECK(cudaFree(memory));
}
