#pragma once

#include <optional>

#include "ptx/parser.hpp"

namespace simgpu::ptx {

/// One name of a directive such as `.shared .align 4 .b8 tile[1024]` or `.reg .b32 %r<9>`.
struct Declaration {
  std::string name;
  char kind = 'b';    ///< The first letter of its type.
  unsigned bits = 0;  ///< 1 for a predicate.
  unsigned lanes = 1;
  std::optional<std::uint64_t> length{};  ///< Of an array, in all its dimensions. 0 if that is left open.
  std::optional<std::uint64_t> count{};   ///< Of registers that have the name and a number.
  std::uint64_t alignment = 1;

  [[nodiscard]] std::uint64_t bytes() const { return length.value_or(1) * lanes * ((bits + 7) / 8); }
};

/// Nothing if it is malformed, or has a type that is no number.
std::optional<Declaration> declaration_of(const Statement& directive, const Operand& name);

}  // namespace simgpu::ptx
