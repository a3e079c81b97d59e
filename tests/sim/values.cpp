// The `uninit`, `sync` and `non-finite` checks: what is followed through values, and when it matters.
#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

struct Followed : Simulated {
  /// The statements have `p`, which is zeroed, and `u`, which is uninitialised.
  std::vector<Finding> in_opencl(const std::string& body) {
    return findings("kernel void k(global int* p, global int* u) {" + body + "}", {.global = 1}, ints,
                    Buffer<int>::uninitialized(device, 64));
  }

  std::vector<Finding> in_cuda(const std::string& body, const std::string& head = {}, int threads = 1) {
    return findings(head + "__global__ void k(int* p, int* u) { const int t = threadIdx.x;" + body + "}",
                    grid(1, threads), ints, Buffer<int>::uninitialized(device, 64));
  }
};

boost::test_tools::assertion_result only(const std::vector<Finding>& found, Finding::Kind kind,
                                         const std::string& words) {
  if (found.size() == 1) return is(found.front(), kind, found.front().where.line, words);
  boost::test_tools::assertion_result result(false);
  result.message() << found.size() << " findings: " << Fault(found).what();
  return result;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(values, Followed)

BOOST_AUTO_TEST_CASE(an_uninitialised_value_matters_in_five_ways) {
  BOOST_TEST(only(in_opencl("if (*u > 0) *p = 1;"), uninitialized, "decides a branch"));
  BOOST_TEST(only(in_opencl("*p = p[*u];"), uninitialized, "address"));
  BOOST_TEST(only(in_opencl("atomic_add(p, *u);"), uninitialized, "operand"));
  BOOST_TEST(only(in_opencl("atomic_inc(u);"), uninitialized, "updated atomically"));
  BOOST_TEST(only(in_opencl("*p = sqrt((float)*u);"), uninitialized, "stored to global"));
}

BOOST_AUTO_TEST_CASE(the_runtime_loses_no_uninitialised_value) {
  BOOST_TEST(only(in_cuda("*(float*)p = __fadd_rz(*(float*)u, 1);"), uninitialized, "stored to global"));
  BOOST_TEST(in_cuda("float sum = __fadd_rz(*(float*)u, 1); *(float*)p = p[9] ? sum : 0;").empty());
  BOOST_TEST(only(in_cuda("void* block; if (p[9]) block = malloc(4); free(block);"), uninitialized, "`block`"));
  BOOST_TEST(only(in_cuda("int bytes; if (p[9]) bytes = 4; free(malloc(bytes));"), uninitialized, "`bytes`"));
  BOOST_TEST(only(in_cuda(R"(__shared__ int s[2]; s[0] = s[1] = 1;
    const unsigned place = __cvta_generic_to_shared(s + (*u & 1));
    asm volatile("ld.shared.b32 %0, [%1];" : "=r"(*p) : "r"(place));)"),
                  uninitialized, "address"));
}

BOOST_AUTO_TEST_CASE(a_discarded_value_is_no_finding) {
  BOOST_TEST(
      in_opencl("int x = *u; *p = select(x + 1, 3, 1 + p[9]); p[1] = x & p[9]; p[2] = bitselect(x, 0, -1 - p[9]);")
          .empty());
  BOOST_TEST(in_opencl("float4 v; v.xy = 1; vstore2(convert_int2(sin(v * 2).yx), 0, p);").empty());
  BOOST_TEST(in_opencl("int4 v; v.w = 1; *p = shuffle(v, (uint2)(3 + p[9])).x; atomic_xchg(u, 1); p[1] = *u;").empty());
  BOOST_TEST(in_cuda("unsigned m = min((unsigned)*u, 4u); *p = p[9] ? m : 0;").empty());
  BOOST_TEST(only(in_opencl("float4 v; v.xy = 1; vstore2(convert_int2(sin(v * 2).yz), 0, p);"), uninitialized, "`v`"));
}

BOOST_AUTO_TEST_CASE(a_variable_that_is_never_assigned_is_found_in_each_use) {
  for (const char* use :
       {"*p = x;", "*p = x * 3 + 1;", "if (x < 3) *p = 1;", "if (x > 0.5f) *p = 1;", "*p = p[x & 1];"})
    BOOST_TEST(only(in_cuda(std::string("int x; ") + use), uninitialized, "`x`"), use);
}

BOOST_AUTO_TEST_CASE(copies_and_bit_fields_carry_the_state) {
  const std::string head =
      "struct Bits { unsigned a : 3, b : 9; }; struct Pair { int x, y; }; __device__ Pair half() { Pair r; r.x = 1; "
      "return r; }";
  BOOST_TEST(in_cuda("Bits* b = (Bits*)u; b->a = 5; Bits own; own.b = 2; *p = b->a + own.b;", head).empty());
  BOOST_TEST(only(in_cuda("Bits* b = (Bits*)u; b->a = 5; *p = b->b;", head), uninitialized, "parameter `u`"));
  BOOST_TEST(in_cuda("*(Pair*)u = half(); memcpy(u + 2, u, 8); *p = u[2];", head).empty());
  BOOST_TEST(only(in_cuda("*(Pair*)u = half(); memcpy(u + 2, u, 8); *p = u[3];", head), uninitialized, "index 3"));
}

BOOST_AUTO_TEST_CASE(the_origin_is_where_the_value_was_first_read) {
  const auto found = in_cuda(R"(
    __shared__ int a[4], b[4];
    int unused = u[0];
    b[t] = a[2] + 1;
    __syncthreads();
    p[0] = twice(__shfl_sync(1, b[0], 0), 3);
    p[1] = b[0];)",
                             "__device__ int twice(int x, int n) { return n == 0 ? x : twice(2 * x, n - 1); }");
  BOOST_TEST_REQUIRE(only(found, uninitialized, "index 2 of `a`"));
  BOOST_TEST(found.front().where.line == 6U);
  BOOST_TEST(found.front().other.value_or(SourceLocation{}).line == 4U);
}

BOOST_AUTO_TEST_CASE(a_variable_is_new_in_each_round_and_local_memory_in_each_group) {
  BOOST_TEST(
      only(in_opencl("for (int i = 0; i < 2; ++i) { int x; if (i == p[9]) x = 1; p[i] = x; }"), uninitialized, "`x`"));
  constexpr auto source =
      "kernel void k(global int* p) { local int s; if (get_group_id(0) == 0) s = 1; p[get_group_id(0)] = s; }";
  BOOST_TEST(finding(source, {.global = 2, .local = 1}, ints).group[0] == 1U);
}

BOOST_AUTO_TEST_CASE(a_buffer_keeps_its_state_between_launches_and_in_copies) {
  constexpr auto read = "kernel void k(global int* p, global int* u, int i) { *p = u[i]; }";
  for (const std::size_t size : {std::size_t{2}, std::size_t{5} << 20}) {
    auto half = Buffer<int>::uninitialized(device, size);
    BOOST_TEST(findings("kernel void k(global int* u) { *u = 1; }", {.global = 1}, half).empty());
    const Buffer<int> copy = half;
    half.fill(0);
    BOOST_TEST(findings(read, {.global = 1}, ints, half, 1).empty());
    BOOST_TEST(findings(read, {.global = 1}, ints, copy, 0).empty());
    BOOST_TEST(finding(read, {.global = 1}, ints, copy, static_cast<int>(size - 1)).kind == uninitialized);
  }
}

BOOST_AUTO_TEST_CASE(an_endless_loop_of_findings_ends_the_launch) {
  device = sim::open({.checks = "all", .max_steps = UINT64_MAX});
  ints = Buffer<int>(device, 64, 0);
  BOOST_TEST(only(in_opencl("while (*u != 1) {}"), uninitialized, "branch"));
  BOOST_TEST(only(in_cuda("if (t == 0) *p = 2; else while (*p != 1) {}", "", 2), data_race, "write"));
}

BOOST_AUTO_TEST_CASE(warp_operations_need_matching_masks) {
  BOOST_TEST(only(in_cuda("__syncwarp(t == 0 ? 3 : 7);", "", 3), warp_sync, "with the mask 0x00000007"));
  BOOST_TEST(only(in_cuda("if (t < 8) p[t] = __shfl_down_sync(~0u, t, 1);", "", 32), warp_sync, "lane 8"));
  BOOST_TEST(only(in_cuda("if (t < 8) __syncwarp(); __syncthreads();", "", 32), hang, "deadlock"));
  BOOST_TEST(in_cuda("if (t < 8) __syncwarp(); else __syncwarp();", "", 32).empty());
}

BOOST_AUTO_TEST_CASE(only_ptx_barriers_may_be_met_from_different_places) {
  BOOST_TEST(only(in_cuda("if (t < 32) wait(); else wait();", "__device__ void wait() { __syncthreads(); }", 64),
                  barrier_divergence, "another"));
  BOOST_TEST(in_cuda(R"(if (t < 32) asm volatile("bar.sync 1;"); else asm volatile("bar.sync 1;");)", "", 64).empty());
}

BOOST_AUTO_TEST_CASE(ptx_barriers_with_different_numbers_never_meet) {
  const auto with = [&](const std::string& number) {
    return in_cuda(R"(p[t] = t; asm volatile("bar.sync %0;" : : "r"()" + number + R"() : "memory"); u[t] = p[63 - t];)",
                   "", 64);
  };
  for (const char* same : {"0", "3", "t / 64", "1 + t / 64"}) BOOST_TEST(with(same).empty(), same);
  for (const char* other : {"t / 32", "1 + t / 32"}) BOOST_TEST(only(with(other), hang, "deadlock"), other);
}

BOOST_AUTO_TEST_CASE(a_barrier_fences_what_its_flags_say_at_run_time) {
  constexpr auto source = R"(kernel void k(global int* p, uint flags) {
    local int tile[2];
    tile[get_local_id(0)] = 1;
    barrier(flags);
    p[get_local_id(0)] = tile[1 - get_local_id(0)]; })";
  for (const unsigned flags : {0U, 1U, 2U, 3U})
    BOOST_TEST(findings(source, grid(1, 2), ints, flags).empty() == (flags % 2 == 1), flags);
}

BOOST_AUTO_TEST_CASE(non_finite_names_the_first_line_and_only_on_request) {
  constexpr auto source = R"(kernel void k(global float* p) {
    float given = fmax(-INFINITY, p[0]) + INFINITY;
    float made = log(p[0] - 1);
    p[1] = given + made * 2; })";
  BOOST_TEST(findings(source, {.global = 1}, Buffer<float>(device, 2, 0)).empty());
  device = sim::open({.checks = "all,non-finite"});
  BOOST_TEST(is(finding(source, {.global = 1}, Buffer<float>(device, 2, 0)), non_finite, 3, "NaN"));
  BOOST_TEST(is(finding(source, {.global = 1}, Buffer<float>(device, 2, 1)), non_finite, 3, "infinity"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
