// cuSPARSE's descriptors and products.
#include "dropin/cuda/libraries/sparse.hpp"

namespace simgpu::cudart::sparse {
namespace {

/// The rows and columns after `turns`.
std::pair<std::int64_t, std::int64_t> sizes_of(const Dense& dense, bool turns) {
  const Operand& cells = dense.cells;
  return turns != dense.is_transposed ? std::pair(cells.columns, cells.rows) : std::pair(cells.rows, cells.columns);
}

void multiply(cusparseHandle_t handle, cusparseOperation_t ta, cusparseOperation_t tb, const void* alpha,
              const void* a_handle, const void* b_handle, const void* beta, const void* c_handle,
              cudaDataType arithmetic) {
  const bool on_device = context_of(handle).pointers == CUSPARSE_POINTER_MODE_DEVICE;
  const Sparse a = sparse_of(a_handle);
  Dense b = dense_of(b_handle);
  Dense c = dense_of(c_handle);
  b.cells.name = "the dense factor";
  c.cells.name = "the result";
  const bool turns_a = ta != CUSPARSE_OPERATION_NON_TRANSPOSE;
  const bool turns_b = tb != CUSPARSE_OPERATION_NON_TRANSPOSE;
  const std::int64_t width = sizes_of(b, turns_b).second;
  const std::int64_t height = turns_a ? a.columns : a.rows;
  require(
      sizes_of(b, turns_b).first == (turns_a ? a.rows : a.columns) && sizes_of(c, false) == std::pair(height, width),
      "the sizes do not agree");
  compute(context_of(handle).stream,
          [=, first = Factor("alpha", alpha, arithmetic, on_device),
           second = Factor("beta", beta, arithmetic, on_device)]() -> Work {
            return
                [=, left = LocatedSparse(a), right = input(b.cells), target = output(c.cells)](ComputeMemory& memory) {
                  with_arithmetic(arithmetic, [&]<class T>(T zero) {
                    // Both dense matrices are held transposed, so that a value of A works on whole columns.
                    const auto turned = [](bool turns, const Matrix<T>& values) {
                      return turns ? Matrix<T>(values.transpose()) : values;
                    };
                    Matrix<T> factor = turned(turns_b == b.is_transposed, right.read<T>(memory));
                    if (tb == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) factor = factor.conjugate();
                    Matrix<T> result = Matrix<T>::Zero(width, height);
                    left.for_each<T>(memory, [&](std::int64_t row, std::int64_t column, T value) {
                      if (ta == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) value = Eigen::numext::conj(value);
                      result.col(turns_a ? column : row) += value * factor.col(turns_a ? row : column);
                    });
                    result = turned(!c.is_transposed, first.read<T>(memory) * result);
                    if (const T kept = second.read<T>(memory); kept != zero) result += kept * target.read<T>(memory);
                    target.write<T>(memory, std::move(result));
                  });
                };
          });
}

}  // namespace
}  // namespace simgpu::cudart::sparse

using namespace simgpu::cudart;

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return sparse::call([&] { out(handle) = sparse::add<cusparseHandle_t>(sparse::Context{}); });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::Context>>(), handle, "a cuSPARSE handle"); });
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return sparse::call([&] { sparse::context_of(handle).stream = stream; });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return sparse::call([&] { sparse::context_of(handle).pointers = mode; });
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                   void* starts, void* indices, void* values, cusparseIndexType_t start_type,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return sparse::call([&] {
    out(matrix) = sparse::add<cusparseSpMatDescr_t>(sparse::Sparse{
        sparse::Format::csr, rows, columns, count, {starts, start_type}, {indices, index_type}, values, type, base});
  });
}

cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                   void* starts, void* indices, void* values, cusparseIndexType_t start_type,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return sparse::call([&] {
    out(matrix) = sparse::add<cusparseSpMatDescr_t>(sparse::Sparse{
        sparse::Format::csc, rows, columns, count, {starts, start_type}, {indices, index_type}, values, type, base});
  });
}

cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t count,
                                   void* starts, void* indices, void* values, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
  return sparse::call([&] {
    out(matrix) = sparse::add<cusparseSpMatDescr_t>(sparse::Sparse{
        sparse::Format::coo, rows, columns, count, {starts, index_type}, {indices, index_type}, values, type, base});
  });
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::Sparse>>(), matrix, "a sparse matrix"); });
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, int64_t size, void* values, cudaDataType type) {
  return sparse::call([&] {
    out(vector) = sparse::add<cusparseDnVecDescr_t>(sparse::Dense{Operand::vector("", values, type, size), true});
  });
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values) {
  return sparse::call([&] { sparse::dense_of(vector).cells.start = values; });
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::Dense>>(), vector, "a dense operand"); });
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t leading,
                                     void* values, cudaDataType type, cusparseOrder_t order) {
  return sparse::call([&] {
    const bool by_rows = order == CUSPARSE_ORDER_ROW;
    if (by_rows) std::swap(rows, columns);
    require(leading >= rows, "the leading dimension is too small");
    out(matrix) = sparse::add<cusparseDnMatDescr_t>(sparse::Dense{{"", values, type, rows, columns, leading}, by_rows});
  });
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values) {
  return sparse::call([&] { sparse::dense_of(matrix).cells.start = values; });
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::Dense>>(), matrix, "a dense operand"); });
}

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t /*handle*/, cusparseOperation_t /*ta*/, const void* /*alpha*/,
                                         cusparseConstSpMatDescr_t /*a*/, cusparseConstDnVecDescr_t /*x*/,
                                         const void* /*beta*/, cusparseDnVecDescr_t /*y*/, cudaDataType /*arithmetic*/,
                                         cusparseSpMVAlg_t /*algorithm*/, size_t* size) {
  return sparse::call([&] { out(size) = 0; });
}

cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t ta, const void* alpha,
                              cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                              cusparseDnVecDescr_t y, cudaDataType arithmetic, cusparseSpMVAlg_t /*algorithm*/,
                              void* /*room*/) {
  return sparse::call(
      [&] { sparse::multiply(handle, ta, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, arithmetic); });
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t /*handle*/, cusparseOperation_t /*ta*/,
                                         cusparseOperation_t /*tb*/, const void* /*alpha*/,
                                         cusparseConstSpMatDescr_t /*a*/, cusparseConstDnMatDescr_t /*b*/,
                                         const void* /*beta*/, cusparseDnMatDescr_t /*c*/, cudaDataType /*arithmetic*/,
                                         cusparseSpMMAlg_t /*algorithm*/, size_t* size) {
  return sparse::call([&] { out(size) = 0; });
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t ta, cusparseOperation_t tb,
                              const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                              const void* beta, cusparseDnMatDescr_t c, cudaDataType arithmetic,
                              cusparseSpMMAlg_t /*algorithm*/, void* /*room*/) {
  return sparse::call([&] { sparse::multiply(handle, ta, tb, alpha, a, b, beta, c, arithmetic); });
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* kind) {
  return sparse::call([&] { out(kind) = sparse::add<cusparseMatDescr_t>(sparse::Kind{}); });
}

cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t kind, cusparseMatrixType_t type) {
  return sparse::call([&] { sparse::kind_of(kind).type = type; });
}

cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t kind, cusparseIndexBase_t base) {
  return sparse::call([&] { sparse::kind_of(kind).base = base; });
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t kind) {
  return sparse::call([&] { destroy(lasting<HandleTable<sparse::Kind>>(), kind, "a descriptor"); });
}

const char* cusparseGetErrorName(cusparseStatus_t status) {
  switch (status) {
    case CUSPARSE_STATUS_SUCCESS: return "CUSPARSE_STATUS_SUCCESS";
    case CUSPARSE_STATUS_ALLOC_FAILED: return "CUSPARSE_STATUS_ALLOC_FAILED";
    case CUSPARSE_STATUS_INVALID_VALUE: return "CUSPARSE_STATUS_INVALID_VALUE";
    case CUSPARSE_STATUS_EXECUTION_FAILED: return "CUSPARSE_STATUS_EXECUTION_FAILED";
    default: return "unrecognized error code";
  }
}

const char* cusparseGetErrorString(cusparseStatus_t status) { return cusparseGetErrorName(status); }
