/// Dense matrices are 2-D buffers or views. The products take integers, and real and complex numbers. With a `beta` of
/// 0, an output need not be initialised.
#pragma once

#include <simgpu/algorithms/segments.hpp>
#include <simgpu/algorithms/sort.hpp>

#include <span>

namespace simgpu {

namespace detail {

struct Factors {
  Scalar alpha, beta;
};

SIMGPU_API void transpose(const Operand& in, const Operand& out, const OptionalQueue& queue);
SIMGPU_API void gemv(const Factors& factors, const Operand& a, const Operand& x, const Operand& y,
                     const OptionalQueue& queue);
SIMGPU_API void gemm(const Factors& factors, const Operand& a, const Operand& b, const Operand& c,
                     const OptionalQueue& queue);
SIMGPU_API void spmv(const Factors& factors, const Operand& row_starts, const Operand& columns, const Operand& values,
                     std::size_t width, const Operand& x, const Operand& y, const OptionalQueue& queue);
/// Each triplet's row above its column, in 32 bits each.
SIMGPU_API Buffer<std::uint64_t> places_of_triplets(Extent2D extent, const Operand& rows, const Operand& columns,
                                                    const Operand& values, const OptionalQueue& queue);
/// From distinct places in their order.
SIMGPU_API void compress_rows(std::size_t height, const View<const std::uint64_t>& places,
                              Buffer<std::uint64_t>& row_starts, Buffer<std::uint32_t>& columns,
                              const OptionalQueue& queue);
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

  /// Assembles one on the device from entries in any order, and sums those at one place in the order given. It waits.
  ///
  /// An entry outside the extent is `Errc::invalid_argument`. Each axis has fewer than 2^32 cells.
  template <detail::Line Rows, detail::Line Columns, detail::Line Values>
  [[nodiscard]] static SparseMatrix from_triplets(Extent2D extent, const Rows& rows, const Columns& columns,
                                                  const Values& values, const OptionalQueue& queue = {}) {
    detail::require_integers<Rows>();
    detail::require_integers<Columns>();
    detail::require_one_type<SparseMatrix, Values>();
    Buffer<std::uint64_t> places =
        detail::places_of_triplets(extent, detail::input(rows), detail::input(columns), detail::input(values), queue);
    const Location location = places.location();
    const Queue own = queue ? *queue : location.device().default_queue();
    auto sorted = Buffer<T>::uninitialized(location, places.size());
    auto sums = Buffer<T>::uninitialized(location, places.size());
    auto distinct = Buffer<std::uint64_t>::uninitialized(location, places.size());
    if (!places.empty()) sorted.copy_from(own, values.view());
    simgpu::sort_by_key(places, sorted, Order::ascending, queue);
    const std::size_t count = simgpu::reduce_by_key(places, sorted, distinct, sums, op::plus, queue);
    SparseMatrix matrix;
    matrix.width_ = extent.width;
    matrix.values_ = Buffer<T>::uninitialized(location, count);
    matrix.values_.copy_from(own, sums.view(0, count));
    detail::compress_rows(extent.height, distinct.view(0, count), matrix.row_starts_, matrix.columns_, queue);
    own.wait();
    return matrix;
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
template <detail::Matrix A, detail::Line X, detail::Line Y>
void gemv(detail::ValueOf<A> alpha, const A& a, const X& x, detail::ValueOf<A> beta, Y&& y,
          const OptionalQueue& queue = {}) {
  detail::require_one_type<A, X, Y>();
  detail::gemv({detail::Scalar::of(alpha), detail::Scalar::of(beta)}, detail::input(a), detail::input(x),
               detail::output(y), queue);
}

/// `y = a * x`.
template <detail::Matrix A, detail::Line X, detail::Line Y>
void gemv(const A& a, const X& x, Y&& y, const OptionalQueue& queue = {}) {
  simgpu::gemv(detail::ValueOf<A>(1), a, x, detail::ValueOf<A>(0), y, queue);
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
  simgpu::gemm(detail::ValueOf<A>(1), a, b, detail::ValueOf<A>(0), c, queue);
}

/// `y = alpha * a * x + beta * y`.
template <class T, detail::Line X, detail::Line Y>
void spmv(std::type_identity_t<T> alpha, const SparseMatrix<T>& a, const X& x, std::type_identity_t<T> beta, Y&& y,
          const OptionalQueue& queue = {}) {
  detail::require_one_type<SparseMatrix<T>, X, Y>();
  detail::spmv({detail::Scalar::of(alpha), detail::Scalar::of(beta)}, detail::input(a.row_starts()),
               detail::input(a.columns()), detail::input(a.values()), a.extent().width, detail::input(x),
               detail::output(y), queue);
}

/// `y = a * x`.
template <class T, detail::Line X, detail::Line Y>
void spmv(const SparseMatrix<T>& a, const X& x, Y&& y, const OptionalQueue& queue = {}) {
  simgpu::spmv(T(1), a, x, T(0), y, queue);
}

}  // namespace simgpu
