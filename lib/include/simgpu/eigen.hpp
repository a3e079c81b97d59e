/// Eigen's types, to and from buffers. Only this header needs Eigen, whose folder you put on the include path.
#pragma once

#include <simgpu/algorithms/matrix.hpp>
#include <simgpu/simgpu.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <span>
#include <string>

namespace simgpu {

namespace detail {

template <class T>
using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Cells>
concept EigenCells = requires(const Cells& cells) { requires decltype(cells.view())::rank <= 2; };

template <class Derived, class Cells>
void check_eigen_shape(const Eigen::DenseBase<Derived>& dense, const Cells& cells) {
  const Axes extent = to_axes(cells.extent(), 1);
  const auto rows = static_cast<std::size_t>(dense.rows());
  const auto columns = static_cast<std::size_t>(dense.cols());
  if (rows == extent[1] && columns == extent[0]) return;
  if (Cells::rank == 1 && columns == 1 && rows == extent[0]) return;
  throw Error(Errc::size_mismatch, "cannot copy between a " + std::to_string(rows) + 'x' + std::to_string(columns) +
                                       " matrix and " + (Cells::rank == 1 ? "" : std::to_string(extent[1]) + 'x') +
                                       std::to_string(extent[0]) + " cells");
}

template <class T>
std::span<T> cells_of(RowMajor<T>& matrix) {
  return {matrix.data(), static_cast<std::size_t>(matrix.size())};
}

}  // namespace detail

/// A new buffer with the values of any dense expression, in either storage order. What is a vector at compile time
/// gives a `Buffer<T>`, and all else a `Buffer2D<T>` whose rows are the matrix's.
template <class Derived>
[[nodiscard]] auto from_eigen(const Location& location, const Eigen::DenseBase<Derived>& dense,
                              BufferOptions options = {}) {
  using T = typename Derived::Scalar;
  detail::RowMajor<T> rows = dense.derived();
  const std::span<const T> values = detail::cells_of(rows);
  if constexpr (Derived::IsVectorAtCompileTime) {
    return Buffer<T>(location, values, std::move(options));
  } else {
    return Buffer2D<T>(location, {rows.rows(), rows.cols()}, values, std::move(options));
  }
}

/// The same for a sparse expression, for `spmv`.
template <class Derived>
[[nodiscard]] auto from_eigen(const Location& location, const Eigen::SparseMatrixBase<Derived>& sparse) {
  using T = typename Derived::Scalar;
  if (sparse.cols() > std::int64_t{UINT32_MAX})
    throw Error(Errc::unsupported, "a sparse matrix has fewer than 2^32 columns");
  Eigen::SparseMatrix<T, Eigen::RowMajor, typename Derived::StorageIndex> rows = sparse.derived();
  rows.makeCompressed();
  const std::vector<std::uint64_t> starts(rows.outerIndexPtr(), rows.outerIndexPtr() + rows.rows() + 1);
  const std::vector<std::uint32_t> columns(rows.innerIndexPtr(), rows.innerIndexPtr() + rows.nonZeros());
  return SparseMatrix<T>(location, rows.cols(), starts, columns, {rows.valuePtr(), columns.size()});
}

/// Copies the values to a buffer or view of the same shape.
template <class Derived, detail::EigenCells Cells>
void from_eigen(Cells&& target, const Eigen::DenseBase<Derived>& dense) {
  detail::check_eigen_shape(dense, target);
  detail::RowMajor<typename Derived::Scalar> rows = dense.derived();
  target.store(detail::cells_of(rows));
}

/// The cells of a buffer or view: an `Eigen::VectorX<T>` for one dimension, and an `Eigen::MatrixX<T>` for two.
template <detail::EigenCells Cells>
[[nodiscard]] auto to_eigen(const Cells& cells) {
  using T = typename Cells::value_type;
  const detail::Axes extent = detail::to_axes(cells.extent(), 1);
  detail::RowMajor<T> rows(static_cast<Eigen::Index>(extent[1]), static_cast<Eigen::Index>(extent[0]));
  cells.load(detail::cells_of(rows));
  if constexpr (Cells::rank == 1) {
    return Eigen::Matrix<T, Eigen::Dynamic, 1>(rows.transpose());
  } else {
    return Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>(rows);
  }
}

/// Copies the cells to a matrix, block or map of the same shape.
template <detail::EigenCells Cells, class Target>
void to_eigen(const Cells& cells, Target&& target) {
  detail::check_eigen_shape(target, cells);
  const auto values = to_eigen(cells);
  target = values.reshaped(target.rows(), target.cols());
}

}  // namespace simgpu
