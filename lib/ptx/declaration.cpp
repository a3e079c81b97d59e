#include "ptx/declaration.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "support/text.hpp"

namespace simgpu::ptx {
namespace {

constexpr std::uint64_t most_elements = std::uint64_t{1} << 40, most_alignment = 1 << 16;

std::optional<std::uint64_t> number_of(std::string_view text) {
  std::uint64_t number = 0;
  const bool is_hex = text.starts_with("0x");
  const auto [end, error] = std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), number, is_hex ? 16 : 10);
  return error == std::errc() && end == text.end() && number <= most_elements ? std::optional(number) : std::nullopt;
}

void take_type(Declaration& made, std::string_view word) {
  if (word == "v2" || word == "v4") made.lanes = word[1] - '0';
  if (word == "pred") made.bits = 1;
  if (word == "f16x2" || word == "bf16x2") word = "b32";
  if (word == "bf16") word = "b16";
  if (word.empty() || std::string_view("bsuf").find(word[0]) == std::string_view::npos) return;
  const std::uint64_t bits = number_of(word.substr(1)).value_or(0);
  if (bits < 8 || bits > 128 || !std::has_single_bit(bits)) return;
  made.kind = word[0];
  made.bits = bits;
}

}  // namespace

std::optional<Declaration> declaration_of(const Statement& directive, const Operand& name) {
  std::string_view rest = name.text;
  Declaration made{std::string(trimmed(rest.substr(0, rest.find_first_of("[<"))))};
  for (const std::string& word : directive.words) take_type(made, word);
  if (made.bits == 0 || made.name.empty() || made.name.find_first_of(" \t\r\n") != std::string::npos)
    return std::nullopt;
  made.alignment = directive.alignment != 0 && !directive.has("ptr") ? directive.alignment : made.bytes();
  if (!std::has_single_bit(made.alignment) || made.alignment > most_alignment) return std::nullopt;
  for (rest = trimmed(rest.substr(made.name.size())); !rest.empty();) {
    const std::size_t end = rest.find(rest[0] == '<' ? '>' : ']');
    if (end == std::string_view::npos || (rest[0] != '<' && rest[0] != '[')) return std::nullopt;
    const std::string_view digits = trimmed(rest.substr(1, end - 1));
    const auto number = digits.empty() ? 0 : number_of(digits);
    if (!number || (*number != 0 && made.length.value_or(1) > most_elements / *number)) return std::nullopt;
    (rest[0] == '<' ? made.count : made.length) = *number * made.length.value_or(1);
    rest = trimmed(rest.substr(end + 1));
  }
  return made;
}

}  // namespace simgpu::ptx
