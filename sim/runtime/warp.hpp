#pragma once

#include <cstdint>
#include <span>

#include "abi/abi.hpp"
#include "abi/site.hpp"

namespace simgpu::sim {

/// Is told of each synchronisation just before its work-items go on.
class SyncListener {
 public:
  /// `states` has every work-item's. With `uniform`, they are all the same.
  virtual void on_barrier(std::span<const std::uint32_t> states, std::uint32_t flags, bool uniform) = 0;
  /// `first` is the warp's first work-item, and `mask` is the one that `lanes` have given.
  virtual void on_warp_operation(std::size_t first, std::span<const std::uint32_t> states, std::uint32_t lanes,
                                 std::uint32_t mask) = 0;
  virtual void on_arrival(std::uint32_t named_barrier, ItemIndex item) = 0;
  /// `waiting` are those of the arrived that go on only now.
  virtual void on_named_barrier(std::uint32_t number, std::span<const ItemIndex> waiting) = 0;

 protected:
  ~SyncListener() = default;
};

/// Up to 32 work-items of consecutive index, none of which is running.
struct Warp {
  std::span<const Site> sites;
  std::span<const std::uint32_t> states;
  std::span<Mailbox> mailboxes;
  std::size_t first;
  SyncListener& listener;
};

/// Completes each warp operation that all of its lanes have reached, and returns the lanes that may go on.
std::uint32_t release_lanes(const Warp& warp);

/// Completes a shuffle at which a whole group waits. Returns false, having done nothing, unless every mask is full.
bool shuffle_whole_warps(std::span<Mailbox> boxes);

}  // namespace simgpu::sim
