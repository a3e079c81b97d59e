#include "runtime/print.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <clocale>
#include <cstdio>
#include <optional>

#include "support/limits.hpp"

namespace simgpu::sim {
namespace {

/// A wild width must not fill the host's memory.
constexpr int max_width = 1 << 16;

std::string_view take(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

bool consume(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

int take_number(std::string_view& text, const PrintSource& source) {
  int number = 0;
  if (consume(text, '*')) {
    number = static_cast<int>(source.next_value(4));
  } else {
    const std::string_view digits = take(text, "0123456789");
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  return std::clamp(number, -max_width, max_width);
}

/// The C library's own formatting, without the host program's locale.
template <class T>
std::string c_format(const std::string& conversion, int width, int precision, T value) {
  static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
  const locale_t callers = ::uselocale(plain);
  const int length = std::snprintf(nullptr, 0, conversion.c_str(), width, precision, value);
  std::string text(static_cast<std::size_t>(std::max(length, 0)), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), width, precision, value);
  ::uselocale(callers);
  return text;
}

/// Formats the conversion that `format` begins with, after its percent sign.
std::optional<std::string> convert(std::string_view& format, const PrintSource& source) {
  const std::string start = fmt::format("%{}*.*", take(format, "-+ #0"));
  const int width = take_number(format, source);
  const int precision = consume(format, '.') ? take_number(format, source) : -1;
  const std::string_view length = take(format, "hlzjtL");
  if (format.empty()) return std::nullopt;
  const char letter = format.front();
  format.remove_prefix(1);
  const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };

  if (is_one_of("diouxX")) {
    if (!length.empty() && length.front() != 'h')
      return c_format(start + "ll" + letter, width, precision, static_cast<long long>(source.next_value(8)));
    return c_format(start + std::string(length == "hh" ? length : length.substr(0, 1)) + letter, width, precision,
                    static_cast<int>(source.next_value(4)));
  }
  if (is_one_of("aAeEfFgG"))
    return c_format(start + letter, width, precision, std::bit_cast<double>(source.next_value(8)));
  if (letter == 'c') return c_format(start + letter, width, -1, static_cast<int>(source.next_value(4)));
  if (!is_one_of("ps")) return std::nullopt;
  const std::uint64_t address = source.next_value(8);
  std::string text = letter == 'p' ? fmt::format("{:#x}", address) : "(null)";
  if (letter == 's' && address != 0) text = source.text_at(address, precision < 0 ? std::string::npos : precision);
  return c_format(start + 's', width, -1, text.c_str());
}

}  // namespace

std::string format_print(std::string_view format, const PrintSource& source) {
  std::string text;
  while (!format.empty()) {
    const std::string_view from = format;
    if (!consume(format, '%')) {
      text += format.front();
      format.remove_prefix(1);
    } else if (consume(format, '%')) {
      text += '%';
    } else {
      const auto converted = convert(format, source);
      text += converted ? *converted : from.substr(0, from.size() - format.size());
    }
  }
  return text;
}

PrintOutput::~PrintOutput() {
  if (bytes_ != 0) std::fflush(stdout);
}

void PrintOutput::write(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  bytes_ += text.size();
  if (is_full())
    std::fprintf(stderr, "simgpu: this launch has printed %zu bytes; the rest is dropped (%s)\n", bytes_,
                 limit::print_bytes.variable);
}

bool PrintOutput::is_full() const { return bytes_ >= most_bytes_; }

}  // namespace simgpu::sim
