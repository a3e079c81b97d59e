#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace simgpu::sim {

using SiteId = std::uint32_t;

enum class AccessKind : std::uint8_t { read, write, update };

/// What else the checks need to know of an access.
enum AccessTrait : std::uint8_t {
  is_atomic = 1,
  is_volatile = 2,
  compares = 4,       ///< A compare-and-swap.
  in_group_only = 8,  ///< An atomic whose scope is the group.
  is_unused = 16,     ///< An atomic whose result tells the work-item nothing.
  copies = 32,        ///< It moves bytes without looking at them.
  is_asynchronous = 64,
  merges = 128,  ///< It stores some bits and keeps the others, as a bit-field's update does.
};

/// How an uninitialised value comes to matter.
enum class Use : std::uint8_t { branch, address, atomic_operand, atomic_target, store };

/// A place in a kernel where a finding can arise or a work-item can wait. Compiled code names it by its index.
struct Site {
  /// The place in the user's own source, and then the calls that led to it. Never empty.
  std::vector<SourceLocation> frames{};
  AccessKind access = AccessKind::read;
  std::uint8_t traits = 0;
  std::uint32_t alignment = 1;   ///< What an access needs.
  std::uint32_t loop_depth = 0;  ///< For a loop, 1 if it is outermost. For the start of a recursive function, 0.
  std::uint32_t operation = 0;   ///< The `SyncOperation` that a work-item waits for here.
  std::uint32_t flags = 0;       ///< A barrier's `SyncFlags`.
  Use use = Use::branch;
  std::vector<SiteId> sources{};  ///< Where an uninitialised value that is used here may have come from.
  std::string variable{};         ///< If this is the declaration of one that is kept in a register.
  std::uint32_t parameter = 0;    ///< The one that an access's pointer comes from, counted from 1.
};

}  // namespace simgpu::sim
