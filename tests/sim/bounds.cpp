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
  BOOST_TEST(other.to_vector() == std::vector(64, 0), per_element());
}

BOOST_AUTO_TEST_CASE(a_kernel_keeps_to_a_buffers_flags) {
  const Buffer<int> input(device, 1, 1, {.label = "input", .flags = MemoryFlags::read_only});
  const Buffer<int> output(device, 1, 1, {.flags = MemoryFlags::write_only});
  constexpr auto copy = "kernel void k(global int* to, global int* from) { *to = *from; }";
  BOOST_TEST(findings(copy, {.global = 1}, output, input).empty());
  BOOST_TEST(is(finding(copy, {.global = 1}, input, ints), access_flags, 1, "read-only"));
  BOOST_TEST(is(finding(copy, {.global = 1}, ints, output), access_flags, 1, "write-only"));
  BOOST_TEST(is(finding("__constant__ int c; __global__ void k(int* p) { *(*p ? &c : p) = 1; }", grid(1, 1),
                        Buffer<int>(device, 1, 1)),
                access_flags, 1, "`c`"));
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

BOOST_AUTO_TEST_CASE(an_index_stays_in_its_row_or_member) {
  const auto with = [&](const std::string& access) {
    return findings(
        "struct Node { int pair[2], only[1], tail[1]; }; __global__ void k(Node* nodes, int two) {\n"
        "int grid[3][2] = {}; auto rows = (int (*)[2])nodes;" +
            access + "; }",
        grid(1, 1), ints, 2);
  };
  for (const char* past : {"grid[0][two] = 1", "grid[1][-1] = 1", "rows[1][two] = 1", "nodes[1].pair[two] = 1",
                           "nodes->only[two - 1] = 1"}) {
    const auto found = with(past);
    BOOST_TEST_REQUIRE(found.size() == 1U, past);
    BOOST_TEST(is(found[0], out_of_bounds, 2, "outside a row or member array"));
  }
  for (const char* lawful :
       {"(&grid[0][0])[two] = 1", "(&grid[0][two])[-1] = 1", "rows[two][1] = 1", "nodes->tail[two] = 1"})
    BOOST_TEST(with(lawful).empty(), lawful);
}

BOOST_AUTO_TEST_CASE(an_index_stays_in_its_vector) {
  constexpr auto source = R"(kernel void k(global int* p, int to, int from) {
    int4 v = (int4)(1, 2, 3, 4);
    v[to] = 5;
    *p = v[from]; })";
  BOOST_TEST(findings(source, {.global = 1}, ints, 3, 3).empty());
  BOOST_TEST(is(finding(source, {.global = 1}, ints, 4, 0), out_of_bounds, 3, "write at index 4 is outside a vector"));
  BOOST_TEST(is(finding(source, {.global = 1}, ints, 0, -1), out_of_bounds, 4, "read at index -1 is outside a vector"));
}

BOOST_AUTO_TEST_CASE(an_index_stays_in_its_vector_in_memory) {
  constexpr auto source = R"(kernel void k(global int* p, int to, int from) {
    global int4* v = (global int4*)p;
    v[1][to] = 5;
    *p = v[1][from]; })";
  BOOST_TEST(findings(source, {.global = 1}, ints, 3, 3).empty());
  BOOST_TEST(is(finding(source, {.global = 1}, ints, 4, 0), out_of_bounds, 3, "write at index 4 is outside a vector"));
  BOOST_TEST(is(finding(source, {.global = 1}, ints, 99, 0), out_of_bounds, 3, "index 99 is outside a vector"));
  BOOST_TEST(is(finding(source, {.global = 1}, ints, 0, -1), out_of_bounds, 4, "read at index -1 is outside a vector"));
}

BOOST_AUTO_TEST_CASE(a_private_variable_ends_with_its_scope) {
  const auto with = [&](const std::string& body) {
    return findings(
        "struct Guard { int* cell; int own[2]; __device__ ~Guard() { *cell = own[*cell & 1]; } };"
        "__device__ const int& least(int a, int b) { return *(a < b ? &a : &b); }"
        "__global__ void k(int* p) {\n" +
            body + "}",
        grid(1, 1), ints);
  };
  for (const char* late : {"int* q; { int x = 1; q = &x; } *p = *q;", "*p = least(p[1], p[2]);",
                           "int* kept[2] = {p, p}; { int x = 1; kept[p[1]] = &x; } *p = *kept[p[1]];"}) {
    const auto found = with(late);
    BOOST_TEST_REQUIRE(found.size() == 1U, late);
    BOOST_TEST(is(found[0], use_after_free, 2, "scope has ended"));
  }
  for (const char* lawful : {"{ Guard guard{p, {2, 4}}; }", "int* q = p; if (p[1] == 9) { int x; q = &x; } *p = *q;",
                             "for (int i = 0; i < 2; ++i) { int a[2] = {i, i}; [&] { *p = a[p[1]]; }(); }"}) {
    BOOST_TEST(with(lawful).empty(), lawful);
  }
}

BOOST_AUTO_TEST_CASE(an_array_has_only_its_declared_alignment) {
  const Buffer<std::byte> quad(device, 16, {});
  const auto with = [&](const std::string& declaration, const std::string& use) {
    return findings("struct Quad { float cells[4]; }; __device__ float table[8]; __global__ void k(float4* p) {\n" +
                        declaration + ";" + use + "; }",
                    grid(1, 1), quad);
  };
  for (const char* use : {"*(float4*)&a[4] = *p", "reinterpret_cast<float4&>(a[0]) = *p",
                          "float4* q = (float4*)a; *q = *p", "*(double*)a = p->x"}) {
    for (const char* declaration : {"float a[8]", "__shared__ float a[8]", "auto& a = table"}) {
      const auto found = with(declaration, use);
      BOOST_TEST_REQUIRE(found.size() == 1U, declaration << "; " << use);
      BOOST_TEST(is(found[0], misaligned, 2, "declared with an alignment of 4"));
    }
    BOOST_TEST(with("alignas(16) float a[8]", use).empty(), use);
  }
  BOOST_TEST(with("__shared__ Quad a[2]; Quad b{}", "a[1] = b; *(float4*)p = {}; memcpy(p, a + 1, 16)").empty());
  BOOST_TEST(
      is(finding("kernel void k(global float4* p) { local float a[8]; *(local float4*)a = *p; }", {.global = 1}, quad),
         misaligned, 1));
}

BOOST_AUTO_TEST_CASE(a_load_that_is_partly_outside_keeps_its_valid_lanes) {
  const Buffer<int> in(device, std::vector{1, 2, 3, 4, 5, 6});
  const auto found =
      finding("kernel void k(global int* in, global int4* out) { *out = vload4(1, in); }", {.global = 1}, in, ints);
  BOOST_TEST(is(found, out_of_bounds, 1));
  BOOST_TEST(found.count == 1U);
  BOOST_TEST(ints.view(0, 4).to_vector() == (std::vector{5, 6, 0, 0}), per_element());
}

BOOST_AUTO_TEST_CASE(the_ranges_of_a_copy_must_not_overlap) {
  BOOST_TEST(
      is(finding("__global__ void k(int* p) { memcpy(p + 1, p, 8); }", grid(1, 1), ints), aliasing, 1, "overlaps"));
  BOOST_TEST(
      findings("__global__ void k(int* p) { memcpy(p + 2, p, 8); __builtin_memmove(p + 1, p, 8); }", grid(1, 1), ints)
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
