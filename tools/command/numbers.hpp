#pragma once

#include <simgpu/half.hpp>

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>
#include <type_traits>

namespace simgpu::command {

using Half = half;

template <class T>
constexpr bool is_real = !std::is_integral_v<T>;

/// Nothing, unless all of the text is a number that `T` can hold.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::conditional_t<std::is_same_v<T, Half>, double, T> value{};
  std::from_chars_result result{};
  if constexpr (is_real<T>) {
    result = std::from_chars(text.begin(), text.end(), value);
  } else {
    const bool hexadecimal = text.starts_with("0x") && !text.starts_with("0x-");
    result = std::from_chars(text.begin() + (hexadecimal ? 2 : 0), text.end(), value, hexadecimal ? 16 : 10);
  }
  const auto rounded = static_cast<T>(value);
  const bool overflows = std::isinf(static_cast<double>(rounded)) && !std::isinf(static_cast<double>(value));
  if (result.ec != std::errc() || result.ptr != text.end() || overflows) return std::nullopt;
  return rounded;
}

}  // namespace simgpu::command
