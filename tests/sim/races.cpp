// The rules of the `race` check that tests/cases leaves out.
#include <fmt/format.h>
#include <set>

#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

struct Racing : Simulated {
  /// Whether the CUDA statements race. They have `p`, the zeroed buffer, `s`, 64 zeroed shared ints, `t` and `b`.
  bool races(const std::string& body, int blocks = 2, int threads = 64) {
    ints.fill(0);
    const auto found = findings(fmt::format(R"(__global__ void k(int* p) {{
      __shared__ int s[64];
      const int t = threadIdx.x, b = blockIdx.x;
      s[t] = 0;
      __syncthreads();
      {} }})",
                                            body),
                                grid(blocks, threads), ints);
    for (const Finding& each : found) BOOST_TEST(each.kind == data_race, each);
    return !found.empty();
  }
};

/// Block 0 runs `writer`, which sets the flag p[0]. Block 1 waits for it and reads p[1].
std::string handed_over(const std::string& writer) {
  return "if (b == 0) {" + writer +
         "} else if (t == 0) { while (atomicAdd(p, 0) == 0) {} __threadfence(); p[2] = p[1]; }";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(race_check, Racing)

BOOST_AUTO_TEST_CASE(a_race_names_both_parties) {
  const auto found = finding(
      "kernel void k(global int* p) {\nif (get_global_id(0) == 1) p[3] = 1;\nif (get_global_id(0) == 6) p[0] = p[3]; }",
      {.global = 8, .local = 4}, ints);
  BOOST_TEST(is(found, data_race, 3, "read of 4 bytes at index 3 of \"ints\""));
  BOOST_TEST(is(found, data_race, 3, "a write by work-item 1 of group 0"));
  BOOST_TEST(found.other.value_or(SourceLocation{}).line == 2U);
  BOOST_TEST(found.work_item[0] == 6U);
}

BOOST_AUTO_TEST_CASE(fences_of_all_threads_before_a_barrier_release_only_what_precedes_each) {
  const auto with = [&](const std::string& before_barrier, const std::string& after = {}) {
    return races(handed_over(before_barrier + "__syncthreads();" + after + "if (t == 0) atomicExch(p, 1);"));
  };
  for (const char* writer : {"t == 0", "t == 17", "t == 63"}) {
    const std::string write = fmt::format("if ({}) p[1] = 1;", writer);
    BOOST_TEST(!with(write + "__threadfence();"));
    BOOST_TEST(with("__threadfence();" + write));
    BOOST_TEST(with("__threadfence();", write));
    BOOST_TEST(with(write + "__threadfence_block();"));
    BOOST_TEST(with(fmt::format("{} if (!({})) __threadfence();", write, writer)));
    BOOST_TEST(with(fmt::format("{} if ({}) __threadfence_block(); else __threadfence();", write, writer)));
  }
}

BOOST_AUTO_TEST_CASE(a_volatile_is_a_flag_if_it_decides_a_branch_by_way_of_a_private_array) {
  const std::string read = R"(volatile int* flags = p;
    if (b == 0 && t < 8) flags[t] = 1;
    int seen[8];
    for (int k = 0; k < 8; ++k) seen[k] = flags[k];)";
  BOOST_TEST(!races(read + "for (int k = 0; k < 8; ++k) if (seen[k] != 0) atomicAdd(p + 8, 1);"));
  BOOST_TEST(races(read + "for (int k = 0; k < 8; ++k) atomicAdd(p + 8, seen[k]);"));
}

BOOST_AUTO_TEST_CASE(races_are_judged_by_the_byte) {
  BOOST_TEST(!races("((char*)p)[b * 64 + t] = t;"));
  BOOST_TEST(races("((char*)p)[b * 64 + t] = t; if (t == 0) p[40 + b] = p[0];"));
  BOOST_TEST(races("if (t < 2 && b == 0) memset((char*)p + 5 * t, t + 1, 6);"));
}

BOOST_AUTO_TEST_CASE(stores_of_one_value_do_not_race) {
  BOOST_TEST(!races("p[0] = 7; s[0] = 7; __syncthreads(); p[1] = s[0];"));
  BOOST_TEST(!races("s[0] = 7; p[1] = __shfl_sync(~0u, 1, 0) + s[0];"));
  BOOST_TEST(races("p[0] = t == 63 && b == 1 ? 8 : 7;"));
  BOOST_TEST(races("s[0] = 7; if (t == 63) s[0] = 8;"));
}

BOOST_AUTO_TEST_CASE(only_syncwarp_orders_a_warp) {
  BOOST_TEST(!races("s[t] = t; __syncwarp(); p[0] = s[t ^ 1] >= 0;"));
  BOOST_TEST(races("s[t] = t; __syncwarp(); p[0] = s[t ^ 32] >= 0;"));
  BOOST_TEST(races("s[t] = t; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); p[0] = s[t ^ 16] >= 0;"));
  BOOST_TEST(races("s[t] = t; __any_sync(~0u, 1); p[0] = s[t ^ 1] >= 0;"));
  BOOST_TEST(races("p[0] = s[0]; __syncwarp(); if (t == 0) s[0] = 1;"));
}

BOOST_AUTO_TEST_CASE(atomics_race_only_with_plain_accesses_or_outside_their_scope) {
  BOOST_TEST(!races("atomicAdd(p, 1); atomicAdd_block(p + 1 + b, 1); atomicAdd(s, 1);"));
  BOOST_TEST(races("atomicAdd_block(p, 1);"));
  BOOST_TEST(races("atomicAdd(s, 1); if (t == 63) p[b] = s[0];"));
  BOOST_TEST(races("if (s[0] < 99 && t == 63) atomicAdd(s, 1);"));
  BOOST_TEST(!races("atomicCAS(p, p[0], t);"));
}

BOOST_AUTO_TEST_CASE(a_fence_and_then_an_atomic_publish) {
  BOOST_TEST(!races(handed_over("if (t == 0) { p[1] = 1; __threadfence(); atomicExch(p, 1); }")));
  BOOST_TEST(!races(handed_over("if (t == 0) { p[1] = 1; __threadfence(); *(volatile int*)p = 1; }")));
  BOOST_TEST(!races(
      handed_over("if (t == 40) p[1] = 1; __syncthreads(); if (t == 0) { __threadfence(); atomicExch(p, 1); }")));
  BOOST_TEST(
      !races(handed_over("if (t == 40) p[1] = 1; __threadfence(); __syncthreads(); if (t == 0) atomicExch(p, 1);")));
  BOOST_TEST(
      !races(handed_over("if (t == 9) p[1] = 1; __syncwarp(); if (t == 0) { __threadfence(); atomicExch(p, 1); }")));
  BOOST_TEST(!races(handed_over("if (t == 0) { p[1] = 1; __atomic_store_n(p, 1, __ATOMIC_RELEASE); }")));

  BOOST_TEST(races(handed_over("if (t == 0) { __threadfence(); p[1] = 1; atomicExch(p, 1); }")));
  BOOST_TEST(races(handed_over("if (t == 0) { p[1] = 1; atomicExch(p, 1); __threadfence(); }")));
  BOOST_TEST(races(handed_over("if (t == 0) { p[1] = 1; __threadfence_block(); atomicExch(p, 1); }")));
  BOOST_TEST(races(handed_over("if (t == 0) p[1] = 1; if (t == 40) { __threadfence(); atomicExch(p, 1); }")));
  BOOST_TEST(races(handed_over("if (t == 0) { atomicExch(p, 1); p[1] = 1; __threadfence(); atomicExch(p + 9, 1); }")));
}

BOOST_AUTO_TEST_CASE(order_passes_along_a_chain_of_flags) {
  BOOST_TEST(!races(R"(if (t != 0) return;
    if (b == 0) p[63] = 5; else while (atomicAdd(p + b - 1, 0) == 0) {}
    __threadfence();
    if (b == 19) p[62] = p[63];
    __threadfence();
    atomicExch(p + b, 1);)",
                    20));
}

BOOST_AUTO_TEST_CASE(a_lock_needs_its_fences) {
  const auto locked = [](const char* lock, const char* fence) {
    return fmt::format("while (atomicCAS({0}, 0, 1) != 0) {{}} {1}; {0}[1] += t; {1}; atomicExch({0}, 0);", lock,
                       fence);
  };
  BOOST_TEST(!races(locked("p", "__threadfence()"), 8));
  BOOST_TEST(!races(locked("s", "__threadfence_block()")));
  BOOST_TEST(races(locked("p", "")));
  BOOST_TEST(races(locked("p", "__threadfence_block()")));
}

BOOST_AUTO_TEST_CASE(a_lock_that_one_holder_does_not_acquire_races_in_either_order) {
  for (const char* careless : {"0", "1"}) {
    BOOST_TEST(
        races(fmt::format("if (t != 0) return; while (atomicCAS(p, 0, 1) != 0) {{}} if (b != {}) __threadfence();"
                          "p[1] = b + 1; __threadfence(); atomicExch(p, 0);",
                          careless)));
  }
}

BOOST_AUTO_TEST_CASE(a_ticket_acquires_and_a_look_at_a_flag_does_not) {
  const auto last_reads = [](const std::string& test) {
    return "if (t != 0) return; p[1 + b] = 1; __threadfence();" + test + "p[3] = p[1] + p[2];";
  };
  BOOST_TEST(!races(last_reads("if (atomicAdd(p, 1) == 1)")));
  BOOST_TEST(!races(last_reads("if (atomicInc((unsigned*)p, 9) == 1) p[0] = 0,")));
  BOOST_TEST(races(last_reads("atomicAdd(p, 1); if (b == 1 && atomicAdd(p, 0) == 2)")));
  BOOST_TEST(races("if (t == 0 && atomicAdd(p, 1) == 0) p[0] = 0;", 3));
}

BOOST_AUTO_TEST_CASE(a_volatile_is_a_flag_only_where_it_decides_a_branch) {
  const std::string flag = "volatile int* v = p; if (t != 0) return;";
  BOOST_TEST(!races(flag + "if (b == 0) *v = 1; else if (*v == 1) p[1] = 1;"));
  BOOST_TEST(races(flag + "if (b == 0) *v = 1; else p[1] = *v;"));
  BOOST_TEST(races(flag + "const int old = *v; *v = old + 1; if (old == 0) p[1 + b] = 1;"));
  BOOST_TEST(races(flag + "if (*v < b + 1) *v = b + 1;"));
}

BOOST_AUTO_TEST_CASE(a_plain_read_may_only_guess_for_a_compare_and_swap) {
  const std::string raise =
      "int old = *p, guess; const int first = old; do { guess = old; old = atomicCAS(p, guess, guess + 1); } while "
      "(old != guess);";
  BOOST_TEST(!races(raise + "s[t] = guess;"));
  BOOST_TEST(races(raise + "p[1 + b * 16 + t] = first;", 2, 16));
  BOOST_TEST(!races("int old; do { old = *p; } while (atomicCAS(p, old, old + 1) != old);"));
  BOOST_TEST(ints.to_vector()[0] == 128);
}

BOOST_AUTO_TEST_CASE(a_wait_ends_only_the_copies_of_its_event) {
  const auto waiting_for = [&](const char* event) {
    return findings(fmt::format(R"(kernel void k(global int* p) {{
      local int a[8], b[8];
      event_t first = async_work_group_copy(a, p, 8, 0), second = async_work_group_copy(b, p + 8, 8, 0);
      wait_group_events(1, &{});
      p[16 + get_local_id(0)] = b[get_local_id(0)];
      event_t both[2] = {{first, second}};
      wait_group_events(2, both); }})",
                                event),
                    {.global = 8, .local = 8}, ints);
  };
  BOOST_TEST(waiting_for("second").empty());
  const auto found = waiting_for("first");
  BOOST_TEST_REQUIRE(found.size() == 1U);
  BOOST_TEST(is(found[0], data_race, 5, "asynchronous copy"));
}

BOOST_AUTO_TEST_CASE(a_misaligned_access_is_checked_for_races_too) {
  const auto found =
      findings("__global__ void k(char* p) { *(int*)(p + 1) = threadIdx.x; }", grid(1, 2), Buffer<char>(device, 8, 0));
  BOOST_TEST_REQUIRE(found.size() == 2U);
  BOOST_TEST(found[1].kind == data_race);
}

BOOST_AUTO_TEST_CASE(two_parameters_may_be_one_buffer) {
  constexpr auto shift =
      "kernel void k(global const int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0) + 1]; }";
  BOOST_TEST(findings(shift, {.global = 8}, ints, Buffer<int>(ints)).empty());
  BOOST_TEST(finding(shift, {.global = 8}, ints, ints).kind == data_race);
}

BOOST_AUTO_TEST_CASE(a_pointer_from_memory_is_watched) {
  const Buffer<std::uint64_t> kept(device, 1, 0);
  BOOST_TEST(findings("__global__ void k(int** kept, int* p) { *kept = p; }", grid(1, 1), kept, ints).empty());
  BOOST_TEST(finding("__global__ void k(int** kept) { **kept = threadIdx.x; }", grid(1, 2), kept).kind == data_race);
}

BOOST_AUTO_TEST_CASE(a_race_is_found_across_a_launch_so_large_that_its_early_cells_are_packed) {
  // Cell 5 has a write, cell 6 one reader, and cell 7 two.
  constexpr auto source = R"(__global__ void k(int* p, int* sink) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i != 6 && i != 7) p[i] = i;
    if (i == 9) sink[0] = p[6];
    if (i == 10) sink[1] = p[7];
    if (i == 300) sink[2] = p[7];
    __syncthreads();
    if (i == gridDim.x * blockDim.x - 1) {
      sink[3] = p[5];
      p[6] = 1;
      p[7] = 1;
    } })";
  constexpr int blocks = 12'000;
  std::set<std::pair<unsigned, unsigned>> lines;
  for (const Finding& each : findings(source, grid(blocks, 256), Buffer<int>(device, blocks * 256, 0), ints)) {
    BOOST_TEST_REQUIRE((each.kind == data_race && each.other.has_value()), each);
    lines.emplace(each.where.line, each.other.value_or(SourceLocation{}).line);
  }
  BOOST_TEST((lines == std::set<std::pair<unsigned, unsigned>>{{9, 3}, {10, 4}, {11, 5}}));
}

BOOST_AUTO_TEST_CASE(launches_do_not_race_with_each_other) {
  for (const int step : {0, 1}) {
    BOOST_TEST(findings("kernel void k(global int* p, int step) { p[get_global_id(0) ^ step] += 1; }", {.global = 64},
                        ints, step)
                   .empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
