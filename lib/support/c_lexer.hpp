/// Reads the tokens of C, C++ and OpenCL C as they stand in a file, for the jobs that must be done without Clang.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace simgpu {

struct CToken {
  enum class Kind : std::uint8_t {
    identifier,
    number,
    literal,      ///< A string or a character.
    header_name,  ///< What `#include` or `__has_include` names, with its quotes or angle brackets.
    punctuator,   ///< Any other single character.
  };

  Kind kind;
  std::string_view text;  ///< A part of the source.
  bool starts_line;       ///< A line that a backslash continues has no start.

  /// A header's name without what encloses it.
  [[nodiscard]] std::string_view name() const { return text.substr(1, text.size() - 2); }
};

/// Leaves out comments. It takes any bytes: a literal that is not closed ends with its line.
std::vector<CToken> lex_c(std::string_view source);

struct CIncludes {
  std::vector<CToken> names;
  bool has_others = false;       ///< Whether a macro names a header, or `#include_next` looks for one.
  bool probes_by_macro = false;  ///< Whether a macro names one for `__has_include`.
};

/// The headers that the source includes or probes for, whichever of its conditions hold.
CIncludes includes_in(std::string_view source);

/// By C's rule: letters, digits and underscores, and no digit first.
bool is_identifier(std::string_view name);

}  // namespace simgpu
