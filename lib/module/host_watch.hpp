/// What the host code that `simgpu cc` compiles knows of the runtime. Stored objects rest on it, so nothing here
/// changes.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace simgpu {

enum class HostAccess : std::uint8_t {
  read,
  write,
  relaxed_read,   ///< A volatile read of data.
  relaxed_write,  ///< A volatile or atomic write.
  poll,           ///< An atomic read, or a volatile one that decides a branch.
  synchronize,    ///< The end of a call that may have waited for another thread. It has no bytes.
};

struct HostWatch {
  std::atomic<bool> is_active;  ///< Whether the code must call `access`.
  void (*access)(std::uintptr_t address, std::size_t size, std::uint32_t kind);
};

/// `const HostWatch* (const void* begin, const void* end)`, which each executable or library calls with its code.
inline constexpr const char* watch_host_symbol = "__simgpu_watch_host";

}  // namespace simgpu
