#pragma once

#include <cstdint>

#include "abi/site.hpp"

namespace simgpu::sim {

/// What the race check needs to know of a site's accesses, in few bytes.
struct AccessDescriptor {
  enum Kind : std::uint8_t {
    read,
    write,
    flag_write,    ///< A volatile store that counts as an atomic for the flags and atomics that read it.
    atomic_write,  ///< An atomic store or update.
    atomic_read,
    observation,  ///< An atomic read that is tested, after which its work-item may overwrite what it has read.
  };
  static constexpr std::size_t kinds = observation + 1;

  /// `has_restrict` is whether any of the kernel's parameters is `restrict`.
  AccessDescriptor(const Site& site, bool has_restrict);

  [[nodiscard]] bool has(unsigned trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool is_strong() const { return kind > write; }
  [[nodiscard]] bool writes() const { return kind >= write && kind <= atomic_write; }
  /// Two of these with no order race only if their values differ.
  [[nodiscard]] bool is_plain_store() const { return kind == write || kind == flag_write; }
  /// Whether it waits for others' flag. A compare-and-swap that only retries an update does not.
  [[nodiscard]] bool receives() const {
    return has(polls) ? !has(compares) || !has(merges) : has(is_ticket) && has(is_awaited);
  }

  Kind kind = read;
  /// Accesses with one role conflict with the same others, so that one can stand for another.
  std::uint8_t role = 0;
  std::uint16_t traits = 0;  ///< The first 16.
  std::uint16_t parameter = 0;
  bool in_group_only : 1 = false;
  bool observes : 1 = false;      ///< Whether it is strong, and its work-item learns what it has read.
  bool is_simple : 1 = false;     ///< Whether it can be recorded with no more than its cell.
  bool may_be_stale : 1 = false;  ///< Whether it is a read that the launch's writes may make `aliasing`.
  bool is_restricted : 1 = false;
  bool is_fetch : 1 = false;
};

/// Whether an access of one kind may conflict with the other, in a kernel that has or lacks atomics of a group's scope.
bool may_conflict(AccessDescriptor::Kind kind, const AccessDescriptor& other, bool has_group_scope);
/// Whether the two race if nothing orders them. They may be `in_two_groups`.
bool conflict(const AccessDescriptor& a, const AccessDescriptor& b, bool in_two_groups);
/// Whether the read may miss the earlier write, because the compiler has been told that there is none.
bool aliases(const AccessDescriptor& read, const AccessDescriptor& write);

}  // namespace simgpu::sim
