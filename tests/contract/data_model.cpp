// Locations, pitched buffers, views, kernel arguments, info queries and Eigen. Passes on every backend.
#include <boost/test/unit_test.hpp>
#include <simgpu/eigen.hpp>
#include <simgpu/simgpu.hpp>

#include <cstdint>
#include <string>
#include <vector>
#include "support/support.hpp"

struct Celsius {
  double degrees;
};

template <>
struct simgpu::KernelArg<Celsius> {
  static float to_device(Celsius value) { return static_cast<float>(value.degrees); }
};

BOOST_AUTO_TEST_SUITE(data_model)

using boost::test_tools::per_element;

BOOST_AUTO_TEST_CASE(one_buffer_type_lives_on_the_host_or_a_device) {
  auto device = simgpu::Device::open();
  simgpu::Buffer<int> here(simgpu::Location::host(), 4, 7);
  simgpu::Buffer<int> there = here.to(device);
  here.fill(0);
  BOOST_TEST(here.location().is_host());
  BOOST_TEST((there.location() == device));
  BOOST_TEST(there.to_vector() == std::vector(4, 7), per_element());
}

BOOST_AUTO_TEST_CASE(a_view_at_any_offset_is_a_pointer_argument) {
  auto device = simgpu::Device::open();
  simgpu::Buffer<int> data(device, 5, 0);
  auto program = simgpu::Program::opencl(device, "kernel void mark(global int* p) { p[get_global_id(0)] = 1; }");
  program.kernel("mark").launch({.global = 2}, data.view(1, 2));  // offset, count
  BOOST_TEST(data.to_vector() == (std::vector{0, 1, 1, 0, 0}), per_element());
}

BOOST_AUTO_TEST_CASE(a_pitched_buffer_keeps_its_cells_as_it_changes_shape) {
  simgpu::Buffer2D<int> grid(simgpu::Device::open(), {.height = 2, .width = 2});
  grid.copy_from(std::vector{1, 2, 3, 4});
  BOOST_TEST(grid.pitch_bytes() >= 2 * sizeof(int));
  grid.resize({.height = 3, .width = 3}, 9);
  BOOST_TEST(grid.to_vector() == (std::vector{1, 2, 9, 3, 4, 9, 9, 9, 9}), per_element());

  grid.view({.row = 1, .column = 1}).view({.row = 1, .column = 0}, {.height = 1, .width = 1}).fill(0);
  const simgpu::Buffer2D<int> bottom(grid.view({.row = 2, .column = 0}));  // a deep copy
  std::vector<int> cells;
  bottom.copy_to(cells);
  BOOST_TEST(cells == (std::vector{9, 0, 9}), per_element());

  grid.reserve({.height = 8, .width = 2});
  BOOST_TEST((grid.capacity() == simgpu::Extent2D{.height = 8, .width = 3}));
  grid.shrink_to_fit();
  BOOST_TEST((grid.capacity() == grid.extent()));
  grid.clear();
  BOOST_TEST(grid.total_size() == 0U);
}

BOOST_AUTO_TEST_CASE(a_kernel_indexes_an_eigen_matrix_through_a_viewer) {
  auto device = simgpu::Device::open();
  const Eigen::MatrixXf matrix = Eigen::MatrixXf::Random(5, 3);
  const auto in = simgpu::from_eigen(device, matrix);
  simgpu::Buffer2D<float> out(device, {.height = 3, .width = 5});
  auto program = simgpu::Program::opencl(device, R"(
    #include <simgpu/kernel.h>
    kernel void flip(SIMGPU_DENSE2D(const float, in), SIMGPU_DENSE2D(float, out)) {
      size_t column = get_global_id(0), row = get_global_id(1);
      if (row < SIMGPU_HEIGHT(in) && column < SIMGPU_WIDTH(in)) SIMGPU_AT(out, column, row) = SIMGPU_AT(in, row, column);
    })");
  program.kernel("flip").launch({.global = {8, 8}}, in.cviewer(), out.viewer());
  BOOST_TEST((simgpu::to_eigen(out) == matrix.transpose()));
}

BOOST_AUTO_TEST_CASE(users_add_their_own_argument_types) {
  auto device = simgpu::Device::open();
  simgpu::Var<float> result(device, 0.F);
  auto program = simgpu::Program::opencl(device, R"(
    kernel void add(float a, char b, ulong c, local float* scratch, global float* sum) {
      *scratch = a + b + c;
      *sum = *scratch;
    })");
  program.kernel("add").launch({.global = 1}, Celsius{20.5}, std::int8_t{-2}, std::size_t{3}, simgpu::Local<float>(1),
                               result);
  BOOST_TEST(result.load() == 21.5F);
}

BOOST_AUTO_TEST_CASE(every_object_answers_typed_and_raw_queries) {
  namespace info = simgpu::info;
  auto device = simgpu::Device::open();
  const std::string name = device.info(info::name);
  BOOST_TEST(!name.empty());
  BOOST_TEST(device.info(info::max_group_size) >= 64U);
  BOOST_TEST(device.info_raw(info::max_group_size).size() == sizeof(std::size_t));
  BOOST_TEST(device.info_raw_sized<sizeof(std::size_t)>(info::max_group_size).size() == sizeof(std::size_t));
  CHECK_FAILS(device.info_raw_sized<3>(info::max_group_size), size_mismatch);

  const simgpu::Buffer<float> table(device, 4, 1.F, {.flags = simgpu::MemoryFlags::read_only});
  BOOST_TEST(table.info(info::size_bytes) == 16U);
  BOOST_TEST((table.flags() == simgpu::MemoryFlags::read_only));
  auto kernel = simgpu::Program::opencl(device, "kernel void k(int a, int b) {}").kernel("k");
  BOOST_TEST(kernel.info(info::parameter_count) == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
