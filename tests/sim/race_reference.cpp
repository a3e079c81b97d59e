// The race check against a plain one that compares every pair of accesses, on generated patterns.
#include <fmt/format.h>

#include <random>

#include "sim/simulated.hpp"

namespace simgpu::test {
namespace {

constexpr int blocks = 2, threads = 64, steps = 5, bytes = 8;

enum Operation : std::uint8_t { nothing, read, write, update };
enum Sync : std::uint8_t { none, barrier, whole_warp, half_warp };

struct Step {
  std::uint8_t operation = nothing, offset = 0, size = 4, value = 0;
};

// Each thread follows its own list of steps, and all synchronise alike after each.
constexpr auto source = R"(
  template <class T> __device__ void access(uchar4 step, char* memory) {
    T* cell = (T*)(memory + step.y);
    if (step.x == 1) { T unused = *cell; }
    if (step.x == 2) *cell = step.w * 0x01010101;
  }
  template <bool shared, bool narrow, bool warps> __global__ void k(const uchar4* steps, const char* syncs, int* global) {
    __shared__ int local[2];
    if (threadIdx.x < 2) local[threadIdx.x] = 0;
    __syncthreads();
    char* memory = (char*)(shared ? local : global);
    for (int i = 0; i < 5; ++i) {
      const uchar4 step = steps[(blockIdx.x * 64 + threadIdx.x) * 5 + i];
      if (narrow && step.z == 1) access<char>(step, memory);
      if (narrow && step.z == 2) access<short>(step, memory);
      if (step.z == 4) access<int>(step, memory);
      if (step.x == 3) atomicAdd((int*)(memory + step.y), 0);
      if (syncs[i] == 1) __syncthreads();
      if (warps && syncs[i] >= 2) __syncwarp(syncs[i] == 2 ? ~0u : threadIdx.x & 16 ? 0xffff0000 : 0xffff);
    }
  })";

struct Pattern {
  Pattern(std::mt19937& random, bool narrow, bool warps) {
    for (auto& sync : syncs) sync = random() % (warps ? 4 : 2);
    constexpr std::array busy{0, 1, 2, 17, 18, 32, 33, 64, 65};
    const std::size_t reach = 2 + random() % (busy.size() - 1);
    const auto usual = static_cast<std::uint8_t>(random() % 3 == 0 ? update : read);
    const unsigned count = 2 + random() % 12;
    for (unsigned i = 0; i < count; ++i) {
      Step& step = all.at(busy.at(random() % reach) * steps + random() % steps);
      step.operation = i < 2 ? 1 + random() % 3 : usual;
      step.size = narrow && step.operation != update ? 1 << random() % 3 : 4;
      step.offset = random() % (bytes / step.size) * step.size;
      step.value = i + 1;
    }
  }

  /// Whether the first thread's step happens before the second's.
  [[nodiscard]] bool is_before(int thread, int step, int other, int other_step) const {
    bool ordered = thread == other;
    for (int between = step; between < other_step; ++between) {
      constexpr std::array together{1, threads, 32, 16};
      ordered |= thread / together.at(syncs.at(between)) == other / together.at(syncs.at(between));
    }
    return ordered;
  }

  [[nodiscard]] bool has_race(bool shared) const {
    for (int a = 0; a < std::ssize(all); ++a) {
      for (int b = 0; b < a && all[a].operation != nothing; ++b) {
        const Step& x = all[a];
        const Step& y = all[b];
        const bool conflict = y.operation != nothing && (x.operation != y.operation || x.operation == write);
        const bool overlap = x.offset < y.offset + y.size && y.offset < x.offset + x.size &&
                             (!shared || a / steps / threads == b / steps / threads);
        if (conflict && overlap && !is_before(a / steps, a % steps, b / steps, b % steps) &&
            !is_before(b / steps, b % steps, a / steps, a % steps)) {
          return true;
        }
      }
    }
    return false;
  }

  std::vector<Step> all = std::vector<Step>(blocks * threads * steps);
  std::array<std::uint8_t, steps> syncs{};
};

}  // namespace

BOOST_AUTO_TEST_CASE(the_race_check_agrees_with_a_plain_one) {
  constexpr int patterns = 1500;
  for (unsigned variant = 0; variant < 8; ++variant) {
    const bool shared = (variant & 1) != 0, narrow = (variant & 2) != 0, warps = (variant & 4) != 0;
    const Device device = sim::open({.seed = variant % 3, .checks = "all"});
    const Kernel kernel = Program::cuda(device, source).kernel(fmt::format("k<{}, {}, {}>", shared, narrow, warps));
    std::mt19937 random(variant);
    int racy = 0;
    for (int i = 0; i < patterns; ++i) {
      const Pattern pattern(random, narrow, warps);
      kernel.launch(grid(blocks, threads), Buffer<Step>(device, pattern.all),
                    Buffer<std::uint8_t>(device, pattern.syncs), Buffer<int>(device, 2, 0));
      const bool expected = pattern.has_race(shared);
      const std::vector<Finding> findings = findings_of(device);
      for (const Finding& finding : findings) BOOST_TEST(finding.kind == data_race, finding);
      BOOST_TEST(findings.empty() != expected, "variant " << variant << ", pattern " << i << ", racy " << expected);
      racy += expected ? 1 : 0;
    }
    BOOST_TEST((racy > patterns / 10 && racy < patterns / 10 * 9), racy << " patterns race");
  }
}

}  // namespace simgpu::test
