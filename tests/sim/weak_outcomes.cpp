// Protocols that count on one work-item's atomics being seen in their order.
#include <fmt/format.h>

#include <algorithm>

#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

struct Way {
  const char* store;  ///< Of 1 to `*own`.
  const char* between;
  const char* load;  ///< Of `*other` to `seen`.
  bool is_right_in_a_block, is_right_across_blocks;
};

constexpr const char* volatile_store = "*(volatile int*)own = 1;";
constexpr const char* volatile_load = "seen = *(volatile int*)other;";

constexpr std::array ways{
    Way{volatile_store, "", volatile_load, false, false},
    Way{volatile_store, "__threadfence();", volatile_load, true, true},
    Way{volatile_store, "__threadfence_block();", volatile_load, true, false},
    Way{volatile_store, R"(asm volatile("fence.acq_rel.gpu;" ::: "memory");)", volatile_load, false, false},
    Way{volatile_store, R"(asm volatile("fence.sc.gpu;" ::: "memory");)", volatile_load, true, true},
    Way{"atomicExch(own, 1);", "", "seen = atomicAdd(other, 0);", false, false},
    Way{"atomicAdd(own, 1);", "", "seen = atomicCAS(other, 0, 0);", false, false},
    Way{"atomicAdd(own, 1);", "__threadfence();", "seen = atomicOr(other, 0);", true, true},
    Way{"__atomic_store_n(own, 1, __ATOMIC_RELEASE);", "", "seen = __atomic_load_n(other, __ATOMIC_ACQUIRE);", false,
        false},
    Way{"__atomic_store_n(own, 1, __ATOMIC_SEQ_CST);", "", "seen = __atomic_load_n(other, __ATOMIC_SEQ_CST);", true,
        true},
};

struct Weak : Simulated {
  /// Whether two threads both enter, each of which raises its flag and then looks at the other's.
  bool both_enter(const Way& way, const Launch& shape) {
    ints.fill(0);
    const std::string source = fmt::format(R"(__global__ void k(int* p) {{
      const int me = blockIdx.x + threadIdx.x;
      int *own = p + me, *other = p + 1 - me, seen;
      {} {} {}
      if (seen == 0) p[2 + me] = 1;
    }})",
                                           way.store, way.between, way.load);
    BOOST_TEST(findings(source, shape, ints).empty());
    const std::vector<int> cells = ints.to_vector();
    return cells[2] + cells[3] == 2;
  }

  bool both_enter_in_opencl(const std::string& store_order, const std::string& between, const std::string& load_order) {
    ints.fill(0);
    const std::string source = fmt::format(R"(kernel void k(global atomic_int* p) {{
      const int me = get_global_id(0);
      atomic_store_explicit(p + me, 1, memory_order_{});
      {}
      if (atomic_load_explicit(p + 1 - me, memory_order_{}) == 0) atomic_fetch_add(p + 2, 1);
    }})",
                                           store_order, between, load_order);
    Program::opencl(device, source, {.standard = "CL2.0"}).kernel("k").launch({.global = 2, .local = 1}, ints);
    return ints.to_vector()[2] == 2;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(weak_outcomes, Weak)

BOOST_AUTO_TEST_CASE(a_load_passes_a_store_unless_a_total_fence_covers_both_threads) {
  for (const Way& way : ways) {
    BOOST_TEST_CONTEXT(way.store << way.between << way.load) {
      BOOST_TEST(both_enter(way, grid(1, 2)) != way.is_right_in_a_block);
      BOOST_TEST(both_enter(way, grid(2, 1)) != way.is_right_across_blocks);
    }
  }
}

BOOST_AUTO_TEST_CASE(so_it_is_in_opencl) {
  const auto fence = [](const char* order) {
    return fmt::format("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_{}, memory_scope_device);", order);
  };
  BOOST_TEST(both_enter_in_opencl("release", "", "acquire"));
  BOOST_TEST(both_enter_in_opencl("relaxed", fence("acq_rel"), "relaxed"));
  BOOST_TEST(both_enter_in_opencl("relaxed", "write_mem_fence(CLK_GLOBAL_MEM_FENCE);", "relaxed"));
  BOOST_TEST(!both_enter_in_opencl("seq_cst", "", "seq_cst"));
  BOOST_TEST(!both_enter_in_opencl("relaxed", fence("seq_cst"), "relaxed"));
  BOOST_TEST(!both_enter_in_opencl("relaxed", "mem_fence(CLK_GLOBAL_MEM_FENCE);", "relaxed"));
}

BOOST_AUTO_TEST_CASE(a_flag_that_is_tested_once_arrives_before_its_data_unless_it_releases) {
  const auto data_behind_flag = [&](const char* fence) {
    ints.fill(0);
    const std::string source = fmt::format(R"(__global__ void k(int* p) {{
      if (blockIdx.x == 0) {{
        atomicExch(p, 42);
        {}
        atomicExch(p + 1, 1);
      }} else if (blockIdx.x == gridDim.x - 1) {{
        for (int look = 0; look < 8; ++look) atomicAdd(p + 3, 1);
        p[2] = atomicAdd(p + 1, 0) == 1 ? atomicAdd(p, 0) : -1;
      }}
    }})",
                                           fence);
    BOOST_TEST(findings(source, grid(2, 1), ints).empty());
    return ints.to_vector()[2];
  };
  BOOST_TEST(data_behind_flag("") == 0);
  BOOST_TEST(data_behind_flag("__threadfence();") == 42);
}

BOOST_AUTO_TEST_CASE(a_race_that_follows_names_the_write_that_was_missed) {
  const std::string source = R"(__global__ void k(volatile int* flags, int* count) {
    flags[blockIdx.x] = 1;
    if (flags[1 - blockIdx.x] != 0) return;
    __threadfence();
    ++*count;
  })";
  BOOST_TEST(is(finding(source, grid(2, 1), ints, Buffer<int>(device, 1, 0)), data_race, 5,
                "the read on line 3 missed the write on line 2"));
}

BOOST_AUTO_TEST_CASE(a_read_never_gets_what_was_there_before_a_first_write) {
  const std::string source = R"(__global__ void k(volatile int* flags, int* seen) {
    flags[threadIdx.x] = 1;
    if (flags[1 - threadIdx.x] == 1) seen[threadIdx.x] = 1;
  })";
  BOOST_TEST(findings(source, grid(1, 2), Buffer<int>::uninitialized(device, 2), ints).empty());
  BOOST_TEST(std::ranges::count(ints.to_vector(), 1) == 2);
}

BOOST_AUTO_TEST_CASE(a_long_launch_has_weak_outcomes_after_its_start_and_none_with_fences) {
  const auto both_entered_late = [&](const char* fence) {
    const std::string source = fmt::format(R"(__global__ void k(int* flags, int* seen) {{
      const int me = blockIdx.x * blockDim.x + threadIdx.x;
      atomicExch(flags + me, 1);
      {}
      seen[me] = atomicAdd(flags + (me ^ 1), 0);
    }})",
                                           fence);
    constexpr std::size_t threads = 5 << 18;
    const Buffer<int> seen(device, threads, 0);
    BOOST_TEST(findings(source, grid(threads / 256, 256), Buffer<int>(device, threads, 0), seen).empty());
    const std::vector<int> values = seen.to_vector();
    bool has_any = false;
    for (std::size_t i = threads / 4; i < threads; i += 2) has_any |= values[i] + values[i + 1] == 0;
    return has_any;
  };
  BOOST_TEST(both_entered_late(""));
  BOOST_TEST(!both_entered_late("__threadfence();"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
