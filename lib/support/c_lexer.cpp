#include "support/c_lexer.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "support/text.hpp"

namespace simgpu {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_identifier(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// The length of the backslash and the line end that `text` begins with, or 0.
std::size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\r\n")) return 3;
  return text.size() > 1 && text[0] == '\\' && is_line_end(text[1]) ? 2 : 0;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at != std::string_view::npos ? at + end.size() : text.size();
}

/// The length of the comment that `text` begins with, or 0.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (!text.starts_with("//")) return 0;
  std::size_t end = 2;
  while (end < text.size() && !is_line_end(text[end])) end += std::max<std::size_t>(splice_length(text.substr(end)), 1);
  return end;
}

std::size_t literal_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && !is_line_end(text[end])) {
    if (text[end] == text[0]) return end + 1;
    end += text[end] == '\\' ? std::max<std::size_t>(splice_length(text.substr(end)), 2) : 1;
  }
  return std::min(end, text.size());
}

/// The length of the preprocessing number that `text` begins with. A sign after an exponent's letter is part of it.
std::size_t number_length(std::string_view text) {
  const auto goes_on = [](char last, char c) {
    if (c == '+' || c == '-') return std::string_view("eEpP").find(last) != std::string_view::npos;
    return is_in_identifier(c) || c == '.' || c == '\'';
  };
  std::size_t end = 1;
  while (end < text.size() && goes_on(text[end - 1], text[end])) ++end;
  return end;
}

/// Whether the tokens end with `#` and a word at the start of a line.
bool ends_with_directive(std::span<const CToken> tokens) {
  return tokens.size() >= 2 && tokens.end()[-2].text == "#" && tokens.end()[-2].starts_line;
}

bool expects_header(std::span<const CToken> tokens) {
  if (ends_with_directive(tokens)) return tokens.back().text == "include";
  return tokens.size() >= 2 && tokens.end()[-2].text == "__has_include" && tokens.back().text == "(";
}

std::pair<CToken::Kind, std::size_t> next_token(std::string_view text, std::span<const CToken> before) {
  using enum CToken::Kind;
  if ((text[0] == '"' || text[0] == '<') && expects_header(before)) {
    const std::size_t end = text.find_first_of(text[0] == '<' ? ">\r\n" : "\"\r\n", 1);
    if (end != std::string_view::npos && !is_line_end(text[end])) return {header_name, end + 1};
  }
  if (text[0] == '"' || text[0] == '\'') return {literal, literal_length(text)};
  if (!is_in_identifier(text[0])) return {punctuator, 1};
  if (is_digit(text[0])) return {number, number_length(text)};
  const auto end = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_identifier) - text.begin());
  const std::string_view word = text.substr(0, end);
  if ((word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR") && text.substr(end, 1) == "\"") {
    constexpr std::size_t longest_delimiter = 16;
    const std::size_t length = text.substr(end + 1, longest_delimiter + 1).find('(');
    if (length != std::string_view::npos)
      return {literal, length_through(text, ')' + std::string(text.substr(end + 1, length)) + '"', end + length + 2)};
  }
  return {identifier, end};
}

}  // namespace

std::vector<CToken> lex_c(std::string_view source) {
  std::vector<CToken> tokens;
  bool starts_line = true;
  for (source = without_byte_order_mark(source); !source.empty();) {
    std::size_t length = splice_length(source) + comment_length(source);
    if (length == 0 && std::isspace(static_cast<unsigned char>(source[0])) != 0) {
      starts_line |= is_line_end(source[0]);
      length = 1;
    } else if (length == 0) {
      const auto [kind, size] = next_token(source, tokens);
      tokens.push_back({kind, source.substr(0, length = size), starts_line});
      starts_line = false;
    }
    source.remove_prefix(length);
  }
  return tokens;
}

CIncludes includes_in(std::string_view source) {
  const std::vector<CToken> tokens = lex_c(source);
  CIncludes found;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::span before(tokens.data(), i);
    if (tokens[i].kind == CToken::Kind::header_name) {
      found.names.push_back(tokens[i]);
    } else if (expects_header(before) || (ends_with_directive(before) && before.back().text == "include_next")) {
      found.has_others = true;
      found.probes_by_macro |= before.back().text == "(";
    }
  }
  return found;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_in_identifier);
}

}  // namespace simgpu
