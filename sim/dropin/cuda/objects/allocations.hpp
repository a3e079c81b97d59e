/// What CUDA knows of an allocation, which the device's registry keeps with it. Used under the runtime's lock.
#pragma once

#include "dropin/cuda/objects/mistakes.hpp"

namespace simgpu::cudart {

struct Allocation {
  enum class Kind : std::uint8_t { device, managed, pinned, registered, variable, library, array, texture };

  Kind kind = Kind::device;
  std::uintptr_t address = 0;
  std::size_t size = 0;
  std::shared_ptr<backend::Memory> memory{};  ///< Null once it has been freed.
  std::uint64_t id = 0;
  std::string name{};  ///< A variable's, or the label of a buffer of the library's.
  bool is_on_host = false;
  unsigned flags = 0;
  StackTrace trace{};                          ///< Of the call that made it, or that freed it.
  std::shared_ptr<void> pages{};               ///< The host's, if the runtime mapped them.
  mutable std::shared_ptr<void> pool_share{};  ///< While it is held, the bytes count as in use in their pool.

  [[nodiscard]] bool is_managed() const { return is_on_host && (kind == Kind::managed || kind == Kind::variable); }
  /// Such as "buffer 3 (1024 bytes of managed memory)".
  [[nodiscard]] std::string description() const;
  /// A finding about the byte at `at`, which the host "reads", "frees" or the like.
  [[nodiscard]] Finding finding(Finding::Kind finding_kind, std::uintptr_t at, std::string_view verb,
                                std::string message) const;
};

inline std::uintptr_t number_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// The allocation, live or freed, that the address is in or has strayed from. Null for the host's ordinary memory.
const Allocation* allocation_near(std::uintptr_t address);
/// One that stands for a buffer of the library's lasts only until this, which ends each call.
void forget_library_buffers();
/// An allocation that has one of these bytes, or null.
const Allocation* allocation_in(std::uintptr_t address, std::size_t size);

/// Makes memory of any kind but a variable. `host` is the array to register.
const Allocation& make_allocation(Allocation::Kind kind, std::size_t size, unsigned flags = 0, void* host = nullptr);
const Allocation& add_variable(const std::string& name, std::shared_ptr<backend::Memory> memory, std::size_t size,
                               bool is_on_host);
/// The allocation that begins at `pointer`, if it is live and of one of those kinds.
const Allocation& allocation_to_free(const void* pointer, std::initializer_list<Allocation::Kind> kinds);
void free_allocation(const Allocation& allocation);
/// Allocates again, at the same address, what `copy` was before it was freed.
const Allocation& revive_allocation(const Allocation& copy);
void free_all_allocations();

/// If they are asked for.
void report_leaks();

}  // namespace simgpu::cudart
