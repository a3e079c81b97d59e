// cuBLASXt multiplies a padded matrix of the host's by a transposed one of the device's.
// expect: clean
// build: -lcublas
// seeds: 1
#include <cublasXt.h>
#include <cuda_runtime.h>

#include <cstdio>

int main() {
  const float a[] = {1, 2, -1, 3, 4, -1}, b[] = {5, 6, 7, 8}, alpha = 2, beta = 10;
  float c[] = {1, 1, -1, 1, 1, -1};
  float* on_device;
  cudaMalloc(&on_device, sizeof b);
  cudaMemcpy(on_device, b, sizeof b, cudaMemcpyHostToDevice);
  cublasXtHandle_t handle;
  int device = 0;
  if (cublasXtCreate(&handle) || cublasXtDeviceSelect(handle, 1, &device) || cublasXtSetBlockDim(handle, 64)) return 1;
  if (cublasXtSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 2, &alpha, a, 3, on_device, 2, &beta, c, 3)) return 2;
  const float expected[] = {62, 86, -1, 70, 98, -1};
  for (int i = 0; i < 6; ++i) {
    if (c[i] != expected[i]) return std::printf("%d is %g\n", i, c[i]);
  }
  cublasXtDestroy(handle);
  cudaFree(on_device);
  std::puts("ok");
}
