#pragma once

#include <cstdint>
#include <span>

#include "checks/site.hpp"
#include "runtime/abi.hpp"

namespace simgpu::sim {

inline constexpr std::size_t warp_size = 32;

/// Up to 32 work-items of consecutive index, none of which is running.
struct Warp {
  std::span<const Site> sites;
  std::span<const std::uint32_t> states;
  std::span<Mailbox> mailboxes;
};

/// Completes each warp operation that all of its lanes have reached, and returns the lanes that may go on.
std::uint32_t release_lanes(const Warp& warp);

}  // namespace simgpu::sim
