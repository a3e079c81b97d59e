/// How work-items wait for one another.
#pragma once

#include <cstddef>
#include <cstdint>

namespace simgpu::sim {

inline constexpr std::size_t warp_size = 32;

/// A work-item's state is one of these two, or the site at which it waits.
inline constexpr std::uint32_t state_start = 0;
inline constexpr std::uint32_t state_done = 0xffffffff;

/// What a work-item brings to a `SyncOperation`, and what it gets back.
struct Mailbox {
  std::uint64_t value = 0;
  std::uint64_t result = 0;
  std::uint32_t mask = 0;
  std::uint32_t operand = 0;
  std::uint64_t value_shadow = 0, result_shadow = 0;
  bool source_is_absent = false;  ///< After a shuffle.
};

}  // namespace simgpu::sim
