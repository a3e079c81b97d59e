/// What cuSPARSE's functions share. Every index is checked against its matrix.
#pragma once

#include "cusparse.h"

#include "dropin/cuda/libraries/call.hpp"

namespace simgpu::cudart::sparse {

struct Context {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointers = CUSPARSE_POINTER_MODE_HOST;
};

/// What the older functions know of a matrix.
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
  bool is_upper = false, has_unit_diagonal = false;  ///< For a triangular system.
};

struct Dense {
  Operand cells;
  bool is_transposed;
};

template <class Handle, class T>
Handle add(T object) {
  return std::bit_cast<Handle>(lasting<HandleTable<T>>().add(object));
}

inline Context& context_of(cusparseHandle_t handle) {
  return object_of(lasting<HandleTable<Context>>(), handle, "a cuSPARSE handle");
}
inline Sparse& sparse_of(const void* handle) {
  return object_of(lasting<HandleTable<Sparse>>(), handle, "a sparse matrix");
}
inline Dense& dense_of(const void* handle) {
  return object_of(lasting<HandleTable<Dense>>(), handle, "a dense operand");
}
inline Kind& kind_of(cusparseMatDescr_t handle) {
  return object_of(lasting<HandleTable<Kind>>(), handle, "a descriptor");
}

inline cusparseStatus_t call(const std::function<void()>& body,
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
    if (const auto fall = std::ranges::is_sorted_until(*outer); !is_coo && fall != outer->end()) {
      return memory.report(
          {.kind = Finding::Kind::out_of_bounds,
           .message = fmt::format("finds {} in `offsets` at index {}, which is less than the one before",
                                  *fall + matrix_.base, fall - outer->begin())});
    }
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

}  // namespace simgpu::cudart::sparse
