#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <vector>

namespace simgpu::sim {

enum class AccessKind : std::uint8_t { read, write, update };

/// A place in a kernel where a finding can arise or a work-item can wait. Compiled code names it by its index.
struct Site {
  /// The place in the user's own source, and then the calls that led to it. Never empty.
  std::vector<SourceLocation> frames{};
  AccessKind access = AccessKind::read;
  std::uint32_t alignment = 1;   ///< What an access needs.
  std::uint32_t loop_depth = 0;  ///< For a loop, 1 if it is outermost. For the start of a recursive function, 0.
  std::uint32_t operation = 0;   ///< The `SyncOperation` that a work-item waits for here.
};

using SiteId = std::uint32_t;

}  // namespace simgpu::sim
