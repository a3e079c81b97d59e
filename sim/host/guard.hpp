/// Sees the accesses of a program that simgpu has not compiled, to bytes of its own that it must leave alone.
///
/// Pages that have only such bytes are protected, so any thread's access faults. Pages that have other bytes too are
/// left to the tripwire, which cannot always be armed, so for those a copy is kept, to be compared at the end.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "checks/byte_ranges.hpp"
#include "host/flag_watch.hpp"
#include "host/stack_trace.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::sim {

inline std::uint64_t host_page_bytes() { return ::getpagesize(); }

inline ByteRanges::Range pages_around(ByteRanges::Range bytes) {
  return {bytes.begin / host_page_bytes() * host_page_bytes(), round_up(bytes.end, host_page_bytes())};
}

class Guard {
 public:
  enum class Forbids : std::uint8_t { nothing, writes, reads, both };
  struct Touch {
    std::uintptr_t address = 0;
    bool writes = false;
    std::optional<StackTrace> trace{};  ///< None if comparing has shown it.
  };
  /// It gets the first touch, after which the guard is spent. It may be called on any thread.
  using Listener = std::function<void(const Touch&)>;

  /// `bytes` are addresses. A guard that forbids only reads is spent by a write, with no call, since the program may
  /// have put the memory to another use. With `compares`, it keeps copies of the bytes that it cannot protect.
  Guard(ByteRanges bytes, Forbids forbids, bool compares, Listener listener = {});
  /// A lookout, which forbids nothing and tells `watch` of any touch. Only the tripwire serves it.
  Guard(ByteRanges flags, FlagWatch& watch);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  [[nodiscard]] bool is_spent() const;
  /// Compares those of its bytes that are `within`, and tells the listener of a change. Returns what has changed since
  /// it was last compared.
  ByteRanges verify(ByteRanges::Range within = {0, UINT64_MAX});
  /// What these bytes are now is no change.
  void accept(ByteRanges::Range bytes);
  /// Has it end as soon as the program may have seen those flags. From now on only the tripwire serves it, so that it
  /// ends with the wire too.
  void hold_until(const std::shared_ptr<const FlagWatch>& watch);

  /// Whether any of these bytes are forbidden.
  static bool is_any_on(ByteRanges::Range bytes);
  /// For when the program is about to go on.
  static void arm_tripwire();

  struct State;

 private:
  std::shared_ptr<State> state_;
};

/// Lets simgpu itself use bytes that may be guarded.
class OwnAccess {
 public:
  OwnAccess(ByteRanges::Range bytes, bool writes);
  OwnAccess(const OwnAccess&) = delete;
  OwnAccess& operator=(const OwnAccess&) = delete;
  ~OwnAccess();

 private:
  ByteRanges::Range bytes_;
  bool writes_;
  std::unique_lock<std::recursive_mutex> lock_;
};

/// From the box's first byte to its last.
inline ByteRanges::Range range_on_host(const std::byte* data, backend::Pitches pitches, const backend::Box& box) {
  const auto begin = reinterpret_cast<std::uintptr_t>(data);
  return {begin, begin + pitches.span(box)};
}

}  // namespace simgpu::sim
