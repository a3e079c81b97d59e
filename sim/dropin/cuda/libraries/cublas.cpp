// cuBLAS's entry points, in the terms of blas.hpp.
#include "dropin/cuda/libraries/blas.hpp"

namespace simgpu::cudart::blas {
namespace {

using Shape = Term::Shape;

struct Context {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
};

Context& context_of(cublasHandle_t handle) {
  return object_or<Context>(CUBLAS_STATUS_NOT_INITIALIZED, handle, "a cuBLAS handle");
}
cudaStream_t stream_in(cublasHandle_t handle) { return context_of(handle).stream; }

cublasStatus_t call(const std::function<void()>& body, std::source_location caller = std::source_location::current()) {
  return static_cast<cublasStatus_t>(library_call(
      {CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_EXECUTION_FAILED}, body, caller));
}

template <class T>
constexpr cudaDataType type_in(const T* /*cells*/) {
  return type_of<T>;
}
constexpr cudaDataType type_in(const __half* /*cells*/) { return CUDA_R_16F; }
constexpr cudaDataType type_in(const int* /*cells*/) { return CUDA_R_32I; }

bool is_on_device(cublasHandle_t handle) { return context_of(handle).pointers == CUBLAS_POINTER_MODE_DEVICE; }
Factor factor(cublasHandle_t handle, const char* name, const auto* value) {
  return {name, value, type_in(value), is_on_device(handle)};
}

Operand vector(const char* name, const auto* start, int size, int step) {
  return Operand::vector(name, start, type_in(start), size, step);
}
/// Level 1 does nothing for a size that is not positive.
Operand run(const char* name, const auto* start, int size, int step) {
  return vector(name, start, std::max(size, 0), step);
}
Term column(const char* name, const auto* start, int size, int step) {
  require(step != 0, "a vector's step is 0");
  return {vector(name, start, size, step), CUBLAS_OP_T};
}

/// The sizes are those after the operation.
Term matrix(const char* name, const void* start, cudaDataType type, int rows, int columns, int leading,
            cublasOperation_t operation) {
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  if (leading < std::max(rows, 1))
    refuse(cudaErrorInvalidValue, "the leading dimension of `{}` is {}, and it has {} rows", name, leading, rows);
  return {{name, start, type, rows, columns, leading}, operation};
}
Term matrix(const char* name, const auto* start, int rows, int columns, int leading,
            cublasOperation_t operation = CUBLAS_OP_N) {
  return matrix(name, start, type_in(start), rows, columns, leading, operation);
}
Term triangle(const char* name, const auto* start, int size, int leading, cublasFillMode_t fill, Shape shape,
              cublasOperation_t operation = CUBLAS_OP_N) {
  require(fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER, "the fill mode is neither lower nor upper");
  return {matrix(name, start, size, size, leading).operand, operation, shape, fill};
}
Shape mirrored(bool conjugates) { return conjugates ? Shape::hermitian : Shape::symmetric; }
Shape shape_with(cublasDiagType_t diagonal) {
  return diagonal == CUBLAS_DIAG_UNIT ? Shape::unit_triangular : Shape::triangular;
}

void multiply(cublasHandle_t handle, Product product, cublasSideMode_t side = CUBLAS_SIDE_LEFT) {
  if (side == CUBLAS_SIDE_RIGHT) std::swap(product.a, product.b);
  blas::multiply(stream_in(handle), [product](cudaStream_t /*own*/) { return std::vector{product}; });
}

void reduce(cublasHandle_t handle, Reduction reduction, const Operand& x, const Operand& y, auto* result) {
  blas::reduce(stream_in(handle), reduction, x, y, vector("result", result, 1, 1), is_on_device(handle));
}
void reduce_one(cublasHandle_t handle, Reduction reduction, int n, const auto* x, int incx, auto* result) {
  reduce(handle, reduction, run("x", x, incx > 0 ? n : 0, incx), run("y", x, 0, 1), result);
}

// Level 1
template <bool is_greatest>
void extreme(cublasHandle_t handle, int n, const auto* x, int incx, int* result) {
  reduce_one(handle, is_greatest ? Reduction::greatest : Reduction::least, n, x, incx, result);
}
void asum(cublasHandle_t handle, int n, const auto* x, int incx, auto* result) {
  reduce_one(handle, Reduction::absolute_sum, n, x, incx, result);
}
void nrm2(cublasHandle_t handle, int n, const auto* x, int incx, auto* result) {
  reduce_one(handle, Reduction::norm, n, x, incx, result);
}
template <bool conjugates>
void dot(cublasHandle_t handle, int n, const auto* x, int incx, const auto* y, int incy, auto* result) {
  reduce(handle, conjugates ? Reduction::conjugate_dot : Reduction::dot, run("x", x, n, incx), run("y", y, n, incy),
         result);
}
void axpy(cublasHandle_t handle, int n, const auto* alpha, const auto* x, int incx, auto* y, int incy) {
  add(stream_in(handle), factor(handle, "alpha", alpha), {run("x", x, n, incx)}, Factor(1), {run("y", y, n, incy)},
      run("y", y, n, incy));
}
void copy(cublasHandle_t handle, int n, const auto* x, int incx, auto* y, int incy) {
  add(stream_in(handle), Factor(1), {run("x", x, n, incx)}, Factor(0), {}, run("y", y, n, incy));
}
void scal(cublasHandle_t handle, int n, const auto* alpha, auto* x, int incx) {
  const Operand cells = run("x", x, incx > 0 ? n : 0, incx);
  add(stream_in(handle), factor(handle, "alpha", alpha), {cells}, Factor(0), {}, cells);
}
void exchange(cublasHandle_t handle, int n, auto* x, int incx, auto* y, int incy) {
  rotate(stream_in(handle), run("x", x, n, incx), run("y", y, n, incy), {});
}
void rot(cublasHandle_t handle, int n, auto* x, int incx, auto* y, int incy, const auto* c, const auto* s) {
  rotate(stream_in(handle), run("x", x, n, incx), run("y", y, n, incy),
         {{factor(handle, "c", c), factor(handle, "s", s)}});
}

// Level 2
void gemv(cublasHandle_t handle, cublasOperation_t ta, int m, int n, const auto* alpha, const auto* a, int lda,
          const auto* x, int incx, const auto* beta, auto* y, int incy) {
  if (ta != CUBLAS_OP_N) std::swap(m, n);
  // Unlike gemm, it does not scale its result where the matrix is empty.
  multiply(handle, {factor(handle, "alpha", alpha), matrix("A", a, m, n, lda, ta), column("x", x, n, incx),
                    factor(handle, "beta", beta), column("y", y, n == 0 ? 0 : m, incy)});
}
template <bool conjugates>
void ger(cublasHandle_t handle, int m, int n, const auto* alpha, const auto* x, int incx, const auto* y, int incy,
         auto* a, int lda) {
  multiply(handle, {factor(handle, "alpha", alpha),
                    column("x", x, m, incx),
                    {.operand = column("y", y, n, incy).operand, .conjugates = conjugates},
                    Factor(1),
                    matrix("A", a, m, n, lda)});
}
template <bool conjugates>
void symv(cublasHandle_t handle, cublasFillMode_t fill, int n, const auto* alpha, const auto* a, int lda, const auto* x,
          int incx, const auto* beta, auto* y, int incy) {
  multiply(handle, {factor(handle, "alpha", alpha), triangle("A", a, n, lda, fill, mirrored(conjugates)),
                    column("x", x, n, incx), factor(handle, "beta", beta), column("y", y, n, incy)});
}
void syr(cublasHandle_t handle, cublasFillMode_t fill, int n, const auto* alpha, const auto* x, int incx, auto* a,
         int lda) {
  multiply(handle, {factor(handle, "alpha", alpha),
                    column("x", x, n, incx),
                    {vector("x", x, n, incx)},
                    Factor(1),
                    triangle("A", a, n, lda, fill, Shape::symmetric)});
}
template <bool solves>
void triangular_vector(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t ta, cublasDiagType_t diagonal,
                       int n, const auto* a, int lda, auto* x, int incx) {
  const Term left = triangle("A", a, n, lda, fill, shape_with(diagonal), ta);
  const Term right = column("x", x, n, incx);
  solves ? solve(stream_in(handle), true, Factor(1), left, right)
         : multiply(handle, {Factor(1), left, right, Factor(0), right});
}

// Level 3
template <bool conjugates>
void symm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const auto* alpha,
          const auto* a, int lda, const auto* b, int ldb, const auto* beta, auto* c, int ldc) {
  multiply(handle,
           {factor(handle, "alpha", alpha),
            triangle("A", a, side == CUBLAS_SIDE_LEFT ? m : n, lda, fill, mirrored(conjugates)),
            matrix("B", b, m, n, ldb), factor(handle, "beta", beta), matrix("C", c, m, n, ldc)},
           side);
}
template <bool conjugates>
void syrk(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t ta, int n, int k, const auto* alpha,
          const auto* a, int lda, const auto* beta, auto* c, int ldc) {
  const cublasOperation_t turn = conjugates ? CUBLAS_OP_C : CUBLAS_OP_T;
  const bool is_plain = ta == CUBLAS_OP_N;
  multiply(handle, {factor(handle, "alpha", alpha), matrix("A", a, n, k, lda, is_plain ? ta : turn),
                    matrix("A", a, k, n, lda, is_plain ? turn : CUBLAS_OP_N), factor(handle, "beta", beta),
                    triangle("C", c, n, ldc, fill, mirrored(conjugates))});
}
void trmm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t ta,
          cublasDiagType_t diagonal, int m, int n, const auto* alpha, const auto* a, int lda, const auto* b, int ldb,
          auto* c, int ldc) {
  multiply(handle,
           {factor(handle, "alpha", alpha),
            triangle("A", a, side == CUBLAS_SIDE_LEFT ? m : n, lda, fill, shape_with(diagonal), ta),
            matrix("B", b, m, n, ldb), Factor(0), matrix("C", c, m, n, ldc)},
           side);
}
void trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t ta,
          cublasDiagType_t diagonal, int m, int n, const auto* alpha, const auto* a, int lda, auto* b, int ldb) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  solve(stream_in(handle), is_left, factor(handle, "alpha", alpha),
        triangle("A", a, is_left ? m : n, lda, fill, shape_with(diagonal), ta), matrix("B", b, m, n, ldb));
}
void geam(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, const auto* alpha,
          const auto* a, int lda, const auto* beta, const auto* b, int ldb, auto* c, int ldc) {
  add(stream_in(handle), factor(handle, "alpha", alpha), matrix("A", a, m, n, lda, ta), factor(handle, "beta", beta),
      matrix("B", b, m, n, ldb, tb), matrix("C", c, m, n, ldc).operand);
}
void dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n, const auto* a, int lda, const auto* x, int incx,
          auto* c, int ldc) {
  multiply(handle,
           {Factor(1),
            {vector("x", x, side == CUBLAS_SIDE_LEFT ? m : n, incx), CUBLAS_OP_N, Shape::diagonal},
            matrix("A", a, m, n, lda),
            Factor(0),
            matrix("C", c, m, n, ldc)},
           side);
}

/// One of the three operands of a batch of products.
struct Batch {
  const void* start;
  cudaDataType type;
  int leading;
  std::int64_t stride = 0;
};

/// With `is_listed`, each operand is an array of pointers in the device's memory.
void gemms(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k, cudaDataType factors,
           const void* alpha, const Batch& a, const Batch& b, const void* beta, const Batch& c, int count = 1,
           bool is_listed = false) {
  require(count >= 0, "the batch's size is negative");
  const Product first{{"alpha", alpha, factors, is_on_device(handle)},
                      matrix("A", a.start, a.type, m, k, a.leading, ta),
                      matrix("B", b.start, b.type, k, n, b.leading, tb),
                      {"beta", beta, factors, is_on_device(handle)},
                      matrix("C", c.start, c.type, m, n, c.leading, CUBLAS_OP_N)};
  blas::multiply(stream_in(handle), [=](cudaStream_t stream) {
    std::vector products(count, first);
    for (const auto& [term, batch] : {std::pair(&Product::a, a), {&Product::b, b}, {&Product::c, c}}) {
      const auto starts = is_listed ? read_pointers(stream, batch.start, count) : std::vector<const void*>();
      for (int i = 0; i < count; ++i) {
        Operand& operand = (products[i].*term).operand;
        operand.start = is_listed ? starts[i] : operand.advanced(i * batch.stride).start;
      }
    }
    return products;
  });
}
void gemm_strided(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,
                  const auto* alpha, const auto* a, int lda, std::int64_t stride_a, const auto* b, int ldb,
                  std::int64_t stride_b, const auto* beta, auto* c, int ldc, std::int64_t stride_c, int count) {
  const cudaDataType type = type_in(a);
  gemms(handle, ta, tb, m, n, k, type, alpha, {a, type, lda, stride_a}, {b, type, ldb, stride_b}, beta,
        {c, type, ldc, stride_c}, count);
}
void gemm(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k, const auto* alpha,
          const auto* a, int lda, const auto* b, int ldb, const auto* beta, auto* c, int ldc) {
  gemm_strided(handle, ta, tb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}
template <class T>
void getrf(cublasHandle_t handle, int n, T* const* a, int lda, int* pivots, int* info, int count) {
  require(count >= 0, "the batch's size is negative");
  factorize(stream_in(handle), matrix("A", static_cast<const T*>(nullptr), n, n, lda).operand,
            static_cast<const void*>(a), {"pivots", pivots, CUDA_R_32I, n, count, n}, vector("info", info, count, 1));
}
void gemm_listed(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,
                 const auto* alpha, const auto* a, int lda, const auto* b, int ldb, const auto* beta, const auto* c,
                 int ldc, int count) {
  const cudaDataType type = type_in(alpha);
  gemms(handle, ta, tb, m, n, k, type, alpha, {static_cast<const void*>(a), type, lda},
        {static_cast<const void*>(b), type, ldb}, beta, {static_cast<const void*>(c), type, ldc}, count, true);
}

cudaDataType factor_type(cublasComputeType_t arithmetic, cudaDataType result) {
  if (result == CUDA_C_32F || result == CUDA_C_64F) return result;
  switch (arithmetic) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    default: return CUDA_R_32F;
  }
}

void transfer(int rows, int columns, std::size_t size, const void* source, int source_leading, void* target,
              int target_leading, cudaMemcpyKind kind, std::optional<cudaStream_t> stream) {
  require(rows >= 0 && columns >= 0 && std::min(source_leading, target_leading) >= rows,
          "a size is negative, or a leading dimension is too small");
  pass_on(cudaMemcpy2DAsync(target, target_leading * size, source, source_leading * size, rows * size, columns, kind,
                            stream.value_or(nullptr)));
  if (!stream) await_stream(nullptr);
}

std::pair<const char*, const char*> words_of(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS: return {"CUBLAS_STATUS_SUCCESS", "success"};
    case CUBLAS_STATUS_NOT_INITIALIZED: return {"CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"};
    case CUBLAS_STATUS_ALLOC_FAILED: return {"CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"};
    case CUBLAS_STATUS_INVALID_VALUE:
      return {"CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function"};
    case CUBLAS_STATUS_EXECUTION_FAILED:
      return {"CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"};
    case CUBLAS_STATUS_NOT_SUPPORTED:
      return {"CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"};
    default: return {"<unknown>", "<unknown>"};
  }
}

}  // namespace
}  // namespace simgpu::cudart::blas

using namespace simgpu::cudart;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMGPU_ROUTINE(name, suffix, function, parameters, arguments) \
  cublasStatus_t name parameters {                                    \
    return blas::call([&] { blas::function arguments; });             \
  }
// NOLINTEND(bugprone-macro-parentheses)
__SIMGPU_BLAS_ROUTINES(SIMGPU_ROUTINE)
#undef SIMGPU_ROUTINE

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,
                            const void* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                            cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t arithmetic, cublasGemmAlgo_t /*algorithm*/) {
  return blas::call([&] {
    blas::gemms(handle, ta, tb, m, n, k, blas::factor_type(arithmetic, c_type), alpha, {a, a_type, lda},
                {b, b_type, ldb}, beta, {c, c_type, ldc});
  });
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m,
                                          int n, int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                                          long long stride_a, const void* b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
                                          long long stride_c, int count, cublasComputeType_t arithmetic,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return blas::call([&] {
    blas::gemms(handle, ta, tb, m, n, k, blas::factor_type(arithmetic, c_type), alpha, {a, a_type, lda, stride_a},
                {b, b_type, ldb, stride_b}, beta, {c, c_type, ldc, stride_c}, count);
  });
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n,
                                   int k, const void* alpha, const void* const* a, cudaDataType a_type, int lda,
                                   const void* const* b, cudaDataType b_type, int ldb, const void* beta, void* const* c,
                                   cudaDataType c_type, int ldc, int count, cublasComputeType_t arithmetic,
                                   cublasGemmAlgo_t /*algorithm*/) {
  return blas::call([&] {
    blas::gemms(handle, ta, tb, m, n, k, blas::factor_type(arithmetic, c_type), alpha,
                {static_cast<const void*>(a), a_type, lda}, {static_cast<const void*>(b), b_type, ldb}, beta,
                {static_cast<const void*>(c), c_type, ldc}, count, true);
  });
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,
                             const float* alpha, const void* a, cudaDataType a_type, int lda, const void* b,
                             cudaDataType b_type, int ldb, const float* beta, void* c, cudaDataType c_type, int ldc) {
  return blas::call([&] {
    blas::gemms(handle, ta, tb, m, n, k, CUDA_R_32F, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc});
  });
}

cublasStatus_t cublasSetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return blas::call([&] { blas::transfer(1, n, size, x, incx, y, incy, cudaMemcpyHostToDevice, {}); });
}

cublasStatus_t cublasSetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) {
  return blas::call([&] { blas::transfer(1, n, size, x, incx, y, incy, cudaMemcpyHostToDevice, stream); });
}

cublasStatus_t cublasGetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return blas::call([&] { blas::transfer(1, n, size, x, incx, y, incy, cudaMemcpyDeviceToHost, {}); });
}

cublasStatus_t cublasGetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) {
  return blas::call([&] { blas::transfer(1, n, size, x, incx, y, incy, cudaMemcpyDeviceToHost, stream); });
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {
  return blas::call([&] { blas::transfer(rows, columns, size, a, lda, b, ldb, cudaMemcpyHostToDevice, {}); });
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb,
                                    cudaStream_t stream) {
  return blas::call([&] { blas::transfer(rows, columns, size, a, lda, b, ldb, cudaMemcpyHostToDevice, stream); });
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {
  return blas::call([&] { blas::transfer(rows, columns, size, a, lda, b, ldb, cudaMemcpyDeviceToHost, {}); });
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb,
                                    cudaStream_t stream) {
  return blas::call([&] { blas::transfer(rows, columns, size, a, lda, b, ldb, cudaMemcpyDeviceToHost, stream); });
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return blas::call(
      [&] { out(handle) = std::bit_cast<cublasHandle_t>(lasting<HandleTable<blas::Context>>().add({})); });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return blas::call([&] {
    destroy_or<blas::Context>(CUBLAS_STATUS_NOT_INITIALIZED, handle, "a cuBLAS handle");
    await_device();
  });
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  return blas::call([&] { out(version) = CUBLAS_VERSION; });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return blas::call([&] { blas::context_of(handle).stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return blas::call([&] { out(stream) = blas::context_of(handle).stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return blas::call([&] { blas::context_of(handle).pointers = mode; });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return blas::call([&] { out(mode) = blas::context_of(handle).pointers; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return blas::call([&] { blas::context_of(handle).math = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return blas::call([&] { out(mode) = blas::context_of(handle).math; });
}

// The host's own memory serves as the workspace.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*room*/, size_t /*size*/) {
  return blas::call([&] { blas::context_of(handle); });
}

const char* cublasGetStatusName(cublasStatus_t status) { return blas::words_of(status).first; }

const char* cublasGetStatusString(cublasStatus_t status) { return blas::words_of(status).second; }
