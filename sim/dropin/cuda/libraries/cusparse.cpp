// cuSPARSE's products. Every index is checked against its matrix.
#include "cusparse.h"

#include "dropin/cuda/libraries/call.hpp"

namespace simgpu::cudart::sparse {
namespace {

struct Context {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointers = CUSPARSE_POINTER_MODE_HOST;
};

/// The products take none, but programs still make them.
struct Kind {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

enum class Format : std::uint8_t { csr, csc, coo };

struct Indices {
  const void* start;
  cusparseIndexType_t type;
};

struct Sparse {
  Format format;
  std::int64_t rows, columns, count;
  Indices outer, inner;  ///< In COO, `outer` has each value's row.
  const void* values;
  cudaDataType type;
  std::int64_t base;
};

struct Dense {
  Operand cells;
  bool is_transposed;
};

template <class Handle, class T>
Handle add(T object) {
  return std::bit_cast<Handle>(lasting<HandleTable<T>>().add(object));
}

Context& context_of(cusparseHandle_t handle) {
  return object_of(lasting<HandleTable<Context>>(), handle, "a cuSPARSE handle");
}
Dense& dense_of(const void* handle) { return object_of(lasting<HandleTable<Dense>>(), handle, "a dense operand"); }
Kind& kind_of(cusparseMatDescr_t handle) { return object_of(lasting<HandleTable<Kind>>(), handle, "a descriptor"); }

cusparseStatus_t call(const std::function<void()>& body,
                      std::source_location caller = std::source_location::current()) {
  return static_cast<cusparseStatus_t>(library_call(
      {CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_EXECUTION_FAILED}, body, caller));
}

class LocatedIndices {
 public:
  /// Only the size of the operand's type counts.
  LocatedIndices(const char* name, const Indices& indices, std::int64_t count)
      : name_(name),
        is_wide_(indices.type == CUSPARSE_INDEX_64I),
        cells_(input(Operand::vector(name, indices.start, is_wide_ ? CUDA_R_64F : CUDA_R_32I, count))) {}

  /// Counted from 0. Nothing, after a finding, if one is not below `end`.
  std::optional<std::vector<std::int64_t>> read(ComputeMemory& memory, std::int64_t base, std::int64_t end) const {
    std::vector<std::int32_t> narrow(is_wide_ ? 0 : cells_.columns());
    std::vector<std::int64_t> indices(cells_.columns());
    cells_.read_bytes(memory, is_wide_ ? static_cast<void*>(indices.data()) : narrow.data());
    std::ranges::copy(narrow, indices.begin());
    for (std::int64_t& index : indices) {
      if (index < base || index - base >= end) {
        memory.report({.kind = Finding::Kind::out_of_bounds,
                       .message = fmt::format("finds {} in `{}` at index {}, and it must be from {} to {}", index,
                                              name_, &index - indices.data(), base, base + end - 1)});
        return std::nullopt;
      }
      index -= base;
    }
    return indices;
  }

 private:
  const char* name_;
  bool is_wide_;
  Located cells_;
};

class LocatedSparse {
 public:
  explicit LocatedSparse(const Sparse& matrix)
      : matrix_(matrix),
        lines_(matrix.format == Format::csc ? matrix.columns : matrix.rows),
        outer_(matrix.format == Format::coo ? "row indices" : "offsets", matrix.outer,
               matrix.format == Format::coo ? matrix.count : lines_ + 1),
        inner_("indices", matrix.inner, matrix.count),
        values_(input(Operand::vector("values", matrix.values, matrix.type, matrix.count))) {}

  /// Calls `visit(row, column, value)`.
  template <class T, class Visit>
  void for_each(ComputeMemory& memory, const Visit& visit) const {
    const bool is_coo = matrix_.format == Format::coo;
    const bool is_csc = matrix_.format == Format::csc;
    const auto outer = outer_.read(memory, matrix_.base, is_coo ? lines_ : matrix_.count + 1);
    const auto inner = inner_.read(memory, matrix_.base, is_csc ? matrix_.rows : matrix_.columns);
    if (!outer || !inner) return;
    const Matrix<T> values = values_.read<T>(memory);
    for (std::int64_t at = 0; is_coo && at < matrix_.count; ++at) visit((*outer)[at], (*inner)[at], values(at));
    for (std::int64_t line = 0; !is_coo && line < lines_; ++line) {
      for (std::int64_t at = (*outer)[line]; at < (*outer)[line + 1]; ++at)
        visit(is_csc ? (*inner)[at] : line, is_csc ? line : (*inner)[at], values(at));
    }
  }

 private:
  Sparse matrix_;
  std::int64_t lines_;
  LocatedIndices outer_, inner_;
  Located values_;
};

/// The rows and columns after `turns`.
std::pair<std::int64_t, std::int64_t> sizes_of(const Dense& dense, bool turns) {
  const Operand& cells = dense.cells;
  return turns != dense.is_transposed ? std::pair(cells.columns, cells.rows) : std::pair(cells.rows, cells.columns);
}

void multiply(cusparseHandle_t handle, cusparseOperation_t ta, cusparseOperation_t tb, const void* alpha,
              const void* a_handle, const void* b_handle, const void* beta, const void* c_handle,
              cudaDataType arithmetic) {
  const bool on_device = context_of(handle).pointers == CUSPARSE_POINTER_MODE_DEVICE;
  const Sparse a = object_of(lasting<HandleTable<Sparse>>(), a_handle, "a sparse matrix");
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
