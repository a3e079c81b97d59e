#include "words.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "npy.hpp"
#include "numbers.hpp"
#include "usage_error.hpp"

namespace simgpu::command {
namespace {

/// From 0 up to 1, or for integers up to 100.
template <class T>
T random_number(std::mt19937_64& generator) {
  if constexpr (is_real<T>) {
    constexpr int digits = std::is_same_v<T, Half> ? 11 : std::numeric_limits<T>::digits;
    return static_cast<T>(std::ldexp(static_cast<double>(generator() >> (64 - digits)), -digits));
  } else {
    return static_cast<T>(generator() % 100);
  }
}

/// A word of the form TYPE[:COUNT][=VALUE].
class TypedWord {
 public:
  TypedWord(std::string_view word, std::size_t position, std::size_t max_bytes)
      : word_(word), position_(position), max_bytes_(max_bytes) {
    if (const auto equals = word.find('='); equals != std::string_view::npos) {
      value_ = word.substr(equals + 1);
      word = word.substr(0, equals);
    }
    const auto colon = word.find(':');
    if (colon != std::string_view::npos) count_ = word.substr(colon + 1);
    type_ = word.substr(0, colon);
  }

  [[nodiscard]] Word parse() const {
    if (type_ == "local" && count_ && !value_) return Argument(Local<std::byte>(count()));
    if (type_ == "i8") return parse_as<std::int8_t>();
    if (type_ == "i16") return parse_as<std::int16_t>();
    if (type_ == "i32") return parse_as<std::int32_t>();
    if (type_ == "i64") return parse_as<std::int64_t>();
    if (type_ == "u8") return parse_as<std::uint8_t>();
    if (type_ == "u16") return parse_as<std::uint16_t>();
    if (type_ == "u32") return parse_as<std::uint32_t>();
    if (type_ == "u64") return parse_as<std::uint64_t>();
    if (type_ == "f16") return parse_as<Half>();
    if (type_ == "f32") return parse_as<float>();
    if (type_ == "f64") return parse_as<double>();
    refuse_form();
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw UsageError(fmt::format("argument {}, \"{}\": {}", position_, word_, cause));
  }

  [[noreturn]] void refuse_form() const {
    refuse(
        "write FILE.npy, TYPE:COUNT, TYPE:COUNT=NUMBER|iota|random, TYPE=NUMBER or local:BYTES, where TYPE is one of "
        "i8, i16, i32, i64, u8, u16, u32, u64, f16, f32 and f64");
  }

  [[nodiscard]] std::size_t count() const {
    const auto count = parse_number<std::size_t>(count_.value_or(""));
    if (!count) refuse("the size after the colon must be a whole number");
    return *count;
  }

  template <class T>
  [[nodiscard]] T number() const {
    const auto number = parse_number<T>(value_.value_or(""));
    if (!number) refuse(fmt::format("\"{}\" is not a number that {} can hold", value_.value_or(""), type_));
    return *number;
  }

  template <class T>
  [[nodiscard]] Word parse_as() const {
    if (!count_ && !value_) refuse_form();
    if (!count_) {
      if constexpr (std::is_same_v<T, Half>) {
        return Argument(std::bit_cast<std::array<std::byte, 2>>(number<T>()));
      } else {
        return Argument(number<T>());
      }
    }
    const std::size_t elements = count();
    if (elements > max_bytes_ / sizeof(T)) refuse(fmt::format("the device's largest buffer is {} bytes", max_bytes_));
    BufferWord buffer{
        fmt::format("arg{}", position_), elements * sizeof(T), {{type_.front(), sizeof(T)}, {elements}, {}}};
    if (!value_) return buffer;

    const auto fill = [&](const auto& element) {
      buffer.contents.bytes.resize(buffer.size_bytes);
      for (std::size_t i = 0; i < elements; ++i) {
        const T value = element(i);
        std::memcpy(&buffer.contents.bytes[i * sizeof(T)], &value, sizeof(T));
      }
    };
    if (value_ == "iota") {
      fill([](std::size_t i) { return static_cast<T>(i); });
    } else if (value_ == "random") {
      std::mt19937_64 generator(position_);
      fill([&](std::size_t) { return random_number<T>(generator); });
    } else {
      fill([value = number<T>()](std::size_t) { return value; });
    }
    return buffer;
  }

  std::string_view word_;
  std::size_t position_;
  std::size_t max_bytes_;
  std::string_view type_;
  std::optional<std::string_view> count_, value_;
};

}  // namespace

Word parse_word(const std::string& word, std::size_t position, std::size_t max_bytes) {
  const std::filesystem::path file = word;
  if (file.extension() != ".npy" && file.extension() != ".NPY") return TypedWord(word, position, max_bytes).parse();
  Array array = read_npy(file);
  return BufferWord{file.filename(), array.bytes.size(), std::move(array)};
}

std::uint64_t parse_count(std::string_view flag, std::string_view text) {
  const auto count = parse_number<std::uint64_t>(text);
  if (!count) throw UsageError(fmt::format("{} needs a whole number from 0 to 2^64 - 1, not \"{}\"", flag, text));
  return *count;
}

Range parse_range(std::string_view flag, std::string_view text) {
  std::vector<std::uint64_t> sizes;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    sizes.push_back(parse_count(flag, text.substr(start, end - start)));
    start = end + 1;
  }
  if (sizes.size() == 1) return {sizes[0]};
  if (sizes.size() == 2) return {sizes[0], sizes[1]};
  if (sizes.size() == 3) return {sizes[0], sizes[1], sizes[2]};
  throw UsageError(fmt::format("{} takes one to three sizes, not \"{}\"", flag, text));
}

}  // namespace simgpu::command
