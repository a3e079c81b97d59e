// transpose, gemv, gemm and spmv.
#include <simgpu/eigen.hpp>

#include "algorithms/samples.hpp"

namespace simgpu::test {
namespace {

template <class T>
using Dynamic = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

struct Matrices : Algorithms {
  template <class T>
  Dynamic<T> matrix(int rows, int columns) {
    return Dynamic<T>::NullaryExpr(rows, columns, [&] { return static_cast<T>(static_cast<int>(random() % 9) - 4); });
  }

  /// A matrix of an odd width lies inside a larger one.
  template <class T>
  View2D<T> place(const Dynamic<T>& values, Buffer2D<T>& buffer) {
    const Eigen::Index margin = values.cols() % 2;
    buffer = Buffer2D<T>(device, {values.rows() + margin, values.cols() + margin});
    from_eigen(buffer.view({margin, margin}), values);
    return buffer.view({margin, margin});
  }
};

using MatrixNumbers = std::tuple<std::int32_t, std::uint64_t, float, double>;

}  // namespace

BOOST_FIXTURE_TEST_SUITE(matrices, Matrices)

BOOST_AUTO_TEST_CASE_TEMPLATE(dense_products_agree_with_eigen, T, MatrixNumbers) {
  if (refuses<T>()) return;
  const std::vector<std::array<int, 3>> shapes{{0, 3, 2},     {2, 0, 3},      {1, 1, 1},      {63, 7, 65}, {64, 8, 64},
                                               {129, 9, 127}, {128, 16, 128}, {130, 32, 260}, {5, 1031, 3}};
  for (const auto& [height, depth, width] : shapes) {
    BOOST_TEST_INFO_SCOPE(height << 'x' << depth << 'x' << width);
    const Dynamic<T> a = matrix<T>(height, depth);
    const Dynamic<T> b = matrix<T>(depth, width);
    const Dynamic<T> product = a.lazyProduct(b);
    std::array<Buffer2D<T>, 3> buffers;
    const View2D<T> left = place(a, buffers[0]);
    const View2D<T> right = place(b, buffers[1]);
    Buffer2D<T> c(device, {height, width});
    gemm(left, right, c);
    BOOST_TEST((to_eigen(c) == product));
    const View2D<T> sums = place(product, buffers[2]);
    gemm(2, left, right, 3, sums);
    BOOST_TEST((to_eigen(sums) == product * T{5}));

    Buffer2D<T> turned(device, {width, height});
    transpose(sums, turned);
    BOOST_TEST((to_eigen(turned) == (product * T{5}).transpose()));

    const Buffer<T> x = from_eigen(device, b.col(0));
    auto y = Buffer<T>::uninitialized(device, height);
    gemv(left, x, y);
    gemv(3, left, x, 2, y);
    BOOST_TEST((to_eigen(y) == product.col(0) * T{5}));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sparse_products_agree_with_eigen, T, MatrixNumbers) {
  if (refuses<T>()) return;
  for (const auto& [height, width, one_in] :
       {std::array{0, 0, 1}, {1, 1, 1}, {3, 5, 1000}, {257, 101, 30}, {128, 64, 4}, {5, 1031, 1}}) {
    const Dynamic<T> a =
        matrix<T>(height, width).unaryExpr([&, every = one_in](T value) { return random() % every == 0 ? value : 0; });
    Eigen::SparseMatrix<T> sparse(height, width);
    for (int i = 0; i < a.size(); ++i) {
      if (a(i) != 0) sparse.insert(i % height, i / height) = a(i);
    }
    const Dynamic<T> x = matrix<T>(width, 1);
    const SparseMatrix<T> own = from_eigen(device, sparse);
    auto y = Buffer<T>::uninitialized(device, height);
    spmv(own, from_eigen(device, x.col(0)), y);
    spmv(2, own, from_eigen(device, x.col(0)), 1, y);
    BOOST_TEST((to_eigen(y) == a.lazyProduct(x) * T{3}));
  }
}

BOOST_AUTO_TEST_CASE(a_nan_spoils_only_its_own_row_and_a_beta_of_zero_hides_one) {
  Buffer2D<float> a(device, {2, 1}, std::vector{NAN, 2.F});
  Buffer2D<float> c(device, {2, 2}, NAN);
  gemm(a, Buffer2D<float>(device, {1, 2}, std::vector{INFINITY, 3.F}), c);
  BOOST_TEST(close(c, std::vector{NAN, NAN, INFINITY, 6.F}));
}

BOOST_AUTO_TEST_CASE(shapes_and_overlaps_are_checked) {
  Buffer2D<float> all(device, {4, 4}, 1.F);
  const auto block = [&](int row, int column) { return all.view({row, column}, {2, 2}); };
  gemm(block(0, 2), block(2, 2), block(1, 0));
  BOOST_TEST(close(block(1, 0), std::vector(4, 2.F)));
  CHECK_FAILS(gemm(block(0, 1), block(2, 2), block(1, 0)), invalid_argument, "gemm: `c` overlaps `a`");
  CHECK_FAILS(transpose(block(0, 0), block(1, 1)), invalid_argument, "overlaps");
  CHECK_FAILS(gemm(all, block(0, 0), Buffer2D<float>(device, {4, 2})), size_mismatch, "`b` is 2x2, and must be 4x2");
  CHECK_FAILS(gemv(all, Buffer<float>(device, 3, 0.F), Buffer<float>(device, 4, 0.F)), size_mismatch, "`x` has 3",
              "each column");
  const std::vector<std::uint64_t> starts{0, 1};
  const std::vector values{1.F};
  CHECK_FAILS(SparseMatrix<float>(device, 2, starts, std::vector{2U}, values), invalid_argument,
              "entry 0 is in column 2");
  CHECK_FAILS(SparseMatrix<float>(device, 2, std::span(starts).first(1), std::vector{1U}, values), invalid_argument,
              "row starts");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
