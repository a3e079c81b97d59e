// cuBLASXt's matrix products, for one device. Each operand may be in the host's memory, and each call blocks.
#pragma once

#include <cublas_v2.h>

typedef struct cublasXtContext* cublasXtHandle_t;

#define __SIMGPU_XT_PRODUCTS(X) X(S, float) X(D, double) X(C, cuComplex) X(Z, cuDoubleComplex)
#define __SIMGPU_XT_GEMM(P, T)                                                                                         \
  cublasStatus_t cublasXt##P##gemm(cublasXtHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, size_t m,      \
                                   size_t n, size_t k, const T* alpha, const T* a, size_t lda, const T* b, size_t ldb, \
                                   const T* beta, T* c, size_t ldc)
#define __SIMGPU_XT_DECLARE(P, T) __SIMGPU_XT_GEMM(P, T);

__SIMGPU_BEGIN_C
cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int* devices);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
__SIMGPU_XT_PRODUCTS(__SIMGPU_XT_DECLARE)
__SIMGPU_END_C
