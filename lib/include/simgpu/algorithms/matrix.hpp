/// Dense matrices are 2-D buffers or views. With a `beta` of 0, an output need not be initialised.
#pragma once

#include <simgpu/algorithms/operand.hpp>

#include <span>

namespace simgpu {

namespace detail {

struct Factors {
  Scalar alpha, beta;
};

SIMGPU_API void transpose(const Operand& in, const Operand& out, const OptionalQueue& queue);
SIMGPU_API void gemv(Factors factors, const Operand& a, const Operand& x, const Operand& y, const OptionalQueue& queue);
SIMGPU_API void gemm(Factors factors, const Operand& a, const Operand& b, const Operand& c, const OptionalQueue& queue);
SIMGPU_API void spmv(Factors factors, const Operand& row_starts, const Operand& columns, const Operand& values,
                     std::size_t width, const Operand& x, const Operand& y, const OptionalQueue& queue);
SIMGPU_API void check_sparse_rows(std::size_t width, std::span<const std::uint64_t> row_starts,
                                  std::span<const std::uint32_t> columns, std::size_t values);

}  // namespace detail

/// A sparse matrix in compressed rows, at a location. `from_eigen` makes one from an `Eigen::SparseMatrix`.
template <class T>
class SparseMatrix {
 public:
  using value_type = T;

  /// One with no rows and no columns.
  SparseMatrix() = default;
  /// Row `r` has the entries from `row_starts[r]` up to `row_starts[r + 1]`. Arrays that make no such matrix are
  /// `Errc::invalid_argument`.
  SparseMatrix(const Location& location, Count width, std::span<const std::uint64_t> row_starts,
               std::span<const std::uint32_t> columns, std::span<const T> values)
      : width_(width) {
    detail::check_sparse_rows(width, row_starts, columns, values.size());
    row_starts_ = {location, row_starts};
    columns_ = {location, columns};
    values_ = {location, values};
  }

  /// The numbers of rows and columns.
  [[nodiscard]] Extent2D extent() const noexcept { return {row_starts_.empty() ? 0 : row_starts_.size() - 1, width_}; }
  /// The arrays that it was made from. Only the values may change.
  [[nodiscard]] View<const std::uint64_t> row_starts() const noexcept { return row_starts_; }
  [[nodiscard]] View<const std::uint32_t> columns() const noexcept { return columns_; }
  [[nodiscard]] View<const T> values() const noexcept { return values_; }
  [[nodiscard]] View<T> values() noexcept { return values_; }

 private:
  std::size_t width_ = 0;
  Buffer<std::uint64_t> row_starts_;
  Buffer<std::uint32_t> columns_;
  Buffer<T> values_;
};

/// `out(column, row) = in(row, column)`.
template <detail::Matrix In, detail::Matrix Out>
void transpose(const In& in, Out&& out, const OptionalQueue& queue = {}) {
  detail::require_one_type<In, Out>();
  detail::transpose(detail::input(in), detail::output(out), queue);
}

/// `y = alpha * a * x + beta * y`.
template <detail::Matrix A, detail::Array X, detail::Array Y>
void gemv(detail::ValueOf<A> alpha, const A& a, const X& x, detail::ValueOf<A> beta, Y&& y,
          const OptionalQueue& queue = {}) {
  detail::require_one_type<A, X, Y>();
  detail::gemv({detail::Scalar::of(alpha), detail::Scalar::of(beta)}, detail::input(a), detail::input(x),
               detail::output(y), queue);
}

/// `y = a * x`.
template <detail::Matrix A, detail::Array X, detail::Array Y>
void gemv(const A& a, const X& x, Y&& y, const OptionalQueue& queue = {}) {
  simgpu::gemv(1, a, x, 0, y, queue);
}

/// `c = alpha * a * b + beta * c`.
template <detail::Matrix A, detail::Matrix B, detail::Matrix C>
void gemm(detail::ValueOf<A> alpha, const A& a, const B& b, detail::ValueOf<A> beta, C&& c,
          const OptionalQueue& queue = {}) {
  detail::require_one_type<A, B, C>();
  detail::gemm({detail::Scalar::of(alpha), detail::Scalar::of(beta)}, detail::input(a), detail::input(b),
               detail::output(c), queue);
}

/// `c = a * b`.
template <detail::Matrix A, detail::Matrix B, detail::Matrix C>
void gemm(const A& a, const B& b, C&& c, const OptionalQueue& queue = {}) {
  simgpu::gemm(1, a, b, 0, c, queue);
}

/// `y = alpha * a * x + beta * y`.
template <class T, detail::Array X, detail::Array Y>
void spmv(std::type_identity_t<T> alpha, const SparseMatrix<T>& a, const X& x, std::type_identity_t<T> beta, Y&& y,
          const OptionalQueue& queue = {}) {
  detail::require_one_type<SparseMatrix<T>, X, Y>();
  detail::spmv({detail::Scalar::of(alpha), detail::Scalar::of(beta)}, detail::input(a.row_starts()),
               detail::input(a.columns()), detail::input(a.values()), a.extent().width, detail::input(x),
               detail::output(y), queue);
}

/// `y = a * x`.
template <class T, detail::Array X, detail::Array Y>
void spmv(const SparseMatrix<T>& a, const X& x, Y&& y, const OptionalQueue& queue = {}) {
  simgpu::spmv(1, a, x, 0, y, queue);
}

}  // namespace simgpu
