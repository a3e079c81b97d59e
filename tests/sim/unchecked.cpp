// Launches with no checks, which use threads and run work-items in lockstep.
#include "sim/simulated.hpp"
#include "sim/thread_count.hpp"

namespace simgpu::test {

BOOST_AUTO_TEST_SUITE(unchecked)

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
      const std::uint64_t helpers = threads_started_by([&] {
        kernel.launch({.global = 1 << 20, .local = 64}, cells);
        device.wait();
      });
      BOOST_TEST(helpers == (expects_threads ? threads - 1 : 0), source << " on " << threads);
      return cells.to_vector();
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
