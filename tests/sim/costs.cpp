// `sim::cost_of`.
#include <boost/test/unit_test.hpp>
#include <simgpu/boost_test.hpp>

#include <sstream>
#include "support/support.hpp"

using simgpu::test::SimFixture;

BOOST_AUTO_TEST_SUITE(costs)

constexpr auto source = R"(
__global__ void column(const float* in, float* out, int stride) {
  __shared__ float tile[32 * 33];
  tile[threadIdx.x * stride] = in[threadIdx.x * stride];
  __syncthreads();
  out[threadIdx.x] = tile[(31 - threadIdx.x) * stride];
})";

BOOST_FIXTURE_TEST_CASE(strides_show_as_sectors_and_bank_conflicts, SimFixture) {
  const simgpu::Buffer<float> in(device, 32 * 33, 1.F);
  simgpu::Buffer<float> out(device, 32, 0.F);
  const auto column = simgpu::Program::cuda(device, source).kernel("column");
  const auto with_stride = [&](int stride) {
    return simgpu::sim::cost_of(device, [&] { column.launch(simgpu::grid(1, 32), in, out, stride); });
  };

  const simgpu::sim::Cost dense = with_stride(1);
  BOOST_TEST(dense.global_load_requests == 1U);
  BOOST_TEST(dense.global_load_sectors == 4U);
  BOOST_TEST(dense.global_store_sectors == 4U);
  BOOST_TEST(dense.local_store_passes == 1U);
  BOOST_TEST(with_stride(32).global_load_sectors == 32U);
  BOOST_TEST(with_stride(32).local_store_passes == 32U);
  BOOST_TEST(with_stride(33).local_store_passes == 1U);
}

BOOST_FIXTURE_TEST_CASE(transfers_and_waits_are_counted_too, SimFixture) {
  const simgpu::Buffer<float> values(device, 100, 1.F);
  const auto cost = simgpu::sim::cost_of(device, [&] { (void)values.to_vector(); });
  BOOST_TEST(cost.launches == 0U);
  BOOST_TEST(cost.allocations == 0U);
  BOOST_TEST(cost.uploaded_bytes == 0U);
  BOOST_TEST(cost.downloaded_bytes == 400U);
  BOOST_TEST(cost.host_waits == 1U);
}

BOOST_FIXTURE_TEST_CASE(only_the_work_is_counted, SimFixture) {
  const auto column = simgpu::Program::cuda(device, source).kernel("column");
  const simgpu::Buffer<float> in(device, 32, 1.F);
  simgpu::Buffer<float> out(device, 32, 0.F);
  column.launch(simgpu::grid(1, 32), in, out, 1);
  const auto cost = simgpu::sim::cost_of(device, [&] {
    const simgpu::Buffer<float> more(device, std::vector<float>(32, 2.F));
    for (int turn = 0; turn < 3; ++turn) column.launch(simgpu::grid(1, 32), more, out, 1);
  });
  BOOST_TEST(cost.launches == 3U);
  BOOST_TEST(cost.allocations == 1U);
  BOOST_TEST(cost.uploaded_bytes == 128U);
  BOOST_TEST(cost.global_load_sectors == 12U);
  BOOST_TEST(cost.active_lanes == 3U * 4 * 32);
  BOOST_TEST(simgpu::sim::cost_of(device, [] {}) == simgpu::sim::Cost{});
}

BOOST_FIXTURE_TEST_CASE(counting_leaves_each_result_as_it_would_be, SimFixture) {
  const auto program = simgpu::Program::cuda(device, R"(
    __device__ int launches;
    __global__ void bump(int* cells) { cells[threadIdx.x] += 1; }
    __global__ void ticket(int* cells) { cells[atomicAdd(&launches, 1) % 64] += 10; })");
  simgpu::Buffer<int> cells(device, 64, 0);
  const auto cost = simgpu::sim::cost_of(device, [&] {
    program.kernel("bump").launch(simgpu::grid(1, 64), cells);
    program.kernel("ticket").launch(simgpu::grid(1, 32), cells);
  });
  BOOST_TEST(cost.global_store_sectors == 12U);
  std::vector expected(64, 1);
  std::fill_n(expected.begin(), 32, 11);
  BOOST_TEST(cells.to_vector() == expected, boost::test_tools::per_element());
}

BOOST_FIXTURE_TEST_CASE(what_cannot_be_counted_is_refused, SimFixture) {
  const auto churn = simgpu::Program::cuda(device, "__global__ void churn() { free(malloc(4)); }").kernel("churn");
  CHECK_FAILS(simgpu::sim::cost_of(device, [&] { churn.launch(simgpu::grid(1, 1)); }), unsupported,
              "kernel churn cannot be counted, since it uses the heap");
  CHECK_FAILS(simgpu::sim::cost_of(simgpu::sim::open({.checks = "none"}), [] {}), invalid_argument,
              "only with a check on");
}

BOOST_AUTO_TEST_CASE(a_cost_prints_what_is_not_zero) {
  std::ostringstream text;
  text << simgpu::sim::Cost{.launches = 2, .local_load_passes = 32} << "; " << simgpu::sim::Cost{};
  BOOST_TEST(text.str() == "launches=2 local_load_passes=32; no cost");
}

BOOST_AUTO_TEST_SUITE_END()
