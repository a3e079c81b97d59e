// Shapes and arguments: what a launch passes on, and what it refuses.
#include <array>
#include <cstdint>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

struct Fixture {
  [[nodiscard]] Kernel opencl(const std::string& source) const { return Program::opencl(device, source).kernel("k"); }

  Device device = Device::open();
  Buffer<int> ints{device, 256, 0};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(launches, Fixture)

BOOST_AUTO_TEST_CASE(work_items_know_their_place) {
  const Kernel kernel = opencl(R"(
    kernel void k(global int* out) {
      if (get_global_id(0) != 15 || get_global_id(1) != 23 || get_global_id(2) != 32) return;
      for (uint d = 0; d < 3; ++d) {
        vstore8((int8)(get_work_dim(), get_global_size(d), get_local_size(d), get_num_groups(d), get_group_id(d),
                       get_local_id(d), get_global_offset(d), get_global_id(d)), d, out);
      }
    })");
  const Buffer<int> out(device, 24, 0);
  kernel.launch({.global = {6, 4, 3}, .local = {3, 2, 1}, .offset = {10, 20, 30}}, out);
  const std::vector expected{3, 6, 3, 2, 1, 2, 10, 15, 3, 4, 2, 2, 1, 1, 20, 23, 3, 3, 1, 3, 2, 0, 30, 32};
  BOOST_TEST(out.to_vector() == expected, per_element());
}

BOOST_AUTO_TEST_CASE(a_group_size_is_picked_that_divides_the_work) {
  const int width = 7;
  const long height = 33;
  opencl("kernel void k(global int* n) { atomic_inc(n + get_work_dim()); }").launch({.global = {width, height}}, ints);
  BOOST_TEST(ints.to_vector()[2] == 7 * 33);
}

BOOST_AUTO_TEST_CASE(opencl_has_no_limit_of_65535_groups_on_an_axis) {
  const Kernel kernel = opencl(R"(
    kernel void k(global int* out) {
      atomic_inc(out);
      atomic_max(out + 1, (int)get_group_id(1));
      atomic_max(out + 2, (int)get_global_id(1));
      out[3] = get_num_groups(1);
    })");
  kernel.launch({.global = {1, 140000}, .local = {1, 2}}, ints);
  BOOST_TEST(std::span<const int>(ints.to_vector()).first(4) == (std::vector{140000, 69999, 139999, 70000}),
             per_element());
}

BOOST_AUTO_TEST_CASE(values_of_every_shape_arrive) {
  struct Record {
    std::int8_t tag;
    double weight;
    std::array<std::int16_t, 3> parts;
  };
  const Kernel kernel = opencl(R"(
    typedef struct { char tag; double weight; short parts[3]; } Record;
    kernel void k(global double* out, char a, Record r, ushort b, float4 v, long c, int3 w, global int* none) {
      vstore8((double8)(a, r.tag + r.weight, r.parts[b - 60000], b, v.w, c, w.z, none == 0), 0, out);
    })");
  const Buffer<double> out(device, 8, 0);
  kernel.launch({.global = 1}, out, std::int8_t{-3}, Record{1, 0.5, {4, 5, 6}}, std::uint16_t{60002},
                std::array{1.F, 2.F, 3.F, 4.F}, std::int64_t{1} << 40, std::array{7, 8, 9, 0}, nullptr);
  BOOST_TEST(out.to_vector() == (std::vector<double>{-3, 1.5, 6, 60002, 4, 0x1p40, 9, 1}), per_element());
}

BOOST_AUTO_TEST_CASE(local_and_constant_pointers_get_their_own_memory) {
  const Kernel kernel = opencl(R"(
    int at(constant int* table, int i) { return table[i]; }
    kernel void k(global int* out, local char* bytes, constant int* table, local double4* wide) {
      local int declared[4];
      const int i = get_local_id(0);
      bytes[i % 3] = i % 3;
      wide[i] = 10 * i;
      declared[i] = at(table, i);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = bytes[2] + wide[3 - i].w + declared[3 - i];
    })");
  const Buffer<int> out(device, 4, 0);
  const Buffer<int> table(device, std::vector{100, 200, 300, 400});
  kernel.launch({.global = 4, .local = 4}, out, Local<char>(3), table, Local<double>(16));
  BOOST_TEST(out.to_vector() == (std::vector{432, 322, 212, 102}), per_element());
}

BOOST_AUTO_TEST_CASE(arguments_can_be_listed_at_run_time) {
  const std::vector arguments{Argument(ints), Argument(5)};
  opencl("kernel void k(global int* out, uint value) { *out = value; }").launch({.global = 1}, arguments);
  BOOST_TEST(ints.to_vector().front() == 5);
}

BOOST_AUTO_TEST_CASE(a_wrong_argument_is_named) {
  const Kernel kernel = opencl("kernel void k(global int* out, uint count, local int* scratch) {}");
  const Launch one{.global = 1};
  const Local<int> scratch(1);
  CHECK_FAILS(kernel.launch(one, ints, 1U), invalid_argument, "takes 3 arguments", "given 2");
  CHECK_FAILS(kernel.launch(one, 1, 1U, scratch), invalid_argument, "argument 0", "out", "pass a buffer");
  CHECK_FAILS(kernel.launch(one, Buffer<float>(device, 1, 0), 1U, scratch), invalid_argument, "buffer of float");
  CHECK_FAILS(kernel.launch(one, ints, 1.F, scratch), invalid_argument, "count", "uint32_t");
  CHECK_FAILS(kernel.launch(one, ints, std::size_t{1}, scratch), invalid_argument, "uint64_t", "uint32_t");
  CHECK_FAILS(kernel.launch(one, ints, -1, scratch), invalid_argument, "cannot hold");
  CHECK_FAILS(kernel.launch(one, ints, 1U, ints), invalid_argument, "scratch", "simgpu::Local");
  CHECK_FAILS(kernel.launch(one, ints, 1U, Local<int>(0)), invalid_argument, "size 0");
  CHECK_FAILS(kernel.launch(one, ints, 1U, Local<int>(1 << 28)), invalid_launch, "local memory", "limit");
}

BOOST_AUTO_TEST_CASE(a_wrong_shape_is_named) {
  const Kernel kernel = opencl("kernel void k() {}");
  CHECK_FAILS(kernel.launch({}), invalid_launch, "no global size");
  CHECK_FAILS(kernel.launch({.global = -1}), invalid_launch, "negative");
  CHECK_FAILS(kernel.launch({.global = 100, .local = 64}), invalid_launch, "100", "multiple", "64");
  CHECK_FAILS(kernel.launch({.global = 8, .local = 0}), invalid_launch, "no work-items");
  CHECK_FAILS(kernel.launch({.global = {512, 512}, .local = {512, 512}}), invalid_launch, "512x512", "limit");
  CHECK_FAILS(kernel.launch({.global = 1, .shared_bytes = 4}), invalid_launch, "dynamic shared memory");
  CHECK_FAILS(kernel.launch({.global = std::size_t{1} << 60}), invalid_launch, "groups");
}

BOOST_AUTO_TEST_CASE(a_required_group_size_is_used_and_enforced) {
  const Kernel kernel =
      opencl("__attribute__((reqd_work_group_size(8, 2, 1))) kernel void k(global int* n) { *n = get_local_size(0); }");
  kernel.launch({.global = {32, 2}}, ints);
  BOOST_TEST(ints.to_vector().front() == 8);
  CHECK_FAILS(kernel.launch({.global = 32, .local = 16}, ints), invalid_launch, "reqd_work_group_size", "8x2");
}

BOOST_AUTO_TEST_CASE(cuda_limits_are_enforced, *boost::unit_test::precondition(runs_cuda)) {
  const Kernel kernel = Program::cuda(device, "__global__ void __launch_bounds__(64) k() {}").kernel("k");
  CHECK_FAILS(kernel.launch(grid(1, 128)), invalid_launch, "__launch_bounds__", "64");
  CHECK_FAILS(kernel.launch(grid({1, 70000}, 1)), invalid_launch, "70000", "65535");
  CHECK_FAILS(kernel.launch(grid(1, 1, 1 << 20)), invalid_launch, "shared memory");
  CHECK_FAILS(kernel.launch({.global = 1, .offset = 1}), invalid_launch, "no global offset");
}

BOOST_AUTO_TEST_CASE(dynamic_shared_memory_may_exceed_48_kb, *boost::unit_test::precondition(runs_cuda)) {
  const auto result = run_cuda(R"(
    __global__ void k(int* out) {
      extern __shared__ int all[];
      for (int i = threadIdx.x; i < 16000; i += 32) all[i] = i;
      __syncthreads();
      *out = all[15999];
    })",
                               grid(1, 32, 64000), std::vector{0});
  BOOST_TEST(result.front() == 15999);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
