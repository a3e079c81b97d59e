// The findings of the `bounds` check, and what a finding holds.
#include <fmt/format.h>

#include "sim/simulated.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(bounds, Simulated)

BOOST_AUTO_TEST_CASE(a_report_tells_the_whole_story) {
  const Buffer<float> image(device, 8, 0.F, {.label = "image"});
  const Kernel kernel = Program::opencl(device,
                                        "float next(global float* p, int i) { return p[i + 1]; }\n"
                                        "kernel void blur(global float* in, global int* out) {\n"
                                        "  out[get_global_id(0)] = next(in, get_global_id(0));\n"
                                        "}",
                                        {.name = "blur.cl"})
                            .kernel("blur");
  const unsigned line = __LINE__ + 1;
  kernel.launch({.global = 12, .local = 4}, image, ints);
  const std::vector<Finding> found = findings_of(device);
  BOOST_TEST_REQUIRE(found.size() == 1U);
  BOOST_TEST(to_string(found.front()) ==
             fmt::format("blur.cl:1:45: out-of-bounds: read of 4 bytes at index 8 of \"image\" (buffer 2, 8 floats, "
                         "parameter `in`)\n"
                         "    1 | float next(global float* p, int i) {{ return p[i + 1]; }}\n"
                         "      |                                             ^\n"
                         "  called from blur at blur.cl:3:27\n"
                         "  in kernel blur, work-item 7 of group 1; launched at {}:{}; seed 0; 5 times",
                         __FILE__, line));
  BOOST_TEST((found.front().memory == Finding::Memory{2, "image", "in", 32, 32}));
}

BOOST_AUTO_TEST_CASE(each_way_to_launch_records_its_line) {
  const Kernel kernel = Program::opencl(device, "kernel void k(global int* p) { p[-1] = 0; }").kernel("k");
  const Launch shape{.global = 1};
  const unsigned line = __LINE__ + 1;
  kernel.launch(shape, ints);
  device.default_queue().launch(kernel, {.global = 1}, ints);
  const std::vector<Finding> found = findings_of(device);
  BOOST_TEST_REQUIRE(found.size() == 2U);
  BOOST_TEST(found[0].launched_at.line == line);
  BOOST_TEST(found[1].launched_at.line == line + 1);
}

BOOST_AUTO_TEST_CASE(a_bad_write_changes_nothing_and_the_device_goes_on) {
  const Buffer<int> neighbour(device, 64, 0);
  const auto found = finding("kernel void k(global int* p) { p[get_global_id(0)] = 1; }", {.global = 4096}, ints);
  BOOST_TEST(found.count == 4096U - 64);
  BOOST_TEST(ints.to_vector() == std::vector(64, 1), per_element());
  BOOST_TEST(neighbour.to_vector() == std::vector(64, 0), per_element());
}

BOOST_AUTO_TEST_CASE(no_distance_reaches_another_buffer) {
  const Buffer<int> other(device, 64, 0);
  for (const std::int64_t index : {std::int64_t{1} << 20, std::int64_t{1} << 42, -(std::int64_t{1} << 50)}) {
    const auto found = finding("kernel void k(global int* p, long i) { p[i] = 1; }", {.global = 1}, ints, index);
    BOOST_TEST(is(found, out_of_bounds, 1, "\"ints\""));
  }
}

BOOST_AUTO_TEST_CASE(every_space_is_guarded) {
  const auto in = [&](const std::string& declarations) {
    return finding(declarations + "\n*p = a[*p + 4]; }", {.global = 1}, ints);
  };
  BOOST_TEST(is(in("constant int a[4] = {1}; kernel void k(global int* p) {"), out_of_bounds, 2, "`a` (constant"));
  BOOST_TEST(is(in("kernel void k(global int* p) { local int a[4];"), out_of_bounds, 2, "`a` (local"));
  BOOST_TEST(is(in("kernel void k(global int* p) { int a[4] = {1};"), out_of_bounds, 2, "`a` (private"));
  BOOST_TEST(is(in("__device__ int a[4]; __global__ void k(int* p) {"), out_of_bounds, 2, "`a` (global"));
  BOOST_TEST(is(in("__global__ void k(int* p) { extern __shared__ int a[];"), out_of_bounds, 2, "0 ints"));
}

BOOST_AUTO_TEST_CASE(the_optimiser_deletes_no_defect) {
  const auto found = findings(R"(kernel void k(global int* p) {
    int a[2] = {0, 0};
    a[2] = 1;
    int unused = p[64];
  })",
                              {.global = 1}, ints);
  BOOST_TEST_REQUIRE(found.size() == 2U);
  BOOST_TEST(is(found[0], out_of_bounds, 3));
  BOOST_TEST(is(found[1], out_of_bounds, 4));
}

BOOST_AUTO_TEST_CASE(library_functions_are_blamed_on_their_call) {
  for (const char* call : {"vstore4((int4)0, 0, p + 61)", "atomic_inc(p + 64)", "frexp(1.0f, p + 64)",
                           "vstore_half(1.0f, 128, (global half*)p)"}) {
    BOOST_TEST(is(finding(fmt::format("kernel void k(global int* p) {{\n{}; }}", call), {.global = 1}, ints),
                  out_of_bounds, 2));
  }
  for (const char* call : {"atomicAdd(p + 64, 1)", "memset(p, 0, 257 + *p)", "*p = __ldg(p - 1)"}) {
    BOOST_TEST(
        is(finding(fmt::format("__global__ void k(int* p) {{\n{}; }}", call), {.global = 1}, ints), out_of_bounds, 2));
  }
}

BOOST_AUTO_TEST_CASE(pointers_that_point_nowhere_are_named) {
  const Launch one{.global = 1};
  BOOST_TEST(is(finding("__global__ void k(int* p) { p[3] = 1; }", one, nullptr), out_of_bounds, 1, "null pointer"));
  BOOST_TEST(
      is(finding("__global__ void k(long a) { *(int*)a = 1; }", one, 0x7f0000001000L), out_of_bounds, 1, "no buffer"));
  BOOST_TEST(is(finding("__global__ void k(long a) { ((void (*)())a)(); }", one, 8L), out_of_bounds, 1, "no function"));

  const Buffer<std::uint64_t> kept(device, 1, 0);
  BOOST_TEST(
      findings("__global__ void k(int** kept, int* p) { *kept = p; }", one, kept, Buffer<int>(device, 1, 0)).empty());
  BOOST_TEST(is(finding("__global__ void k(int** kept) { **kept = 1; }", one, kept), use_after_free, 1,
                "buffer 3, which has been destroyed"));
}

BOOST_AUTO_TEST_CASE(a_misaligned_access_names_the_alignment) {
  const auto found = finding("kernel void k(global int* p) { *(global int4*)(p + 2) = 1; }", {.global = 1}, ints);
  BOOST_TEST(is(found, misaligned, 1, "multiple of 16"));
  BOOST_TEST(findings(R"(
    typedef struct __attribute__((packed)) { char tag; int value; } Packed;
    kernel void k(global Packed* p) { p[1].value = 1; })",
                      {.global = 1}, Buffer<std::byte>(device, 10, {}))
                 .empty());
}

BOOST_AUTO_TEST_CASE(endless_recursion_overflows_the_stack) {
  const auto found = finding(R"(__device__ int deeper(int n) { return 1 + deeper(n + 1); }
    __global__ void k(int* p) { *p = deeper(0); })",
                             {.global = 1}, ints);
  BOOST_TEST(is(found, out_of_bounds, 1, "private memory"));
}

BOOST_AUTO_TEST_CASE(one_defect_sets_off_no_others) {
  const auto found = finding("__global__ void k(int* p) { assert(p[0] / p[64] == 1); }", {.global = 1}, ints);
  BOOST_TEST(found.kind == out_of_bounds);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
