/// A warp's loads and stores, and what each costs in a GPU's memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "abi/mailbox.hpp"
#include "module/measure_map.hpp"

namespace simgpu::sim {

/// One instruction, as the lanes that were there together made it.
struct WarpRequest {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the addresses of `lanes` are read
  WarpRequest(std::uint32_t index, std::uint64_t own_key, std::uint64_t address)
      : key(own_key), first(address), access(index) {}

  std::uint64_t key;
  std::uint64_t first;  ///< One lane's whole address.
  std::uint32_t access;
  std::uint32_t lanes = 0;
  std::array<std::uint32_t, warp_size> addresses;  ///< Their low bits.
};

/// Each adds to the counts of a `Traffic`. `skew` is how far the simulator has moved the memory from a round address.
void count_sectors(const WarpRequest& request, const MeasureMap::Access& access, std::uint32_t skew,
                   std::uint64_t* counts);
void count_passes(const WarpRequest& request, const MeasureMap::Access& access, std::uint32_t skew,
                  std::uint64_t* counts);

/// Gathers the requests of a warp whose lanes run one after another. Each lane mostly follows the trail of the first.
class WarpTrace {
 public:
  /// Returns false if the lane is off the trail. `join` must then take its access.
  bool follow(unsigned lane, std::uint64_t key, std::uint64_t address) {
    const std::uint32_t next = next_[lane];
    if (next >= size_ || requests_[next].key != key || (requests_[next].lanes >> lane & 1) != 0) return false;
    enter(lane, next, address);
    return true;
  }
  void join(unsigned lane, std::uint32_t access, std::uint64_t key, std::uint64_t address);

  [[nodiscard]] std::span<const WarpRequest> requests() const { return requests_; }
  void clear();

 private:
  void enter(unsigned lane, std::uint32_t index, std::uint64_t address) {
    requests_[index].lanes |= 1U << lane;
    requests_[index].addresses[lane] = static_cast<std::uint32_t>(address);
    next_[lane] = index + 1;
  }
  /// The first with that key that the lane has no part in, or else `size_`. Keys repeat in functions that are called
  /// more than once.
  std::uint32_t find(unsigned lane, std::uint64_t key);

  std::vector<WarpRequest> requests_;
  std::uint32_t size_ = 0;
  std::uint32_t makers_ = 0;  // the lanes that have begun a request
  std::array<std::uint32_t, warp_size> next_{};
  std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> by_key_;  // of the first `indexed_`
  std::uint32_t indexed_ = 0;
};

}  // namespace simgpu::sim
