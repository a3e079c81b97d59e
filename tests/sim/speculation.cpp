// Speculative code on any number of threads gives what exact code gives.
#include <regex>

#include "sim/simulated.hpp"
#include "sim/thread_count.hpp"

namespace simgpu::test {
namespace {

constexpr int items = 1 << 18;

struct Outcome {
  std::vector<unsigned> cells, fresh;
  std::string findings, printed;
  std::uint64_t helpers = 0;
};

/// `p` has a value for each work-item, and `u` has none. Both have room for as many again.
Outcome outcome_of(const std::string& body, std::uint64_t threads) {
  const Device device = sim::open({.seed = 3, .checks = "all", .threads = threads});
  const Kernel kernel = Program::cuda(device,
                                      "__global__ void k(unsigned* p, unsigned* u) { const unsigned i = blockIdx.x * "
                                      "128 + threadIdx.x, n = gridDim.x * 128; " +
                                          body + " }")
                            .kernel("k");
  const Buffer<unsigned> cells(device, tabulate(2 * items, [](int i) { return 7U * i; }));
  const auto fresh = Buffer<unsigned>::uninitialized(device, 2 * items);
  Outcome outcome;
  outcome.printed = captured(stdout, [&] {
    outcome.helpers = threads_started_by([&] {
      kernel.launch(grid(items / 128, 128), cells, fresh);
      for (const Finding& finding : findings_of(device)) outcome.findings += Fault({finding}).what();
    });
  });
  outcome.cells = cells.to_vector();
  outcome.fresh = fresh.to_vector();
  // Using all of it shows which cells have got a value.
  Program::opencl(device, "kernel void use(global uint* u) { u[get_global_id(0)] += 1; }")
      .kernel("use")
      .launch({.global = 2 * items, .local = 64}, fresh);
  for (const Finding& finding : findings_of(device)) outcome.findings += "then " + finding.message;
  outcome.findings = std::regex_replace(outcome.findings, std::regex("buffer [0-9]+"), "buffer");
  return outcome;
}

/// Returns the outcome on seven threads.
Outcome same_as_exact(const std::string& body) {
  const Outcome exact = [&] {
    const Setting off("SIMGPU_NO_SPECULATION", "1");
    return outcome_of(body, 7);
  }();
  BOOST_TEST(exact.helpers == 0U);
  Outcome outcome;
  for (const std::uint64_t threads : {1, 2, 7}) {
    BOOST_TEST_INFO_SCOPE(body << " on " << threads);
    outcome = outcome_of(body, threads);
    BOOST_TEST(outcome.helpers < threads);
    BOOST_TEST((outcome.cells == exact.cells && outcome.fresh == exact.fresh));
    BOOST_TEST(outcome.findings == exact.findings);
    BOOST_TEST(outcome.printed == exact.printed);
  }
  return outcome;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(speculation)

BOOST_AUTO_TEST_CASE(queued_kernels_are_optimised_side_by_side) {
  constexpr int count = 1 << 20;
  const auto threads_for = [&](bool waits_for_each) {
    const Device device = sim::open({.checks = "all", .threads = 3});
    const Buffer<unsigned> cells(device, count, 1);
    std::vector<Kernel> kernels;
    for (const std::string step : {"+= 2", "*= 5", "-= 4"}) {
      kernels.push_back(
          Program::opencl(device, "kernel void k(global uint* p) { p[get_global_id(0)] " + step + "; }").kernel("k"));
    }
    const std::uint64_t started = threads_started_by([&] {
      for (const Kernel& kernel : kernels) {
        kernel.launch({.global = count, .local = 128}, cells);
        if (waits_for_each) device.wait();
      }
      device.wait();
    });
    BOOST_TEST((cells.to_vector() == std::vector(count, 11U)));
    return started;
  };
  BOOST_TEST(threads_for(false) == threads_for(true) + 3);
}

BOOST_AUTO_TEST_CASE(a_clean_launch_uses_every_thread_and_gives_the_bytes_of_one) {
  for (const char* body : {
           "p[i] = __float_as_uint(sinf(p[i])); u[i] = u[n + i] = i;",
           "for (unsigned j = i; j < 2 * n; j += n) u[j] = p[j] += j;",
           "__shared__ unsigned s[128]; s[i % 128] = p[i]; __syncthreads(); u[i] = u[n + i] = s[~i % 128];",
           "p[i] += 1; __syncthreads(); u[i] = __shfl_xor_sync(~0u, p[i ^ 77], 1); u[n + i] = p[n + i % 5];",
           "atomicAdd(p + i % 3, i); atomicMax(p + 3, i * 2654435761u); u[i] = u[n + i] = 0;",
       }) {
    const Outcome outcome = same_as_exact(body);
    BOOST_TEST(outcome.findings.empty(), body << ": " << outcome.findings);
    BOOST_TEST(outcome.helpers == 6U, body);
  }
}

BOOST_AUTO_TEST_CASE(a_defect_in_one_late_group_is_reported_as_if_nothing_had_run_before) {
  for (const auto& [defect, kind] : {
           std::pair{"p[2 * n] = 1;", "out-of-bounds"},
           {"p[5] = 1;", "data-race"},
           {"p[n] = p[5];", "data-race"},
           {"p[n] = u[n];", "uninitialized"},
           {"unsigned x; p[n] = x;", "uninitialized"},
           {"atomicAdd(p + 5, 1);", "data-race"},
           {"p[n] = *(unsigned*)((char*)p + 4 * n + 6);", "misaligned"},
       }) {
    const Outcome outcome =
        same_as_exact(std::string("p[i] = 3 * p[i] + 1; u[i] = i; if (i == n - 300) {") + defect + "}");
    BOOST_TEST(outcome.findings.find(kind) != std::string::npos, defect << ": " << outcome.findings);
    BOOST_TEST(outcome.cells[9] == 3 * 63 + 1U);
  }
}

BOOST_AUTO_TEST_CASE(what_depends_on_the_order_follows_the_seed) {
  BOOST_TEST(same_as_exact(R"(p[i] += 1; if (i % 50000 == 0) printf("%u ", p[i]);)").printed.size() > 30U);
  BOOST_TEST(same_as_exact("p[1 + atomicAdd(p, 1)] = i;").cells[0] == unsigned{items});
  same_as_exact("if (i % 2) atomicAdd(p, i); else atomicXor(p, i);");
}

BOOST_AUTO_TEST_CASE(a_cell_that_no_work_item_writes_stays_uninitialised) {
  const Outcome outcome = same_as_exact("u[i] = i; if (i != 70000) u[n + i] = i;");
  BOOST_TEST(outcome.findings.find("index " + std::to_string(items + 70000)) != std::string::npos, outcome.findings);
}

BOOST_FIXTURE_TEST_CASE(a_kernel_that_was_clean_is_still_checked_in_each_launch, Simulated) {
  const Kernel kernel = Program::opencl(device, R"(kernel void k(global int* to, global const int* from, int step) {
    to[get_global_id(0) * step] = from[get_global_id(0) ^ 1];
  })")
                            .kernel("k");
  Buffer<int> to(device, items, 0);
  Buffer<int> from(device, items, 1);
  const Launch shape{.global = items, .local = 64};
  for (int round = 0; round < 3; ++round) kernel.launch(shape, to, from, 1);
  BOOST_TEST(findings_of(device).empty());
  kernel.launch(shape, to, to, 1);
  BOOST_TEST(findings_of(device).at(0).kind == data_race);
  kernel.launch(shape, to, Buffer<int>::uninitialized(device, items), 1);
  BOOST_TEST(findings_of(device).at(0).kind == uninitialized);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
