#pragma once

#include "support/support.hpp"

namespace simgpu::test {

/// A simulated device with every check, whatever the environment says.
struct Simulated {
  /// Launches the source's kernel `k`, and returns its findings.
  template <class... Args>
  std::vector<Finding> findings(const std::string& source, const Launch& shape, const Args&... args) {
    const bool cuda = source.find("__global__") != std::string::npos;
    (cuda ? Program::cuda : Program::opencl)(device, source, {}).kernel("k").launch(shape, args...);
    return findings_of(device);
  }

  /// The launch's one finding.
  template <class... Args>
  Finding finding(const std::string& source, const Launch& shape, const Args&... args) {
    const std::vector<Finding> all = findings(source, shape, args...);
    BOOST_TEST_REQUIRE(all.size() == 1U, "the findings are:\n" << Fault(all).what());
    return all.front();
  }

  Device device = sim::open({.seed = 0, .checks = "all", .max_steps = 50'000'000});
  Buffer<int> ints{device, 64, 0, {.label = "ints"}};
};

/// Passes if the finding has that kind and line, and `words` in its message.
inline boost::test_tools::assertion_result is(const Finding& finding, Finding::Kind kind, unsigned line,
                                              const std::string& words = {}) {
  boost::test_tools::assertion_result result(finding.kind == kind && finding.where.line == line &&
                                             finding.message.find(words) != std::string::npos);
  result.message() << finding;
  return result;
}

using enum Finding::Kind;

}  // namespace simgpu::test
