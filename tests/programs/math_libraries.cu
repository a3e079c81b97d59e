// cuBLAS, cuFFT and cuSPARSE. Each line is a weighted sum of one call's whole output.
#include <cublas_v2.h>
#include <cufftXt.h>
#include <cusparse.h>

#include "check.h"

constexpr int size = 1024;
float *a, *b, *c;

// Refills the three arrays, makes the call, and tells of `c`.
#define SHOW(...)                                                                                   \
  do {                                                                                              \
    for (int i = 0; i < size; ++i) a[i] = i * i % 13 / 16.F + 2 * (i % 9 < 1), b[i] = i % 7 - 2.F, c[i] = i % 5 + 1.F; \
    const int status = (__VA_ARGS__);                                                               \
    CHECK(cudaDeviceSynchronize());                                                                 \
    double sum = 0;                                                                                 \
    for (int i = 0; i < size; ++i) sum += (c[i] - (i % 5 + 1)) * (1 + i % 17) / 9.;                 \
    printf("%d, %.6g\n", status, sum);                                         \
  } while (false)

cuComplex* z(float* cells) { return reinterpret_cast<cuComplex*>(cells); }

void blas() {
  cublasHandle_t h;
  cublasCreate(&h);
  const float x = 1.5F, y = -0.5F;
  const cuComplex u{1, 2}, v{0.5F, -1};
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
  const auto low = CUBLAS_FILL_MODE_LOWER, up = CUBLAS_FILL_MODE_UPPER;
  const auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
  const auto unit = CUBLAS_DIAG_UNIT, own = CUBLAS_DIAG_NON_UNIT;
  int place = 0;
  SHOW(cublasSaxpy(h, 20, &x, a, -2, c, 3));
  SHOW(cublasCsscal(h, 20, &x, z(c), 2));
  SHOW(cublasScopy(h, 20, a, 3, c, 1));
  SHOW(cublasSswap(h, 20, a, 1, c, 2));
  SHOW(cublasCrot(h, 20, z(a), 1, z(c), 1, &x, &u));
  SHOW(cublasCdotc(h, 30, z(a), 1, z(b), 2, z(c)));
  SHOW(cublasScnrm2(h, 30, z(a), 2, c));
  SHOW(cublasScasum(h, 30, z(b), 1, c));
  SHOW(cublasIsamax(h, 30, a + 1, 2, &place) + 100 * (cudaDeviceSynchronize(), place));
  SHOW(cublasSgemv(h, T, 5, 7, &x, a, 8, b, 2, &y, c, 3));
  SHOW(cublasCgerc(h, 5, 7, &u, z(a), 1, z(b), 2, z(c), 6));
  SHOW(cublasChemv(h, up, 6, &u, z(a), 8, z(b), 1, &v, z(c), 1));
  SHOW(cublasSsyr(h, low, 6, &x, b, 1, c, 7));
  SHOW(cublasStrmv(h, low, T, unit, 6, a, 8, c, 2));
  SHOW(cublasStrsv(h, up, N, own, 6, a, 8, c, 1));
  SHOW(cublasCgemm(h, C, T, 5, 6, 7, &u, z(a), 8, z(b), 9, &v, z(c), 10));
  SHOW(cublasSgemm(h, N, N, 5, 6, 7, &x, a, 4, b, 9, &y, c, 10));
  SHOW(cublasSgemmStridedBatched(h, T, N, 5, 6, 7, &x, a, 8, 0, b, 9, 60, &y, c, 5, 40, 3));
  SHOW(cublasSsymm(h, right, low, 5, 6, &x, a, 8, b, 9, &y, c, 10));
  SHOW(cublasCherk(h, up, C, 5, 6, &x, z(a), 8, &y, z(c), 10));
  SHOW(cublasStrmm(h, left, up, T, own, 5, 6, &x, a, 8, b, 9, c, 10));
  SHOW(cublasCtrsm(h, right, low, C, unit, 5, 4, &u, z(a), 8, z(c), 10));
  SHOW(cublasSgeam(h, T, N, 5, 6, &x, a, 8, &y, b, 9, c, 10));
  SHOW(cublasSdgmm(h, right, 5, 6, a, 8, b, 2, c, 10));
  float** lists;
  CHECK(cudaMallocManaged(&lists, 6 * sizeof(float*)));
  for (int i = 0; i < 6; ++i) lists[i] = (i < 2 ? a : i < 4 ? b : c) + 100 * i;
  SHOW(cublasSgemmBatched(h, N, T, 5, 6, 7, &x, lists, 8, lists + 2, 9, &y, lists + 4, 10, 2));
  CHECK(cudaFree(lists));
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  SHOW(cublasSdot(h, 50, a, 1, b, 1, c) + cublasSscal(h, 9, c, c + 1, 1));
  cublasDestroy(h);
}

void transforms() {
  cufftHandle plans[5];
  int sizes[] = {4, 6}, from[] = {5, 7}, to[] = {4, 9};
  cufftPlan1d(plans, 15, CUFFT_C2C, 3);
  cufftPlan3d(plans + 1, 3, 4, 10, CUFFT_R2C);
  cufftPlan3d(plans + 2, 3, 4, 10, CUFFT_C2R);
  cufftPlanMany(plans + 3, 2, sizes, from, 2, 80, to, 1, 40, CUFFT_C2C, 2);
  SHOW(cufftExecC2C(plans[0], z(a), z(c), CUFFT_INVERSE));
  SHOW(cufftExecR2C(plans[1], c, z(c)));
  SHOW(cufftExecR2C(plans[1], a, z(b)) + cufftExecC2R(plans[2], z(b), c));
  SHOW(cufftExecC2C(plans[3], z(a), z(c), CUFFT_FORWARD));
  long long wide_sizes[] = {sizes[0], sizes[1]}, wide_from[] = {from[0], from[1]}, wide_to[] = {to[0], to[1]};
  size_t work = 0;
  cufftCreate(plans + 4);
  cufftXtMakePlanMany(plans[4], 2, wide_sizes, wide_from, 2, 80, CUDA_C_32F, wide_to, 1, 40, CUDA_C_32F, 2, &work,
                      CUDA_C_32F);
  SHOW(cufftXtExec(plans[4], a, c, CUFFT_FORWARD));
  for (const cufftHandle plan : plans) cufftDestroy(plan);
}

void sparse() {
  const int given[] = {0, 2, 2, 5, 1, 3, 0, 2, 3};
  int* indices;
  void* room;
  CHECK(cudaMalloc(&indices, sizeof given));
  CHECK(cudaMalloc(&room, 1 << 20));
  CHECK(cudaMemcpy(indices, given, sizeof given, cudaMemcpyHostToDevice));
  cusparseHandle_t h;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t in, out;
  cusparseDnMatDescr_t factor, product;
  const float x = 1.5F, y = -0.5F;
  const auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE;
  cusparseCreate(&h);
  cusparseCreateCsr(&matrix, 3, 4, 5, indices, indices + 4, a, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&in, 3, b, CUDA_R_32F);
  cusparseCreateDnVec(&out, 4, c, CUDA_R_32F);
  cusparseCreateDnMat(&factor, 5, 4, 6, b, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  cusparseCreateDnMat(&product, 3, 5, 7, c, CUDA_R_32F, CUSPARSE_ORDER_ROW);
  SHOW(cusparseSpMV(h, T, &x, matrix, in, &y, out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, room));
  SHOW(cusparseSpMM(h, N, T, &x, matrix, factor, &y, product, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, room));

  // Three rows, with the columns 0 and 2, 0 to 2, and 1 and 2.
  const int square[] = {0, 2, 5, 7, 0, 2, 0, 1, 2, 1, 2};
  int* pattern;
  CHECK(cudaMalloc(&pattern, sizeof square));
  CHECK(cudaMemcpy(pattern, square, sizeof square, cudaMemcpyHostToDevice));
  cusparseMatDescr_t kind;
  csrilu02Info_t factors;
  const auto level = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
  cusparseCreateMatDescr(&kind);
  cusparseCreateCsrilu02Info(&factors);
  SHOW(cusparseScsrilu02_analysis(h, 3, 7, kind, c, pattern, pattern + 4, factors, level, room) +
       cusparseScsrilu02(h, 3, 7, kind, c, pattern, pattern + 4, factors, level, room));
  cusparseCreateCsr(&matrix, 3, 3, 7, pattern, pattern + 4, a, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&out, 3, c, CUDA_R_32F);
  for (int form = 0; form < 8; ++form) {
    int is_upper = form & 1, is_unit = form >> 1 & 1;
    const auto turn = form < 4 ? N : T;
    cusparseSpSVDescr_t system;
    size_t bytes;
    cusparseSpSV_createDescr(&system);
    cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &is_upper, sizeof is_upper);
    cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &is_unit, sizeof is_unit);
    cusparseSpSV_bufferSize(h, turn, &x, matrix, in, out, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, system, &bytes);
    SHOW(cusparseSpSV_analysis(h, turn, &x, matrix, in, out, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, system, room) +
         cusparseSpSV_solve(h, turn, &x, matrix, in, out, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, system));
    cusparseSpSV_destroyDescr(system);
  }
  cusparseDestroyCsrilu02Info(factors);
  CHECK(cudaFree(pattern));
  cusparseDestroy(h);
  CHECK(cudaFree(indices));
  CHECK(cudaFree(room));
}

int main() {
  for (float** cells : {&a, &b, &c}) CHECK(cudaMallocManaged(cells, size * sizeof(float)));
  blas();
  transforms();
  sparse();
  for (float* cells : {a, b, c}) CHECK(cudaFree(cells));
}
