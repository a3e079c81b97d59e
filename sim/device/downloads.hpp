#pragma once

#include <memory>
#include <vector>

#include "checks/missing_wait.hpp"
#include "core/backend.hpp"

namespace simgpu::sim {

/// Queued reads whose data the host may not see until it has waited for them. Its user locks it.
class Downloads {
 public:
  struct Download {
    std::uint64_t queue, number;
    backend::HostPlace target;
    backend::Box box;
    std::vector<std::byte> data;  ///< With no padding. The command fills it.
  };
  using List = std::vector<std::shared_ptr<Download>>;

  /// Poisons the target.
  std::shared_ptr<Download> begin(const CommandInfo& command, const backend::HostPlace& target,
                                  const backend::Box& box);
  /// Hands over the data of those that the host knows to have ended.
  void deliver(const VectorClock& host);
  /// Those whose targets may have a byte in the box.
  [[nodiscard]] List around(const backend::HostPlace& place, const backend::Box& box) const;

 private:
  List pending_;
};

/// The host's bytes for a queued write, as they are when it is queued, but for what reads before it will put there.
class Snapshot {
 public:
  Snapshot(const backend::HostPlace& source, const backend::Box& box, Downloads::List earlier);

  /// With the source's pitches.
  const std::byte* data_for(const CommandInfo& command);

 private:
  std::uintptr_t start_;
  std::vector<std::byte> bytes_;
  Downloads::List earlier_;
};

}  // namespace simgpu::sim
