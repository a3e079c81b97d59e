#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "checks/vector_clock.hpp"
#include "host/flag_watch.hpp"

namespace simgpu::sim {

/// The callbacks and the kernels' flags by which a host that simgpu has not compiled may learn that commands have
/// ended, and which it has not looked at yet. Its user locks it.
class Notifications {
 public:
  using Watches = std::vector<std::shared_ptr<const FlagWatch>>;

  /// Whoever sees the watch's flags knows what is in `ended`. With no watch, the host may know that already.
  void add(VectorClock ended, std::shared_ptr<FlagWatch> watch);
  /// All that has been notified. A callback may look at any flag, so its own stand for this too.
  [[nodiscard]] VectorClock all() const;
  /// Gives `host` what it may have learnt.
  void hear(VectorClock& host);
  /// Those by whose flags the host would learn of the command.
  [[nodiscard]] Watches watches_for(std::uint64_t queue, std::uint64_t number) const;
  /// For when the host has waited for everything.
  void clear() { unheard_.clear(); }

 private:
  struct Notification {
    VectorClock ended;
    std::shared_ptr<FlagWatch> watch;
  };

  std::deque<Notification> unheard_;
};

}  // namespace simgpu::sim
