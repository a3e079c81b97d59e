/// Which bytes an x86-64 instruction writes.
#pragma once

#include <ucontext.h>

#include <array>
#include <optional>
#include <vector>

#include "checks/byte_ranges.hpp"

namespace simgpu::sim::x86_64 {

inline constexpr greg_t trap_flag = 0x100, syscall_bytes = 2;

/// The first of those in a signal's context.
using Registers = std::array<greg_t, REG_RIP + 1>;

/// An instruction's operand in memory, if it may write that. Pushes and a thread's own storage do not count.
class Store {
 public:
  /// Gives nothing if the registers cannot tell the address, as for a scatter.
  static std::optional<Store> at(const void* code);

  /// `registers` are those before the instruction. It is empty for one that is no store.
  [[nodiscard]] ByteRanges::Range bytes(const Registers& registers) const;

 private:
  struct Term {
    std::size_t register_index;
    std::uint64_t scale;
  };

  /// Takes one of the terms that an address is the sum of, such as `4*rcx`.
  bool add_term(std::string_view term, bool is_negative);

  std::vector<Term> terms_;
  std::uint64_t displacement_ = 0, size_ = 0;
};

}  // namespace simgpu::sim::x86_64
