/// The syntax of PTX, for whole modules and for the text of an `asm` statement. It gives no word a meaning.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::ptx {

struct Operand {
  enum class Kind : std::uint8_t {
    single,   ///< A name or a number, perhaps after `!`. A declared name keeps its `[24]` or `<3>`.
    vector,   ///< `{a, b}`
    address,  ///< `[a + b]`
    pair,     ///< `a|b`
    list,     ///< `(a, b)`
  };
  Kind kind = Kind::single;
  std::vector<std::string> parts{};
  std::string text{};   ///< All of it, for a constant expression that only looks like a pair or a list.
  std::string value{};  ///< In a declaration, what follows `=`.
};

struct Statement {
  enum class Kind : std::uint8_t {
    instruction,
    directive,  ///< Such as `.reg .b32 a, b;`. A `.file` has its whole line as a text, and a `.section` its contents
                ///< too.
    label,      ///< Its name is its only word.
    open_scope,
    close_scope,
  };

  Kind kind = Kind::instruction;
  std::string guard{};               ///< The predicate after `@`, if any.
  std::vector<std::string> words{};  ///< The opcode or the directive, and its modifiers, without their dots.
  std::vector<Operand> operands{};
  std::vector<Statement> parameters{};  ///< Of an `.entry` or a `.func`, whose name is its operand.
  std::vector<Statement> results{};     ///< Of a `.func`.
  std::uint64_t alignment = 0;          ///< After `.align`.
  unsigned line = 0;

  [[nodiscard]] bool has(std::string_view word) const;
  /// The words, joined by dots.
  [[nodiscard]] std::string name() const;
};

/// Takes any text. What is malformed gives statements that mean nothing, for the caller to refuse.
std::vector<Statement> parse(std::string_view text);

}  // namespace simgpu::ptx
