#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace simgpu::dropin {

/// Objects by the handles that a program has for them. Any number may be looked up, so a wild or stale handle is safe.
///
/// Handles are numbers that are never used again. Where somebody reads through a handle, as OpenCL's loader does, each
/// is instead the address of a `Cell` that outlives its object, and is used again only after a long quarantine.
template <class T, class Cell = void>
class HandleTable {
 public:
  std::uintptr_t add(T object) {
    const std::uintptr_t handle = new_handle();
    entries_.emplace(handle, Entry{last_, std::move(object)});
    return handle;
  }

  /// Null unless the handle is a living object's.
  T* find(std::uintptr_t handle) {
    const auto found = entries_.find(handle);
    return found != entries_.end() ? &found->second.object : nullptr;
  }

  [[nodiscard]] bool was_issued(std::uintptr_t handle) const
    requires std::is_void_v<Cell>
  {
    return handle > reserved && handle <= last_;
  }

  void erase(std::uintptr_t handle) {
    entries_.erase(handle);
    if constexpr (!std::is_void_v<Cell>) quarantine_.push_back(handle);
  }

  /// The living objects' handles, oldest first.
  [[nodiscard]] std::vector<std::uintptr_t> handles() const {
    std::vector<std::uintptr_t> all;
    all.reserve(entries_.size());
    for (const auto& [handle, entry] : entries_) all.push_back(handle);
    std::ranges::sort(all, {}, [&](std::uintptr_t handle) { return entries_.at(handle).number; });
    return all;
  }

 private:
  /// APIs give small numbers meanings of their own.
  static constexpr std::uintptr_t reserved = 0x1000;
  static constexpr std::size_t quarantine_length = 1 << 16;

  struct Entry {
    std::uintptr_t number;
    T object;
  };

  std::uintptr_t new_handle() {
    ++last_;
    if constexpr (std::is_void_v<Cell>) {
      return last_;
    } else {
      if (quarantine_.size() <= quarantine_length) return std::bit_cast<std::uintptr_t>(&cells_.emplace_back());
      const std::uintptr_t handle = quarantine_.front();
      quarantine_.pop_front();
      return handle;
    }
  }

  std::unordered_map<std::uintptr_t, Entry> entries_;
  std::uintptr_t last_ = reserved;
  std::deque<std::conditional_t<std::is_void_v<Cell>, char, Cell>> cells_;
  std::deque<std::uintptr_t> quarantine_;
};

}  // namespace simgpu::dropin
