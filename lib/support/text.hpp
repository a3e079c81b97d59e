/// Text as people have it in their files and settings.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu {

inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

/// As a compiler counts them: each with its LF, CR or CRLF, if it has one.
inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text = without_byte_order_mark(text); !text.empty(); text.remove_prefix(lines.back().size())) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return lines;
}

inline std::string_view without_line_end(std::string_view line) { return line.substr(0, line.find_first_of("\r\n")); }

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

/// Leaves out empty parts. A separator in a template's angle brackets is none.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && separator == ',')
      depth += static_cast<int>(text[i] == '<') - static_cast<int>(text[i] == '>');
    if (i < text.size() && (text[i] != separator || depth > 0)) continue;
    if (const auto part = trimmed(text.substr(start, i - start)); !part.empty()) parts.push_back(part);
    start = i + 1;
  }
  return parts;
}

/// The bytes as they stand between the quotes of a literal in C.
inline std::string escaped_for_c(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    text += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return text;
}

}  // namespace simgpu
