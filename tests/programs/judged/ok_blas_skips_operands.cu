// BLAS does not read the factors of a product whose result is empty, and gemv leaves y alone if the matrix is empty.
// expect: clean
// build: -lcublas
// seeds: 1
#include <cublas_v2.h>

#include <cstdio>

float* cells;

bool leaves(cublasStatus_t status, float expected) {
  float seen[4];
  cudaMemcpy(seen, cells, sizeof seen, cudaMemcpyDeviceToHost);
  std::printf("%d: %g %g\n", status, seen[0], seen[3]);
  return status == CUBLAS_STATUS_SUCCESS && seen[0] == expected && seen[3] == expected;
}

int main() {
  const float ones[] = {1, 1, 1, 1}, two = 2;
  const auto N = CUBLAS_OP_N;
  float* unset;
  cudaMalloc(&cells, sizeof ones);
  cudaMalloc(&unset, sizeof ones);
  cudaMemcpy(cells, ones, sizeof ones, cudaMemcpyHostToDevice);
  cublasHandle_t h;
  cublasCreate(&h);
  int wrong = !leaves(cublasSgemv(h, N, 4, 0, &two, unset, 4, unset, 1, &two, cells, 1), 1);
  wrong += !leaves(cublasSgemm(h, N, N, 0, 2, 2, &two, unset, 1, unset, 2, &two, cells, 1), 1);
  cublasDestroy(h);
  cudaFree(unset);
  cudaFree(cells);
  if (wrong == 0) std::puts("ok");
}
