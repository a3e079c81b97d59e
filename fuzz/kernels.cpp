// Runs generated kernels with every check. A tame one must have no finding, and a wild one must harm nothing. Any that
// has no finding must give the same bits without checks and, if it suits PoCL, on the machine's OpenCL device.
// The arguments are the first seed, the least number of kernels and the least number of seconds.
#include <fmt/format.h>
#include <unistd.h>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <chrono>
#include <random>

#include "support/kernel_generator.hpp"
#include "support/require.hpp"

namespace {

using namespace simgpu;
using Values = std::vector<unsigned>;

/// Nothing, if there were findings.
std::optional<Values> result_on(const Device& device, const std::string& source, bool is_cuda, const Values& inputs) {
  const Buffer<unsigned> data(device, inputs);
  const Kernel kernel = (is_cuda ? Program::cuda : Program::opencl)(device, source, {}).kernel("k");
  kernel.launch({.global = test::generated_items, .local = test::generated_group}, data);
  return sim::findings_of(device).empty() ? std::optional(data.to_vector()) : std::nullopt;
}

/// PoCL 3.1 gives wrong results, crashes or hangs on some barriers in a loop or a branch, or after a return.
bool suits_pocl(std::string_view source) {
  int depth = 0;
  for (; !source.empty(); source.remove_prefix(1)) {
    depth += static_cast<int>(source.front() == '{') - static_cast<int>(source.front() == '}');
    if (source.starts_with("return;") || (depth > 1 && source.starts_with("SYNC"))) return false;
  }
  return true;
}

/// Returns whether it had findings.
bool try_kernel(unsigned seed, const Device& peer) {
  fmt::print(stderr, "seed {}\n", seed);
  ::alarm(120);  // a hang ends the process
  const test::KernelKind kind{.is_cuda = seed % 5 == 4, .is_wild = seed % 3 != 0};
  const std::string source = test::generate_kernel(seed, kind);
  Values inputs(test::generated_words * test::generated_items);
  std::ranges::generate(inputs, std::mt19937(seed));
  try {
    const auto checked =
        result_on(sim::open({.seed = seed, .checks = "all", .max_steps = 10'000'000}), source, kind.is_cuda, inputs);
    SIMGPU_REQUIRE(checked || kind.is_wild);
    if (!checked) return true;
    SIMGPU_REQUIRE(checked == result_on(sim::open({.checks = "none"}), source, kind.is_cuda, inputs));
    SIMGPU_REQUIRE(kind.is_cuda || !suits_pocl(source) || checked == result_on(peer, source, false, inputs));
    return false;
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}\nseed {}: {}", source, seed, error.what()));
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4) throw std::runtime_error("give the first seed, the number of kernels and the seconds");
  const unsigned first = std::stoul(words[1]);
  const unsigned least = std::stoul(words[2]);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(std::stoul(words[3]));
  const Device peer = Device::open("opencl");
  unsigned kernels = 0;
  unsigned faulty = 0;
  while (kernels < least || std::chrono::steady_clock::now() < end)
    faulty += static_cast<unsigned>(try_kernel(first + kernels++, peer));
  fmt::print("{} kernels had findings, and the other {} agree, with {} as the peer\n", faulty, kernels - faulty,
             peer.properties().name);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
