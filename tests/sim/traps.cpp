// Divisions, assertions, hangs, and what the simulator refuses to run.
#include <algorithm>
#include <limits>

#include "sim/simulated.hpp"

namespace simgpu::test {

BOOST_FIXTURE_TEST_SUITE(traps, Simulated)

BOOST_AUTO_TEST_CASE(only_an_integer_divided_by_zero_is_a_finding) {
  BOOST_TEST(is(finding("kernel void k(global int* p) { *p = 7 % *p; }", {.global = 1}, ints), division_by_zero, 1));
  BOOST_TEST(
      is(finding("kernel void k(global int2* p) { p[1] = 7 / p[1]; }", {.global = 1}, ints), division_by_zero, 1));
  constexpr auto harmless =
      "kernel void k(global int* p, int a, int b) { p[0] = a / b; p[1] = isinf(1.0f / p[2 + 8]); }";
  BOOST_TEST(findings(harmless, {.global = 1}, ints, std::numeric_limits<int>::min(), -1).empty());
  BOOST_TEST(ints.to_vector()[1] == 1);
}

BOOST_AUTO_TEST_CASE(a_quotient_by_zero_is_a_finding_only_where_it_matters) {
  const auto with = [&](const std::string& use) {
    return findings("kernel void k(global int* p) { int q = 7 / p[0];\n" + use + "; }", {.global = 1}, ints);
  };
  for (const char* discarded : {"", "p[1] = p[0] != 0 ? q : 0", "if (p[0] != 0) p[1] = q + 1", "p[1] = q & p[0]"})
    BOOST_TEST(with(discarded).empty(), discarded);
  for (const char* used : {"p[1] = p[0] == 0 ? q : 0", "if (p[0] == 0) p[q & 1] = 0",
                           "int s = 0; for (int i = 0; i <= p[0]; ++i) s += q; p[1] = s"}) {
    const auto found = with(used);
    BOOST_TEST_REQUIRE(found.size() == 1U, used);
    BOOST_TEST(is(found[0], division_by_zero, 1));
  }
}

BOOST_AUTO_TEST_CASE(an_assumption_must_hold) {
  constexpr auto few_threads = "__global__ void k() { __builtin_assume(threadIdx.x < 4); }";
  BOOST_TEST(findings(few_threads, grid(1, 4)).empty());
  BOOST_TEST(is(finding(few_threads, grid(1, 5)), assertion, 1, "assume"));
  constexpr auto aligned = "__global__ void k(int* p) { *(int*)__builtin_assume_aligned(p, 16) = 1; }";
  BOOST_TEST(findings(aligned, grid(1, 1), ints.view(4)).empty());
  BOOST_TEST(is(finding(aligned, grid(1, 1), ints.view(1)), assertion, 1, "assume"));
}

BOOST_AUTO_TEST_CASE(a_finding_speaks_its_kernel_s_language) {
  const std::string in_cuda =
      to_string(finding("__global__ void k() { __shared__ int cell; cell = threadIdx.x; }", grid(1, 2)));
  BOOST_TEST(in_cuda.find("(shared") != std::string::npos, in_cuda);
  BOOST_TEST(in_cuda.find("thread 1 of block 0") != std::string::npos, in_cuda);
  BOOST_TEST(in_cuda.find("work-item") == std::string::npos, in_cuda);
}

BOOST_AUTO_TEST_CASE(opencl_c_sees_no_macro_of_the_ptx_target) {
  BOOST_TEST(findings("#if defined __NVPTX__ || defined __PTX__ || defined __CUDA_ARCH__\n#error\n#endif\n"
                      "kernel void k(global int* p) { *p = 1; }",
                      {.global = 1}, ints)
                 .empty());
}

BOOST_AUTO_TEST_CASE(an_assertion_gives_its_condition_and_thread) {
  const auto found = finding("__global__ void k() {\nassert(threadIdx.y < 2); }", grid(1, {2, 3}));
  BOOST_TEST(is(found, assertion, 2, "threadIdx.y < 2"));
  BOOST_TEST(found.work_item[1] == 2U);
  BOOST_TEST(is(finding("__global__ void k() { __trap(); }", grid(1, 1)), assertion, 1, "trap"));
}

BOOST_AUTO_TEST_CASE(a_hang_is_blamed_on_the_loop_that_never_ends) {
  const auto found = finding(R"(kernel void k(global int* p) {
    for (int round = 0; round < 3; ++round)
      for (uchar i = 0; i < p[1] + 256; ++i)
        for (int j = 0; j < 20; ++j) p[0] += j;
  })",
                             {.global = 1}, ints);
  BOOST_TEST(is(found, hang, 3, "SIMGPU_MAX_STEPS"));
  BOOST_TEST(is(finding("__global__ void k() { while (true) {} }", grid(1, 1)), hang, 1));
  BOOST_TEST(is(finding("__global__ void k() { while (true) __syncthreads(); }", grid(1, 64)), hang, 1));
}

BOOST_AUTO_TEST_CASE(a_state_that_repeats_is_a_hang_with_no_limit_on_steps) {
  const Device patient = sim::open({.max_steps = INT64_MAX});
  const auto findings_in = [&](const std::string& body, const Launch& shape) {
    const Buffer<int> cells(patient, 4096, 0);
    const auto kernel = Program::cuda(patient, "__global__ void k(int* p) { " + body + " }").kernel("k");
    return sim::findings_of(patient, [&] { kernel.launch(shape, cells); });
  };
  const auto hang_in = [&](const std::string& body, const Launch& shape) {
    const auto found = findings_in(body, shape);
    return found.size() == 1 && found[0].kind == hang;
  };
  const auto ends = [&](const std::string& body, const Launch& shape) {
    return std::ranges::count(findings_in(body, shape), hang, &Finding::kind) == 0;
  };
  BOOST_TEST(hang_in("for (unsigned i = p[0]; i >= 0; --i) p[1] += i;", grid(1, 1)));
  BOOST_TEST(hang_in("float x = p[0]; while (x != 1) x += 0.3f; p[1] = x;", grid(1, 1)));
  BOOST_TEST(hang_in("for (int at = 0; at != -1; at = p[at]) ++p[4095];", grid(1, 1)));
  BOOST_TEST(hang_in("int n = 0; while (atomicAdd(p, 0) == 0) if (++n > 9) __nanosleep(n); p[1] = n;", grid(9, 64)));
  BOOST_TEST(hang_in("while (atomicCAS(p, 0, 1) != 0) {}", grid(4, 32)));
  BOOST_TEST(hang_in("int x = p[0]; while (__syncthreads_or(x != 3)) x ^= 1;", grid(2, 64)));

  // Each of these looks the same for a long time, and ends.
  BOOST_TEST(ends("for (long i = 0; *(volatile int*)p == 0; ++i) if (i == 20000000) *p = 1;", grid(1, 1)));
  BOOST_TEST(ends("for (int at = 0; p[1] < 5000000; at ^= 1) p[at] += at;", grid(1, 1)));
  BOOST_TEST(ends(R"(if (blockIdx.x == 0) while (atomicAdd(p, 0) == 0) {}
                         else for (int i = 0; i < 300000; ++i) atomicExch(p + (i != 299999), 1);)",
                  grid(2, 1)));
}

BOOST_AUTO_TEST_CASE(many_short_work_items_are_no_hang) {
  constexpr auto source = "kernel void k(global int* p) { int x = 1; while (x % 1000 != *p) x++; p[1] = x; }";
  BOOST_TEST(findings(source, {.global = 20000}, ints).empty());
}

BOOST_AUTO_TEST_CASE(a_work_item_that_polls_lets_the_others_run) {
  constexpr auto source = R"(__global__ void k(int* turn) {
    const int own = gridDim.x * blockDim.x - 1 - (blockIdx.x * blockDim.x + threadIdx.x);
    while (atomicCAS(turn, own, own + 1) != own) {}
  })";
  BOOST_TEST(findings(source, grid(4, 8), ints).empty());
  BOOST_TEST(ints.to_vector().front() == 32);
}

BOOST_AUTO_TEST_CASE(a_grid_barrier_hangs_when_the_groups_are_not_all_resident) {
  constexpr auto source = R"(__global__ void k(int* arrived) {
    if (threadIdx.x == 0) {
      atomicAdd(arrived, 1);
      while (atomicAdd(arrived, 0) < gridDim.x) {}
    }
    __syncthreads();
  })";
  const std::size_t resident = 2 * device.properties().compute_units;
  BOOST_TEST(findings(source, grid(resident, 1024), ints).empty());
  ints.fill(0);
  BOOST_TEST(is(finding(source, grid(resident + 1, 1024), ints), hang, 4));
}

BOOST_AUTO_TEST_CASE(a_call_through_an_alias_is_no_wild_call) {
  constexpr auto source = R"(extern "C" __device__ int next(int x) { return x + 1; }
    extern "C" __device__ int successor(int) __attribute__((alias("next")));
    __global__ void k(int* p) { if (successor(*p) != 1) __trap(); })";
  BOOST_TEST(findings(source, grid(1, 1), ints).empty());
}

BOOST_AUTO_TEST_CASE(canonicalize_keeps_an_ordinary_number) {
  constexpr auto source = "__global__ void k(float x) { if (__builtin_canonicalizef(x) != 1.5f) __trap(); }";
  BOOST_TEST(findings(source, grid(1, 1), 1.5F).empty());
}

BOOST_AUTO_TEST_CASE(what_cannot_run_is_refused_by_name_and_line) {
  const auto build = [&](const std::string& source) { return Program::cuda(device, source).kernel("k"); };
  CHECK_FAILS(build("__global__ void k() {\nasm(\"wgmma.fence.sync.aligned;\"); }"), unsupported, ":2", "wgmma");
  CHECK_FAILS(build("__global__ void k() { asm(\"bra ELSEWHERE;\"); }"), unsupported, "ELSEWHERE");
  CHECK_FAILS(build("__global__ void k(int* p) { asm(\"mov.b32 %0, 1 / 0;\" : \"=r\"(*p)); }"), unsupported, "1 / 0");
  CHECK_FAILS(build("__device__ int absent();\n__global__ void k() { absent(); }"), unsupported, ":2", "absent");
  CHECK_FAILS(
      build("__device__ void f(int n) { __syncthreads(); if (n) f(n - 1); }\n__global__ void k(int n) { f(n); }"),
      unsupported, ":1", "recursion");
}

BOOST_AUTO_TEST_CASE(a_pointer_to_an_undefined_variable_is_refused_by_name) {
  const auto program = Program::cuda(device, R"(
    extern __device__ int absent[];
    __device__ int* inner = absent + 1;
    __device__ int** outer = &inner;
    __global__ void k(int* out) { *out = **outer; })");
  CHECK_FAILS(program.kernel("k"), unsupported, "absent", "no definition");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
