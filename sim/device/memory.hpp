#pragma once

#include <span>

#include "core/backend.hpp"
#include "device/machine.hpp"

namespace simgpu::sim {

class Memory : public backend::Memory {
 public:
  /// `details` gives all but the pages and the address.
  Memory(Machine& machine, std::size_t bytes, Allocation details);
  ~Memory() override;

  /// Core passes a backend only what that backend made.
  static Memory& of(backend::Memory& memory) { return static_cast<Memory&>(memory); }

  [[nodiscard]] Allocation& allocation() { return allocation_; }
  [[nodiscard]] std::byte* data() const { return allocation_.pages.data(); }
  void fill(std::span<const std::byte> pattern, std::size_t count);

 private:
  Machine& machine_;
  Allocation allocation_;
};

}  // namespace simgpu::sim
