#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/warp.hpp"

namespace simgpu::sim {

/// PTX's barriers that have a number and a count, in one group. As on hardware, whole warps arrive and are counted.
class NamedBarriers {
 public:
  /// The group's work-items, none of which is running.
  struct Items {
    std::span<const Site> sites;
    std::span<const std::uint32_t> states;
    std::span<Mailbox> mailboxes;
    std::span<std::uint8_t> released;
    SyncListener& listener;
  };

  /// Counts the warps that have arrived, and marks who may go on. Returns whether anyone may.
  bool release(const Items& items);
  void clear() { barriers_.clear(); }

 private:
  struct Barrier {
    std::size_t arrived = 0;
    std::vector<ItemIndex> waiting;
  };

  [[nodiscard]] bool waits(std::size_t item) const;
  void complete(std::uint32_t number, const Items& items);

  std::map<std::uint32_t, Barrier> barriers_;
};

}  // namespace simgpu::sim
