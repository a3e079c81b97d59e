#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <string>
#include <vector>
#include "abi/sync_operation.h"

namespace simgpu::sim {

using SiteId = std::uint32_t;

enum class AccessKind : std::uint8_t { read, write, update };

/// What else the checks need to know of an access.
enum AccessTrait : std::int32_t {
  is_atomic = 1 << 0,
  is_volatile = 1 << 1,
  compares = 1 << 2,  ///< A compare-and-swap.
  copies = 1 << 3,    ///< It moves bytes without looking at them.
  is_asynchronous = 1 << 4,
  merges = 1 << 5,        ///< It changes some bits and keeps the others, as a bit-field's update does.
  is_read_only = 1 << 6,  ///< It goes through a cache that does not see the launch's writes, as `__ldg` does.
  is_member = 1 << 7,     ///< It names a member of a struct.

  // `classify_accesses` finds these from what the kernel does with the value that is read.
  is_unused = 1 << 8,    ///< An atomic whose result tells the work-item nothing.
  is_flag = 1 << 9,      ///< A volatile load that counts as an atomic, or a volatile store that one may read.
  seeds_swap = 1 << 10,  ///< A plain read that only guesses what a compare-and-swap will find.
  is_tested = 1 << 11,   ///< The value decides a branch.
  is_awaited = 1 << 12,  ///< That branch looks for one state, such as the last ticket or a flag that is set.
  polls = 1 << 13,       ///< A loop repeats the access until its value ends the loop.
  is_ticket = 1 << 14,   ///< It counts the work-item in, is tested, and does not poll.
  takes_lock = 1 << 15,  ///< A compare-and-swap that polls until it has changed one constant into another value.
  fetches = 1 << 16,   ///< An atomic or a flag that only takes the value, once, and does not try again if it is stale.
  may_miss = 1 << 17,  ///< An atomic or a flag that leaves its word as it is, and so may miss a write that is late.

  is_total = 1 << 18,  ///< An atomic that is sequentially consistent.
};

/// What the state that a loop passes to `out_of_steps` proves if it repeats. With none of these, it proves nothing.
enum LoopTrait : std::uint8_t {
  ends_by_itself = 1,  ///< Only the work-item's own values decide when the loop ends.
  ends_by_memory = 2,  ///< So does what it reads from memory, or from other work-items.
  yields = 4,          ///< It lets others run.
};

/// How an uninitialised value comes to matter.
enum class Use : std::uint8_t { branch, address, atomic_operand, atomic_target, store };

/// A place in a kernel where a finding can arise or a work-item can wait. Compiled code names it by its index.
struct Site {
  /// The place in the user's own source, and then the calls that led to it. Never empty.
  std::vector<SourceLocation> frames{};
  AccessKind access = AccessKind::read;
  std::uint32_t traits = 0;
  // These three are an access's or a fence's. An access that is no atomic is relaxed, at the device's scope.
  MemoryOrder order = order_relaxed;
  MemoryScope scope = scope_device;
  std::uint32_t spaces = fences_local | fences_global;  ///< That it may reach or order.
  bool is_fence = false;
  bool is_in_library = false;    ///< Whether none of the frames is the user's.
  std::uint32_t alignment = 1;   ///< What an access needs.
  std::uint32_t loop_depth = 0;  ///< For a loop, 1 if it is outermost. For a cycle that is no loop, 0.
  std::uint32_t operation = 0;   ///< The `SyncOperation` that a work-item waits for here.
  std::uint32_t flags = 0;       ///< Its `SyncFlags`, or a loop's `LoopTrait`s.
  Use use = Use::branch;
  std::vector<SiteId> sources{};  ///< Where an uninitialised value that is used here may have come from.
  std::string variable{};         ///< If this is the declaration of one that is kept in a register.
  std::uint32_t parameter = 0;    ///< The `Bounds` that an access's pointer was passed with, counted from 1.
  bool is_restricted = false;     ///< Whether that parameter is `restrict`.
  bool stays_near = false;        ///< Whether its offset is too narrow to be the difference of two pointers.
  std::uint64_t unlocked = 0;     ///< For `takes_lock`, the value that it waits for.
};

}  // namespace simgpu::sim
