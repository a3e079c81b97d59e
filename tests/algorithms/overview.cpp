// Algorithms take buffers or views. Passes on every backend.
#include <boost/test/unit_test.hpp>
#include <simgpu/algorithms.hpp>
#include <simgpu/eigen.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

BOOST_AUTO_TEST_SUITE(overview)

using boost::test_tools::per_element;

BOOST_AUTO_TEST_CASE(they_agree_with_the_standard_library) {
  std::vector<int> values(100'003);
  std::ranges::generate(values,
                        [random = std::mt19937(1)]() mutable { return static_cast<int>(random() % 2001) - 1000; });
  auto device = simgpu::Device::open();
  simgpu::Buffer<int> data(device, values);
  auto out = simgpu::Buffer<int>::uninitialized(device, values.size());
  std::vector<int> expected(values.size());

  BOOST_TEST(simgpu::reduce(data) == std::reduce(values.begin(), values.end()));
  BOOST_TEST(simgpu::reduce(data.view(1, 99), simgpu::op::max) == *std::max_element(&values[1], &values[100]));

  simgpu::inclusive_scan(data, out);
  std::inclusive_scan(values.begin(), values.end(), expected.begin());
  BOOST_TEST(out.to_vector() == expected, per_element());

  simgpu::transform(data, out, "2 * x + 1");
  BOOST_TEST(out.to_vector().back() == 2 * values.back() + 1);

  const auto positive = static_cast<std::size_t>(std::ranges::count_if(values, [](int x) { return x > 0; }));
  BOOST_TEST(simgpu::copy_if(data, out, "x > 0") == positive);

  simgpu::sort(data);
  std::ranges::sort(values);
  BOOST_TEST(data.to_vector() == values, per_element());
}

BOOST_AUTO_TEST_CASE(gemm_agrees_with_eigen) {
  auto device = simgpu::Device::open();
  const Eigen::MatrixXf a = Eigen::MatrixXf::Random(67, 45);
  const Eigen::MatrixXf b = Eigen::MatrixXf::Random(45, 131);
  simgpu::Buffer2D<float> c(device, {.height = 67, .width = 131});
  simgpu::gemm(simgpu::from_eigen(device, a), simgpu::from_eigen(device, b), c);
  BOOST_TEST(simgpu::to_eigen(c).isApprox(a * b, 1e-5F));
}

BOOST_AUTO_TEST_SUITE_END()
