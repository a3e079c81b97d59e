// Times launches and transfers through simgpu beside the driver's own calls, on the backend that the argument names.
#include <fmt/format.h>
#include <simgpu/cuda.hpp>
#include <simgpu/opencl.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "support/raw.hpp"

namespace {

using namespace simgpu;
using test::Raw;
using Work = std::function<void()>;

constexpr std::size_t transfer_bytes = std::size_t{1} << 29;
constexpr int launches_in_a_batch = 500;

/// The median seconds of each, taken in turns.
std::array<double, 2> race(int rounds, const Work& raw, const Work& ours) {
  std::array<std::vector<double>, 2> times;
  for (int round = 0; round < 2 * rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    (round % 2 == 0 ? raw : ours)();
    times.at(round % 2).push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  for (auto& each : times) std::ranges::sort(each);
  return {times[0][rounds / 2], times[1][rounds / 2]};
}

struct Bench {
  explicit Bench(const Device& opened)
      : device(opened),
        queue(device.default_queue()),
        data(Buffer<char>::uninitialized(device, transfer_bytes)),
        kernel(device.backend() == Backend::cuda
                   ? Program::cuda(device, "__global__ void k(char* a, char* b, int n) {}").kernel("k")
                   : Program::opencl(device, "kernel void k(global char* a, global char* b, int n) {}").kernel("k")) {}

  void launches(const Work& raw) {
    const auto batch = [&](const Work& launch) {
      for (int i = 0; i < launches_in_a_batch; ++i) launch();
      queue.wait();
    };
    const Work ours = [&] { kernel.launch({.global = 32, .local = 32}, data, data, 7); };
    const auto [theirs, own] = race(201, [&] { batch(raw); }, [&] { batch(ours); });
    fmt::print("launch: raw {:.3f} us, simgpu {:.3f} us, cost {:.3f} times\n", theirs / launches_in_a_batch * 1e6,
               own / launches_in_a_batch * 1e6, own / theirs);
    met &= own <= 1.1 * theirs;
  }

  void transfers(std::string_view memory, std::span<char> host, const Work& upload, const Work& download) {
    const auto report = [&](std::string_view way, std::array<double, 2> seconds) {
      fmt::print("{} {}: raw {:.1f} GB/s, simgpu {:.1f} GB/s, bandwidth {:.2f} times\n", memory, way,
                 transfer_bytes / seconds[0] / 1e9, transfer_bytes / seconds[1] / 1e9, seconds[0] / seconds[1]);
      met &= seconds[0] >= 0.95 * seconds[1];
    };
    report("upload", race(11, upload, [&] { data.store(host); }));
    report("download", race(11, download, [&] { data.load(host); }));
  }

  Device device;
  Queue queue;
  Buffer<char> data;
  Kernel kernel;
  std::vector<char> pageable = std::vector<char>(transfer_bytes, 1);
  bool met = true;
};

void measure_cuda(Bench& bench) {
  constexpr const char* driver = "libcuda.so.1";
  const Raw<void*, int, int, int, int, int, int, int, void*, void**, void**> launch(driver, "cuLaunchKernel");
  const Raw<void*, void*, std::size_t> copy(driver, "cuMemcpy");
  void* function = cuda::native(bench.kernel);
  void* stream = cuda::native(bench.queue);
  void* data = cuda::native(bench.data);
  int number = 7;
  std::array<void*, 3> arguments{static_cast<void*>(&data), static_cast<void*>(&data), &number};
  bench.launches([&] { launch(function, 1, 1, 1, 32, 1, 1, 0, stream, arguments.data(), nullptr); });

  char* pinned = nullptr;
  Raw<char**, std::size_t>(driver, "cuMemAllocHost_v2")(&pinned, transfer_bytes);
  for (char* host : {bench.pageable.data(), pinned}) {
    const auto copy_and_wait = [&](void* to, void* from) {
      copy(to, from, transfer_bytes);
      bench.device.wait();
    };
    bench.transfers(
        host == pinned ? "pinned" : "pageable", {host, transfer_bytes}, [&] { copy_and_wait(data, host); },
        [&] { copy_and_wait(host, data); });
  }
}

void measure_opencl(Bench& bench) {
  constexpr const char* loader = "libOpenCL.so.1";
  using Sizes = const std::size_t*;
  using Transfer = Raw<void*, void*, int, std::size_t, std::size_t, void*, int, void*, void*>;
  const Raw<void*, int, std::size_t, const void*> set(loader, "clSetKernelArg");
  const Raw<void*, void*, int, Sizes, Sizes, Sizes, int, void*, void*> launch(loader, "clEnqueueNDRangeKernel");
  void* kernel = opencl::native(bench.kernel);
  void* queue = opencl::native(bench.queue);
  void* data = opencl::native(bench.data);
  const int number = 7;
  const std::size_t size = 32;
  bench.launches([&] {
    for (const int index : {0, 1}) set(kernel, index, sizeof data, static_cast<void*>(&data));
    set(kernel, 2, sizeof number, &number);
    launch(queue, kernel, 1, nullptr, &size, &size, 0, nullptr, nullptr);
  });

  const auto transfer = [&](const char* name) -> Work {
    return [&, function = Transfer(loader, name)] {
      function(queue, data, 1, 0, transfer_bytes, bench.pageable.data(), 0, nullptr, nullptr);
      bench.queue.wait();
    };
  };
  bench.transfers("pageable", bench.pageable, transfer("clEnqueueWriteBuffer"), transfer("clEnqueueReadBuffer"));
}

}  // namespace

int main(int count, char** words) try {
  Bench bench(Device::open(count > 1 ? words[1] : "cuda"));
  fmt::print("On {}\n", bench.device.properties().name);
  (bench.device.backend() == Backend::cuda ? measure_cuda : measure_opencl)(bench);
  return bench.met ? 0 : 1;
} catch (const std::exception& error) {
  constexpr int skipped = 77;  // as Meson counts it
  std::puts(error.what());
  const auto* own = dynamic_cast<const Error*>(&error);
  return own != nullptr && own->code() == Errc::unavailable ? skipped : 1;
}
