// cuBLASXt. On one device it is cuBLAS on copies of the operands, so its handle is one of cuBLAS's.
#include "cublasXt.h"

#include <climits>
#include <memory>

namespace simgpu::cudart::xt {
namespace {

/// A matrix's copy on the device, with no gaps.
template <class T>
class Staged {
 public:
  /// The sizes are those after the operation.
  Staged(const T* cells, std::size_t rows, std::size_t columns, std::size_t leading, cublasOperation_t operation)
      : rows_(operation == CUBLAS_OP_N ? rows : columns),
        columns_(operation == CUBLAS_OP_N ? columns : rows),
        pitch_(leading * sizeof(T)) {
    void* made = nullptr;
    is_ready_ = leading >= rows_ && cudaMalloc(&made, width() * columns_) == cudaSuccess &&
                cudaMemcpy2D(made, width(), cells, pitch_, width(), columns_, cudaMemcpyDefault) == cudaSuccess;
    copy_.reset(made);
  }

  [[nodiscard]] bool is_ready() const { return is_ready_; }
  [[nodiscard]] T* cells() const { return static_cast<T*>(copy_.get()); }
  [[nodiscard]] int leading() const { return rows_ == 0 ? 1 : static_cast<int>(rows_); }

  [[nodiscard]] bool store(T* target) const {
    return cudaMemcpy2D(target, pitch_, cells(), width(), width(), columns_, cudaMemcpyDefault) == cudaSuccess &&
           cudaStreamSynchronize(nullptr) == cudaSuccess;
  }

 private:
  [[nodiscard]] std::size_t width() const { return rows_ * sizeof(T); }

  std::size_t rows_, columns_, pitch_;
  std::unique_ptr<void, cudaError_t (*)(void*)> copy_{nullptr, cudaFree};
  bool is_ready_ = false;
};

template <class T>
cublasStatus_t staged_gemm(const auto& gemm, cublasXtHandle_t handle, cublasOperation_t ta, cublasOperation_t tb,
                           std::size_t m, std::size_t n, std::size_t k, const T* alpha, const T* a, std::size_t lda,
                           const T* b, std::size_t ldb, const T* beta, T* c, std::size_t ldc) {
  if (m > INT_MAX || n > INT_MAX || k > INT_MAX) return CUBLAS_STATUS_NOT_SUPPORTED;
  const Staged left(a, m, k, lda, ta), right(b, k, n, ldb, tb), result(c, m, n, ldc, CUBLAS_OP_N);
  if (!left.is_ready() || !right.is_ready() || !result.is_ready()) return CUBLAS_STATUS_INVALID_VALUE;
  const cublasStatus_t status = gemm(reinterpret_cast<cublasHandle_t>(handle), ta, tb, static_cast<int>(m),
                                     static_cast<int>(n), static_cast<int>(k), alpha, left.cells(), left.leading(),
                                     right.cells(), right.leading(), beta, result.cells(), result.leading());
  return status != CUBLAS_STATUS_SUCCESS || result.store(c) ? status : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t accept_setting(cublasXtHandle_t handle, bool is_valid) {
  cudaStream_t unused = nullptr;
  return is_valid ? cublasGetStream(reinterpret_cast<cublasHandle_t>(handle), &unused) : CUBLAS_STATUS_INVALID_VALUE;
}

}  // namespace
}  // namespace simgpu::cudart::xt

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
  return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int* devices) {
  return simgpu::cudart::xt::accept_setting(handle, count == 1 && devices != nullptr && *devices == 0);
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  return simgpu::cudart::xt::accept_setting(handle, size > 0);
}

#define SIMGPU_XT_PRODUCT(P, T)                                                                                      \
  __SIMGPU_XT_GEMM(P, T) {                                                                                           \
    return simgpu::cudart::xt::staged_gemm(cublas##P##gemm, handle, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, \
                                           ldc);                                                                     \
  }
__SIMGPU_XT_PRODUCTS(SIMGPU_XT_PRODUCT)
#undef SIMGPU_XT_PRODUCT
