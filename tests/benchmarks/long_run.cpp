// The process's peak memory after a million launches, over that after the first fifth of them.
#include <fmt/format.h>
#include <sys/resource.h>
#include <simgpu/sim.hpp>

int main() try {
  const auto device = simgpu::sim::open({.checks = "all"});
  const auto kernel =
      simgpu::Program::opencl(device, "kernel void k(global int* p) { p[get_global_id(0)] += 1; }").kernel("k");
  const std::array queues{device.default_queue(), device.make_queue()};
  const simgpu::Buffer<int> lasting(device, 8, 0);
  // Nothing waits for the first queue, and each launch of the second has a buffer and an event of its own.
  const auto peak_after = [&](int launches) {
    for (int i = 0; i < launches / 2; ++i) {
      queues[0].launch(kernel, {.global = 8}, lasting);
      auto brief = simgpu::Buffer<int>::uninitialized(device, 8);
      static_cast<void>(brief.view().fill(queues[1], 0));
      queues[1].launch(kernel, {.global = 8}, brief);
      queues[1].record().wait();
    }
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss);
  };
  const double early = peak_after(200'000);
  const double ratio = peak_after(800'000) / early;
  fmt::print("peak memory after a million launches over that after 200,000: {:.3f}\n", ratio);
  return ratio <= 1.02 && lasting.to_vector().front() == 500'000 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
