#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::sim::ptx {

/// Inline PTX that the simulator cannot run. The message completes "it has ...".
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : std::uint8_t {
    single,   ///< A register or a number, perhaps after `!`.
    vector,   ///< `{a, b}`
    address,  ///< `[a + b]`
    pair,     ///< `a|b`
  };
  Kind kind = Kind::single;
  std::vector<std::string> parts;
};

/// An instruction, or a `.reg` declaration, whose first word is empty.
struct Statement {
  std::string guard;               ///< The predicate after `@`, if any.
  std::vector<std::string> words;  ///< The opcode and its modifiers.
  std::vector<Operand> operands;

  [[nodiscard]] bool has(std::string_view modifier) const;
  /// The words, joined by dots.
  [[nodiscard]] std::string name() const;
};

/// Reads the text of an `asm` statement as LLVM holds it, where operand N is `$N`.
std::vector<Statement> parse(std::string_view text);

}  // namespace simgpu::sim::ptx
