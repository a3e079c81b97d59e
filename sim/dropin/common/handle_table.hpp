#pragma once

#include <bit>
#include <map>

#include "dropin/common/stack_trace.hpp"

namespace simgpu::cudart {

/// Objects by handles that are never used again, so that a stale one is known for what it is.
template <class Handle, class T>
class Handles {
 public:
  Handle add(T object) { return handle_of(objects_.emplace(++last_, std::move(object)).first->first); }

  /// `noun` is such as "a stream".
  T& at(Handle handle, const char* noun) {
    const auto number = std::bit_cast<std::uintptr_t>(handle);
    if (const auto found = objects_.find(number); found != objects_.end()) return found->second;
    if (number <= reserved || number > last_) refuse(cudaErrorInvalidResourceHandle, "{:#x} is not {}", number, noun);
    refuse_mistake(
        {.kind = Finding::Kind::use_after_free, .message = fmt::format("is given {} that has been destroyed", noun)},
        cudaErrorInvalidResourceHandle);
  }

  void erase(Handle handle, const char* noun) {
    at(handle, noun);
    objects_.erase(std::bit_cast<std::uintptr_t>(handle));
  }

  void clear() { objects_.clear(); }

 private:
  static constexpr std::uintptr_t reserved = 0x1000;
  static Handle handle_of(std::uintptr_t number) { return std::bit_cast<Handle>(number); }

  std::map<std::uintptr_t, T> objects_;
  std::uintptr_t last_ = reserved;
};

}  // namespace simgpu::cudart
