/// Fixtures and checks for Boost.Test. Only this header needs Boost.
#pragma once

#include <simgpu/compare.hpp>
#include <simgpu/sim.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace simgpu::test {

/// Opens `device` as `Device::open()` does, so that the build's option or `SIMGPU_BACKEND` moves its tests to hardware.
/// A test fails on what a last wait throws, and on the simulator on a leak.
struct DeviceFixture {
  explicit DeviceFixture(Device opened = Device::open()) : device(std::move(opened)) {}
  DeviceFixture(const DeviceFixture&) = delete;
  DeviceFixture& operator=(const DeviceFixture&) = delete;

  // Boost calls a `teardown` while a derived fixture's buffers are still alive.
  ~DeviceFixture() {
    try {
      if (device.backend() == Backend::sim) {
        sim::Controls(device).check_leaks();
      } else {
        device.wait();
      }
    } catch (const std::exception& error) {
      BOOST_ERROR("at the end of the test:\n" << error.what());
    }
  }

  Device device;
};

/// The same with a fresh simulated device, whatever the default backend.
struct SimFixture : DeviceFixture {
  explicit SimFixture(const sim::Options& options = {}) : DeviceFixture(sim::open(options)) {}
};

/// What a test may need of the default device.
enum class Feature : std::uint8_t { cuda, doubles, simulator };

/// The decorator that skips a test or a suite if the default device lacks the feature:
///
///     BOOST_FIXTURE_TEST_CASE(sums, simgpu::test::DeviceFixture, *simgpu::test::needs(simgpu::test::Feature::cuda))
inline boost::unit_test::precondition needs(Feature feature) {
  return boost::unit_test::precondition([feature](boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result result(true);
    const auto lacks = [&](const char* what) {
      result = false;
      result.message() << "the device " << what;
    };
    try {
      const Device device = Device::open();
      if (feature == Feature::cuda && device.backend() == Backend::opencl) lacks("takes no CUDA C++");
      if (feature == Feature::doubles && !device.properties().has_doubles) lacks("has no doubles");
      if (feature == Feature::simulator && device.backend() != Backend::sim) lacks("is not the simulator");
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the test runs, and fails with this error
    }
    return result;
  });
}

/// Calls `body(device)` with a fresh `SimFixture`'s device for each of `count` seeds, from `options.seed` or 0 on. A
/// failed check, or an `Error` that leaves the body, is reported with its seed.
template <class Body>
void for_each_seed(std::uint64_t count, const Body& body, sim::Options options = {}) {
  const std::uint64_t first = options.seed.value_or(0);
  for (std::uint64_t seed = first; seed - first < count; ++seed) {
    options.seed = seed;
    BOOST_TEST_CONTEXT("with seed " << seed) {
      const SimFixture fixture(options);
      try {
        body(fixture.device);
      } catch (const Error& error) {
        BOOST_ERROR(error.what());
      }
    }
  }
}

/// Whether `work` and a wait for the device give a finding of that kind. The message has what was found instead.
template <class Work>
boost::test_tools::assertion_result finds(const Device& device, Finding::Kind kind, const Work& work) {
  const std::vector<Finding> findings = sim::findings_of(device, work);
  boost::test_tools::assertion_result result(std::ranges::count(findings, kind, &Finding::kind) != 0);
  if (findings.empty()) result.message() << "nothing was found";
  for (const Finding& finding : findings) result.message() << '\n' << finding;
  return result;
}

/// `simgpu::compare` for `BOOST_TEST`: `BOOST_TEST(simgpu::test::close(buffer, expected, {.ulp = 2}))`.
template <class Actual, class Expected>
boost::test_tools::assertion_result close(const Actual& actual, const Expected& expected,
                                          const Tolerance& tolerance = {}) {
  const Comparison comparison = compare(actual, expected, tolerance);
  boost::test_tools::assertion_result result(static_cast<bool>(comparison));
  result.message() << comparison;
  return result;
}

}  // namespace simgpu::test

/// Checks that the statements give a finding of that `Finding::Kind`, such as `data_race`. It takes all their findings.
#define SIMGPU_CHECK_FINDS(device, kind, ...)                                                               \
  do {                                                                                                      \
    auto simgpu_found = ::simgpu::test::finds(device, ::simgpu::Finding::Kind::kind, [&] { __VA_ARGS__; }); \
    const std::string simgpu_said = "a finding of kind " #kind ": " + simgpu_found.message().str();         \
    BOOST_TEST(static_cast<bool>(simgpu_found), simgpu_said);                                               \
  } while (false)
