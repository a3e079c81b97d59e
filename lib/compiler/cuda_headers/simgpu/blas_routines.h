// cuBLAS's routines that come in several types. X takes a name, its symbol's suffix, the function behind it, its
// parameters and its arguments. T is the type of the elements, and R that of their real parts.
#pragma once

// clang-format off
#define __SIMGPU_BLAS(X, T, R, P, p, Q, U) \
  X(cublas##I##p##amax, _v2, extreme<true>, (cublasHandle_t handle, int n, const T* x, int incx, int* result), \
    (handle, n, x, incx, result)) \
  X(cublas##I##p##amin, _v2, extreme<false>, (cublasHandle_t handle, int n, const T* x, int incx, int* result), \
    (handle, n, x, incx, result)) \
  X(cublas##Q##asum, _v2, asum, (cublasHandle_t handle, int n, const T* x, int incx, R* result), (handle, n, x, \
    incx, result)) \
  X(cublas##Q##nrm2, _v2, nrm2, (cublasHandle_t handle, int n, const T* x, int incx, R* result), (handle, n, x, \
    incx, result)) \
  X(cublas##P##axpy, _v2, axpy, (cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int \
    incy), (handle, n, alpha, x, incx, y, incy)) \
  X(cublas##P##copy, _v2, copy, (cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy), (handle, n, \
    x, incx, y, incy)) \
  X(cublas##P##swap, _v2, exchange, (cublasHandle_t handle, int n, T* x, int incx, T* y, int incy), (handle, n, x, \
    incx, y, incy)) \
  X(cublas##P##scal, _v2, scal, (cublasHandle_t handle, int n, const T* alpha, T* x, int incx), (handle, n, alpha, \
    x, incx)) \
  X(cublas##P##rot, _v2, rot, (cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const R* c, const T* \
    s), (handle, n, x, incx, y, incy, c, s)) \
  X(cublas##P##dot##U, _v2, dot<false>, (cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, \
    T* result), (handle, n, x, incx, y, incy, result)) \
  X(cublas##P##gemv, _v2, gemv, (cublasHandle_t handle, cublasOperation_t ta, int m, int n, const T* alpha, const \
    T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy), (handle, ta, m, n, alpha, a, lda, x, \
    incx, beta, y, incy)) \
  X(cublas##P##ger##U, _v2, ger<false>, (cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int \
    incx, const T* y, int incy, T* a, int lda), (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
  X(cublas##P##symv, _v2, symv<false>, (cublasHandle_t handle, cublasFillMode_t fill, int n, const T* alpha, const \
    T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy), (handle, fill, n, alpha, a, lda, x, incx, \
    beta, y, incy)) \
  X(cublas##P##syr, _v2, syr, (cublasHandle_t handle, cublasFillMode_t fill, int n, const T* alpha, const T* x, \
    int incx, T* a, int lda), (handle, fill, n, alpha, x, incx, a, lda)) \
  X(cublas##P##trmv, _v2, triangular_vector<false>, (cublasHandle_t handle, cublasFillMode_t fill, \
    cublasOperation_t ta, cublasDiagType_t diagonal, int n, const T* a, int lda, T* x, int incx), (handle, fill, \
    ta, diagonal, n, a, lda, x, incx)) \
  X(cublas##P##trsv, _v2, triangular_vector<true>, (cublasHandle_t handle, cublasFillMode_t fill, \
    cublasOperation_t ta, cublasDiagType_t diagonal, int n, const T* a, int lda, T* x, int incx), (handle, fill, \
    ta, diagonal, n, a, lda, x, incx)) \
  X(cublas##P##symm, _v2, symm<false>, (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, int \
    m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc), (handle, \
    side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) \
  X(cublas##P##syrk, _v2, syrk<false>, (cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t ta, int n, \
    int k, const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc), (handle, fill, ta, n, k, alpha, a, \
    lda, beta, c, ldc)) \
  X(cublas##P##trmm, _v2, trmm, (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, \
    cublasOperation_t ta, cublasDiagType_t diagonal, int m, int n, const T* alpha, const T* a, int lda, const T* \
    b, int ldb, T* c, int ldc), (handle, side, fill, ta, diagonal, m, n, alpha, a, lda, b, ldb, c, ldc)) \
  X(cublas##P##trsm, _v2, trsm, (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, \
    cublasOperation_t ta, cublasDiagType_t diagonal, int m, int n, const T* alpha, const T* a, int lda, T* b, int \
    ldb), (handle, side, fill, ta, diagonal, m, n, alpha, a, lda, b, ldb)) \
  X(cublas##P##geam, , geam, (cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, \
    const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc), (handle, ta, tb, m, \
    n, alpha, a, lda, beta, b, ldb, c, ldc)) \
  X(cublas##P##dgmm, , dgmm, (cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T* a, int lda, \
    const T* x, int incx, T* c, int ldc), (handle, side, m, n, a, lda, x, incx, c, ldc))

#define __SIMGPU_COMPLEX_BLAS(X, T, R, P, r) \
  X(cublas##P##dotc, _v2, dot<true>, (cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* \
    result), (handle, n, x, incx, y, incy, result)) \
  X(cublas##P##gerc, _v2, ger<true>, (cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, \
    const T* y, int incy, T* a, int lda), (handle, m, n, alpha, x, incx, y, incy, a, lda)) \
  X(cublas##P##r##scal, _v2, scal, (cublasHandle_t handle, int n, const R* alpha, T* x, int incx), (handle, n, \
    alpha, x, incx)) \
  X(cublas##P##hemv, _v2, symv<true>, (cublasHandle_t handle, cublasFillMode_t fill, int n, const T* alpha, const \
    T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy), (handle, fill, n, alpha, a, lda, x, incx, \
    beta, y, incy)) \
  X(cublas##P##hemm, _v2, symm<true>, (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, int m, \
    int n, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc), (handle, side, \
    fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc)) \
  X(cublas##P##herk, _v2, syrk<true>, (cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t ta, int n, \
    int k, const R* alpha, const T* a, int lda, const R* beta, T* c, int ldc), (handle, fill, ta, n, k, alpha, a, \
    lda, beta, c, ldc))

#define __SIMGPU_GEMMS(X, T, P, S) \
  X(cublas##P##gemm, S, gemm, (cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, \
    int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc), (handle, ta, \
    tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)) \
  X(cublas##P##gemmBatched, , gemm_listed, (cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int \
    m, int n, int k, const T* alpha, const T* const* a, int lda, const T* const* b, int ldb, const T* beta, T* \
    const* c, int ldc, int count), (handle, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count)) \
  X(cublas##P##gemmStridedBatched, , gemm_strided, (cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t \
    tb, int m, int n, int k, const T* alpha, const T* a, int lda, long long stride_a, const T* b, int ldb, long \
    long stride_b, const T* beta, T* c, int ldc, long long stride_c, int count), (handle, ta, tb, m, n, k, alpha, \
    a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count))

#define __SIMGPU_LU(X, T, P) \
  X(cublas##P##getrfBatched, , getrf, (cublasHandle_t handle, int n, T* const* a, int lda, int* pivots, int* info, \
    int count), (handle, n, a, lda, pivots, info, count))

#define __SIMGPU_BLAS_ROUTINES(X) \
  __SIMGPU_LU(X, float, S) __SIMGPU_LU(X, double, D) __SIMGPU_LU(X, cuComplex, C) __SIMGPU_LU(X, cuDoubleComplex, Z) \
  __SIMGPU_BLAS(X, float, float, S, s, S, ) \
  __SIMGPU_BLAS(X, double, double, D, d, D, ) \
  __SIMGPU_BLAS(X, cuComplex, float, C, c, Sc, u) \
  __SIMGPU_BLAS(X, cuDoubleComplex, double, Z, z, Dz, u) \
  __SIMGPU_COMPLEX_BLAS(X, cuComplex, float, C, s) \
  __SIMGPU_COMPLEX_BLAS(X, cuDoubleComplex, double, Z, d) \
  __SIMGPU_GEMMS(X, float, S, _v2) \
  __SIMGPU_GEMMS(X, double, D, _v2) \
  __SIMGPU_GEMMS(X, cuComplex, C, _v2) \
  __SIMGPU_GEMMS(X, cuDoubleComplex, Z, _v2) \
  __SIMGPU_GEMMS(X, struct __half, H, )
// clang-format on
