#include "runtime/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace simgpu::sim {

Progress::Progress(const std::string& kernel, std::uint64_t groups) {
  if (::isatty(STDERR_FILENO) == 0) return;
  shower_ = std::jthread([this, &kernel, groups](const std::stop_token& stop) {
    using namespace std::chrono_literals;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any ended;
    const auto has_ended_within = [&](auto time) {
      return ended.wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
    };
    if (has_ended_within(2s)) return;
    do {
      const std::uint64_t done = done_.load(std::memory_order_relaxed);
      const double share = static_cast<double>(done) / static_cast<double>(groups);
      std::fputs(
          fmt::format("\r\033[Ksimgpu: {:.30}: {:.0f}% ({} of {} groups)", kernel, 100 * share, done, groups).c_str(),
          stderr);
    } while (!has_ended_within(250ms));
    std::fputs("\r\033[K", stderr);
  });
}

}  // namespace simgpu::sim
