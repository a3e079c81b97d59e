#pragma once

#include <memory>
#include <vector>

#include <deque>
#include <map>
#include "checks/missing_wait.hpp"
#include "core/backend.hpp"
#include "device/machine.hpp"
#include "device/notifications.hpp"
#include "host/guard.hpp"

namespace simgpu::sim {

/// The transfers that the host has not waited for. It must leave their memory alone, and may not see a read's data. Its
/// user locks it.
class Transfers {
 public:
  struct Download {
    std::uint64_t queue, number;
    backend::HostPlace target;
    backend::Box box;
    std::vector<std::byte> data;  ///< With no padding. The command fills it.
  };
  using Downloads = std::vector<std::shared_ptr<Download>>;

  explicit Transfers(Machine& machine) : machine_(machine) {}

  /// Poisons the target.
  std::shared_ptr<Download> begin_download(const CommandInfo& command, const backend::HostPlace& target,
                                           const backend::Box& box);
  /// Keeps the host from the bytes that the command reads, or `writes`.
  void guard(const CommandInfo& command, const backend::HostPlace& place, const backend::Box& box, bool writes);
  /// Ends those that the host knows to have ended, and hands over their data.
  void deliver(const VectorClock& host);
  /// Only hands over the data of those in `ended`, for a callback that follows them.
  void hand_over(const VectorClock& ended);
  /// Has each guard end when the host may have been notified of its transfer.
  void limit_guards(const Notifications& notifications);
  /// Ends all with no look at the host's memory, which may be gone.
  void forget();
  /// The same for their guards alone.
  void lift_guards() { guarded_.clear(); }
  /// Those whose targets may have a byte in the box.
  [[nodiscard]] Downloads downloads_around(const backend::HostPlace& place, const backend::Box& box) const;

 private:
  struct Guarded {
    std::uint64_t number;
    std::shared_ptr<const void> keeper;
    std::unique_ptr<Guard> guard;
  };

  Machine& machine_;
  Downloads downloads_;
  std::map<std::uint64_t, std::deque<Guarded>> guarded_;  // by queue
};

/// The host's bytes for a queued write, as they are when it is queued, but for what reads before it will put there.
class Snapshot {
 public:
  Snapshot(const backend::HostPlace& source, const backend::Box& box, Transfers::Downloads earlier);

  /// With the source's pitches.
  const std::byte* data_for(const CommandInfo& command);

 private:
  std::uintptr_t start_;
  std::vector<std::byte> bytes_;
  Transfers::Downloads earlier_;
};

}  // namespace simgpu::sim
