/// An OpenCL image, as a kernel's argument.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "abi/image_fields.h"

namespace simgpu::sim {

struct TexelFormat {
  enum class Kind : std::uint8_t { real, unsigned_normalized, signed_normalized, unsigned_integer, signed_integer };

  /// The channels in memory, from "rgba". Luminance, `l`, is read as the first three, and intensity, `i`, as all four.
  std::array<char, 5> order{"rgba"};
  Kind kind = Kind::real;
  std::uint8_t channel_bytes = 4;

  [[nodiscard]] std::string_view channels() const { return order.data(); }
  [[nodiscard]] std::size_t bytes() const { return channels().size() * channel_bytes; }
  [[nodiscard]] bool is_integer() const { return kind >= Kind::unsigned_integer; }
  [[nodiscard]] bool is_signed() const { return kind == Kind::signed_normalized || kind == Kind::signed_integer; }
  [[nodiscard]] std::int64_t greatest() const {
    return kind == Kind::real ? 0 : (std::int64_t{1} << (8 * channel_bytes - (is_signed() ? 1 : 0))) - 1;
  }
  [[nodiscard]] std::int64_t least() const { return is_signed() ? -greatest() - 1 : 0; }
  /// The lane of a color that the channel is written from.
  [[nodiscard]] std::size_t lane_of(std::size_t channel) const {
    const std::size_t lane = std::string_view("rgba").find(order.at(channel));
    return lane != std::string_view::npos ? lane : 0;
  }

  auto operator<=>(const TexelFormat&) const = default;
};

struct ImageArgument {
  std::uint64_t address = 0;
  std::array<std::uint64_t, image_texel_bytes> fields{};  ///< By `ImageField`.
  TexelFormat format{};
};

}  // namespace simgpu::sim
