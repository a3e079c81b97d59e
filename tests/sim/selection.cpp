// Turning checks off, suppressing findings, and running with no checks.
#include "sim/simulated.hpp"
#include "sim/thread_count.hpp"

namespace simgpu::test {
namespace {

using Kinds = std::vector<Finding::Kind>;

Kinds kinds_with(const sim::Options& options) {
  const Device device = sim::open(options);
  Program::opencl(device, R"(kernel void faulty(global int* p) {
    p[0] = get_global_id(0);
    p[9] = 1;
    int x; if (x) p[1] = 1;
  })",
                  {.name = "kernels/faulty.cl"})
      .kernel("faulty")
      .launch({.global = 2}, Buffer<int>(device, 2, 0));
  Kinds kinds;
  for (const Finding& finding : findings_of(device)) kinds.push_back(finding.kind);
  std::ranges::sort(kinds);
  return kinds;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(selection)

BOOST_AUTO_TEST_CASE(each_check_can_be_turned_off) {
  BOOST_TEST(kinds_with({.checks = "all"}) == (Kinds{out_of_bounds, uninitialized, data_race}), per_element());
  BOOST_TEST(kinds_with({.checks = "all,-race"}) == (Kinds{out_of_bounds, uninitialized}), per_element());
  BOOST_TEST(kinds_with({.checks = "race, sync"}) == (Kinds{data_race}), per_element());
  const Setting checks("SIMGPU_CHECKS", "bounds");
  BOOST_TEST(kinds_with({}) == (Kinds{out_of_bounds}), per_element());
  CHECK_FAILS(sim::open({.checks = "-race"}), invalid_argument, "all,-race");
  CHECK_FAILS(sim::open({.checks = "uniform-writes"}), invalid_argument, "without race");
}

BOOST_AUTO_TEST_CASE(a_defect_that_ends_its_launch_cannot_be_hidden) {
  for (const char* source : {"__global__ void k(long a, int* p) { *p = ((int (*)())a)(); }",
                             "__device__ int deeper(int n) { return 1 + deeper(n + 1); }\n"
                             "__global__ void k(long a, int* p) { *p = deeper(a); }"}) {
    for (const auto& options :
         {sim::Options{.checks = "race"}, sim::Options{.checks = "all", .suppress = {"kernel=k"}}}) {
      const Device device = sim::open(options);
      Program::cuda(device, source).kernel("k").launch(grid(1, 1), 8L, Buffer<int>(device, 1, 0));
      const std::vector<Finding> found = findings_of(device);
      BOOST_TEST((found.size() == 1 && found.front().kind == out_of_bounds), source);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_finding_is_hidden_by_a_rule_whose_parts_all_match) {
  const auto left_by = [](const std::string& rules) { return kinds_with({.checks = "all", .suppress = {rules}}); };
  BOOST_TEST(left_by("kind=data-race; file=faulty.cl, line=3") == (Kinds{uninitialized}), per_element());
  BOOST_TEST(left_by("\xEF\xBB\xBF# known\rkernel=fau* # all of it\r\n").empty());
  BOOST_TEST(left_by("kernel=other\nfile=*.cu\nkind=data-race,line=3\nfile=ulty.cl").size() == 3U);
  const Setting rules("SIMGPU_SUPPRESS", "kind=uninitialized");
  BOOST_TEST(left_by("line=2") == (Kinds{out_of_bounds}), per_element());
}

BOOST_AUTO_TEST_CASE(a_bad_rule_is_named) {
  CHECK_FAILS(sim::open({.suppress = {"kind=race"}}), invalid_argument, "kind=race", "data-race");
  CHECK_FAILS(sim::open({.suppress = {"kind=hang"}}), invalid_argument, "must be one of");
  CHECK_FAILS(sim::open({.suppress = {"line=x"}}), invalid_argument, "number");
  for (const char* rule : {"blur.cl", "files", "kind=", "colour=red"})
    CHECK_FAILS(sim::open({.suppress = {rule}}), invalid_argument, "each part");
}

BOOST_FIXTURE_TEST_CASE(a_kernel_keeps_to_a_buffers_flags, Simulated) {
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

BOOST_AUTO_TEST_CASE(the_number_of_threads_changes_no_result) {
  // The last three depend on the order of groups, and so may not use threads.
  for (const auto& [statement, is_parallel] : {std::pair{"p[1 + i] = as_uint(sin((float)i))", true},
                                               {"atomic_add(p + i % 3, i)", true},
                                               {"p[1 + atomic_inc(p)] = i", false},
                                               {"atomic_xchg(p + i % 3, i)", false},
                                               {"if (i % 2) atomic_add(p, i); else atomic_xor(p, i)", false}}) {
    const auto source = std::string("kernel void k(global uint* p) { uint i = get_global_id(0);") + statement + ";}";
    const auto result_with = [&source, expects_threads = is_parallel](std::uint64_t threads) {
      const Device device = sim::open({.seed = 3, .checks = "none", .threads = threads});
      const Kernel kernel = Program::opencl(device, source).kernel("k");
      const Buffer<unsigned> cells(device, (1 << 20) + 1, 0U);
      const std::uint64_t before = threads_started();
      kernel.launch({.global = 1 << 20, .local = 64}, cells);
      auto result = cells.to_vector();
      BOOST_TEST(threads_started() - before == (expects_threads ? threads - 1 : 0), source << " on " << threads);
      return result;
    };
    const auto alone = result_with(1);
    BOOST_TEST((result_with(2) == alone && result_with(7) == alone), source);
  }
}

BOOST_AUTO_TEST_CASE(work_items_in_lockstep_give_the_bytes_of_checked_ones) {
  for (const char* body : {
           "for (int k = 0; k < n; ++k) sum += p[k] * (l + 0.1f);",
           "for (int k = 0; k < n + l; ++k) sum += p[k] * 0.3f;",
           "float4 v = 0; for (int k = 0; k < n; ++k) v += vload4(k, p) * l; sum = v.x + v.w;",
           "for (int k = 0; k < n + get_group_id(0); ++k) { s[l] = sum + p[l]; barrier(CLK_LOCAL_MEM_FENCE); sum += "
           "s[(l + k) % 37]; barrier(CLK_LOCAL_MEM_FENCE); }",
           "int last = 0; for (int k = 0; k < n; ++k) { if (p[k + l] > 0.9f) last = k; barrier(CLK_LOCAL_MEM_FENCE); } "
           "sum = last;",
           "float own[4] = {0}; for (int k = 0; k < n; ++k) { own[(k + l) & 3] += p[k]; barrier(CLK_LOCAL_MEM_FENCE); "
           "} "
           "sum = own[n & 3];",
           "if (get_group_id(0) == 1) return; s[l] = l; barrier(CLK_LOCAL_MEM_FENCE); if (l > 30) return; sum = s[l + "
           "1];",
       }) {
    const auto result_with = [body](const char* checks) {
      const Device device = sim::open({.checks = checks});
      const Buffer<float> sums(device, 3 * 37, -1.F);
      Program::opencl(device,
                      std::string("kernel void k(global float* sums, global const float* p, int n) { local float "
                                  "s[37]; int l = get_local_id(0); float sum = 0;") +
                          body + "sums[get_global_id(0)] = sum; }")
          .kernel("k")
          .launch({.global = 3 * 37, .local = 37}, sums,
                  Buffer<float>(device, tabulate(400, [](int i) { return static_cast<float>(i * 37 % 101) / 101; })),
                  50);
      return sums.to_vector();
    };
    BOOST_TEST((result_with("none") == result_with("all")), body);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
