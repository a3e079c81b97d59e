// Eigen on the host and in kernels.
#include <simgpu/eigen.hpp>

#include <Eigen/Geometry>

#include "support/support.hpp"

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(with_eigen)

BOOST_AUTO_TEST_CASE(matrices_blocks_and_maps_keep_their_rows_in_either_order) {
  using RowMajor = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Device device = Device::open();
  std::vector values{1, 2, 3, 4, 5, 6};
  const Eigen::Map<RowMajor> rows(values.data(), 2, 3);
  const Eigen::MatrixXi columns = rows;
  BOOST_TEST(from_eigen(device, rows).to_vector() == values, per_element());
  Buffer2D<int> cells = from_eigen(device, columns);
  BOOST_TEST(cells.to_vector() == values, per_element());
  BOOST_TEST(from_eigen(device, columns.rightCols(2)).to_vector() == (std::vector{2, 3, 5, 6}), per_element());

  from_eigen(cells.view({0, 1}), 10 * columns.leftCols(2).array());
  Eigen::MatrixXi target = Eigen::MatrixXi::Zero(3, 4);
  to_eigen(cells, target.bottomRightCorner(2, 3));
  BOOST_TEST((target == Eigen::MatrixXi{{0, 0, 0, 0}, {0, 1, 10, 20}, {0, 4, 40, 50}}));
  to_eigen(cells, Eigen::Map<RowMajor>(values.data(), 2, 3));
  BOOST_TEST(values == (std::vector{1, 10, 20, 4, 40, 50}), per_element());
  CHECK_FAILS(to_eigen(cells, target), size_mismatch, "3x4 matrix", "2x3 cells");
  CHECK_FAILS(from_eigen(cells, columns.transpose()), size_mismatch, "3x2 matrix");
  BOOST_TEST(to_eigen(from_eigen(device, Eigen::MatrixXi(0, 3))).cols() == 3);
}

BOOST_AUTO_TEST_CASE(a_vector_is_a_buffer_of_one_dimension) {
  Eigen::MatrixXi matrix{{1, 2, 3}, {4, 5, 6}};
  const Buffer<int> row = from_eigen(Device::open(), matrix.row(1));
  BOOST_TEST((to_eigen(row) == Eigen::Vector3i(4, 5, 6)));
  to_eigen(row, matrix.row(0));
  to_eigen(row.view(1), matrix.col(0));
  BOOST_TEST((matrix == Eigen::MatrixXi{{5, 5, 6}, {6, 5, 6}}));
}

BOOST_AUTO_TEST_CASE(fixed_sizes_are_elements_and_arguments) {
  const Device device = Device::open();
  const auto program = Program::opencl(device, R"(
    kernel void k(global float4* points, float4 by) { points[1] += by; }
    kernel void three(global float3* points) {})");
  const Buffer<Eigen::Vector4f> points(device, 2, Eigen::Vector4f(1, 2, 3, 4));
  program.kernel("k").launch({.global = 1}, points, Eigen::Vector4f(1, 1, 1, 1));
  BOOST_TEST((points.to_vector().back() == Eigen::Vector4f(2, 3, 4, 5)));
  CHECK_FAILS(program.kernel("three").launch({.global = 1}, Buffer<Eigen::Vector3f>::uninitialized(device, 1)),
              invalid_argument, "12-byte", "16 bytes");
}

BOOST_AUTO_TEST_CASE(a_cuda_kernel_uses_it_through_a_module, *boost::unit_test::precondition(runs_cuda)) {
  Scratch folder;
  const auto file = folder.write("move.cu", R"(
    #include <Eigen/Dense>
    __global__ void k(Eigen::Vector3f* points, Eigen::Matrix3f turn, Eigen::Vector3f axis) {
      Eigen::Vector3f& point = points[threadIdx.x];
      point = (turn.inverse() * point).cross(axis).normalized();
    })");
  const Device device = Device::open();
  const Eigen::Matrix3f turn = Eigen::AngleAxisf(0.5F, Eigen::Vector3f::UnitY()).toRotationMatrix();
  const Eigen::Vector3f axis(0, 1, 2);
  const auto before = tabulate(4, [](int i) { return Eigen::Vector3f(1, static_cast<float>(i), -2); });
  const Buffer<Eigen::Vector3f> points(device, before);
  Program::from_module(device, compile_module(file, {.include_paths = {SIMGPU_TEST_EIGEN}}).bytes)
      .kernel("k")
      .launch(grid(1, 4), points, turn, axis);
  const auto after = points.to_vector();
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Eigen::Vector3f turned = turn.transpose() * before[i];
    BOOST_TEST(after[i].isApprox(turned.cross(axis).normalized(), 1e-5F));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
