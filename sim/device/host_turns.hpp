#pragma once

#include <chrono>

#include "device/machine.hpp"
#include "host/threads.hpp"
#include "runtime/job.hpp"

namespace simgpu::sim {

/// How a launch that polls gives the host its turns. It pauses if the host is free to go on, and otherwise stays with
/// it and hopes for another of its threads.
class HostTurns {
 public:
  /// `footprints` are what the launch has touched since its last pause.
  HostTurns(Machine& machine, std::string_view kernel, const Footprints& footprints)
      : machine_(machine), kernel_(kernel), footprints_(footprints) {}

  /// Runs `launch` on a stack of its own, or goes on with it. Returns whether it has ended.
  [[nodiscard]] bool resume(const std::function<void()>& launch, bool may_pause);

  // These two are the launch's own, as `LaunchObserver` describes.
  bool await_host();
  bool offer_turn(std::uint64_t steps);

  [[nodiscard]] bool can_pause() const { return coroutine_ != nullptr; }
  [[nodiscard]] bool has_paused() const { return has_paused_; }
  /// Whether it has paused with work left to do.
  [[nodiscard]] bool is_working() const { return is_working_; }
  /// The addresses of the host's memory that it has been given, or of all if it `follows_pointers`.
  [[nodiscard]] ByteRanges reachable_bytes(bool follows_pointers) const;

 private:
  [[nodiscard]] bool is_reached(const Allocation& allocation) const;
  void tell_of_long_wait();
  void pause(bool is_working);

  Machine& machine_;
  std::string_view kernel_;
  const Footprints& footprints_;
  std::optional<std::chrono::steady_clock::time_point> time_to_tell_;
  bool may_pause_ = false, has_paused_ = false, is_working_ = false, has_offered_turn_ = false, is_alone_ = false;
  std::unique_ptr<Coroutine> coroutine_;
};

}  // namespace simgpu::sim
