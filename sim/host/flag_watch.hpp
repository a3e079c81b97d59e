/// Tells whether a program that simgpu has not compiled may have learnt, with no wait, that some work has ended.
///
/// It can learn that only by looking at a flag: a byte that a callback has stored, or that a kernel has touched with an
/// atomic or a volatile access. The tripwire sees the first access to one. Whenever the program runs with no wire, it
/// may have looked too, so a watch errs only towards silence.
#pragma once

#include <simgpu/export.hpp>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "checks/byte_ranges.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {

class Guard;

class FlagWatch {
 public:
  /// For before any flag is set. It is null if the wire could not be armed now.
  static std::shared_ptr<FlagWatch> begin();

  FlagWatch();
  FlagWatch(const FlagWatch&) = delete;
  FlagWatch& operator=(const FlagWatch&) = delete;
  ~FlagWatch();

  /// `flags` are addresses.
  void watch(ByteRanges flags);
  /// In its place, has `go_on` run after each store that may be to one of the flags, until the wire lapses. A program
  /// that spins on any of the `reached` bytes brings that about.
  void await_stores(ByteRanges flags, ByteRanges reached, std::function<void()> go_on);

  /// For each access that the tripwire sees. Returns whether `go_on` must follow it.
  bool note_access(const tripwire::Access& access);
  /// For when it can no longer be watched.
  void give_up();
  [[nodiscard]] bool may_be_seen() const;
  /// Empty unless it awaits stores.
  [[nodiscard]] const std::function<void()>& go_on() const { return go_on_; }

 private:
  ByteRanges flags_;
  std::function<void()> go_on_;
  std::uint64_t lapses_;
  std::atomic<bool> has_looked_ = false;
  std::unique_ptr<Guard> lookout_;
};

/// Runs a callback of the program's, on a thread of simgpu's. What it stores are the flags of `watch`, which may be
/// null.
SIMGPU_API void call_back(const std::function<void()>& callback, FlagWatch* watch);

}  // namespace simgpu::sim
