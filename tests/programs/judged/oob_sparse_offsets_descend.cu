// The row offsets of a CSR matrix hold each row's count, and not their running sum.
// expect: out-of-bounds
// build: -lcusparse
// seeds: 1
#include <cusparse.h>

#include <algorithm>

int main() {
  const int pattern[] = {0, 2, 1, 0, 1, 1};
  const float one = 1, zero = 0;
  int* indices;
  float* values;
  cudaMallocManaged(&indices, sizeof pattern);
  cudaMallocManaged(&values, 7 * sizeof(float));
  std::copy_n(pattern, 6, indices);
  std::fill_n(values, 7, 1.F);
  cusparseHandle_t h;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  cusparseCreate(&h);
  cusparseCreateCsr(&a, 2, 2, 3, indices, indices + 3, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, 2, values + 3, CUDA_R_32F);
  cusparseCreateDnVec(&y, 2, values + 5, CUDA_R_32F);
  const auto N = CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseSpMV(h, N, &one, a, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr);  // <-
  cudaDeviceSynchronize();
  cudaFree(indices);
  cudaFree(values);
}
