// What a unit test pays on the simulator: opening a device and running a cached kernel, and each further launch.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <chrono>

namespace {

using Clock = std::chrono::steady_clock;

struct Costs {
  double first_seconds = 0, launch_seconds = 0;
};

Costs measure_costs() {
  const auto since = [](Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  auto start = Clock::now();
  const auto device = simgpu::sim::open({.checks = "all"});
  const simgpu::Buffer<int> data(device, 64, 0);
  const auto kernel =
      simgpu::Program::opencl(device, "kernel void k(global int* p, int n) { p[get_global_id(0)] += n; }").kernel("k");
  const auto launch = [&] {
    kernel.launch({.global = 64}, data, 1);
    device.wait();
  };
  launch();
  const double first = since(start);
  constexpr int launches = 10000;
  start = Clock::now();
  for (int i = 0; i < launches; ++i) launch();
  const double each = since(start) / launches;
  if (data.to_vector() != std::vector(64, launches + 1)) throw std::runtime_error("the kernel's result is wrong");
  return {first, each};
}

/// In a process that has not used simgpu yet.
Costs measure_in_child() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw std::runtime_error("there is no pipe");
  Costs costs;
  if (::fork() == 0) {
    costs = measure_costs();
    ::_exit(::write(ends[1], &costs, sizeof costs) == sizeof costs ? 0 : 1);
  }
  ::close(ends[1]);
  if (::read(ends[0], &costs, sizeof costs) != sizeof costs) throw std::runtime_error("a run failed");
  ::close(ends[0]);
  ::wait(nullptr);
  return costs;
}

}  // namespace

int main() try {
  measure_in_child();  // fills the cache
  std::array<Costs, 11> runs;
  std::ranges::generate(runs, measure_in_child);
  const auto median = [&](double Costs::* member) {
    std::ranges::sort(runs, {}, member);
    return runs[runs.size() / 2].*member;
  };
  const double first = median(&Costs::first_seconds);
  const double each = median(&Costs::launch_seconds);
  fmt::print("opening a device and running a cached kernel: {:.1f} ms\neach further launch and wait: {:.1f} us\n",
             first * 1e3, each * 1e6);
  return first <= 20e-3 && each <= 20e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
