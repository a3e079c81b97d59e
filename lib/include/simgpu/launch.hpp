#pragma once

#include <simgpu/error.hpp>
#include <simgpu/extent.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <source_location>
#include <string>
#include <type_traits>

namespace simgpu {

/// One to three sizes, each of any integer type. A negative one is `Errc::invalid_launch`.
class Range {
 public:
  /// No sizes: left to simgpu.
  constexpr Range() = default;

  /// The sizes along x, y and z.
  template <class... Sizes>
    requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3 &&
             ((std::integral<Sizes> || std::same_as<Sizes, Count>) && ...))
  constexpr Range(Sizes... sizes) : sizes_{checked(sizes)...}, dimensions_(sizeof...(Sizes)) {}

  /// How many sizes were given.
  [[nodiscard]] constexpr unsigned dimensions() const noexcept { return dimensions_; }
  /// The size along `axis`, or 1 where none was given.
  [[nodiscard]] constexpr std::size_t operator[](std::size_t axis) const noexcept {
    return axis < dimensions_ ? sizes_[axis] : 1;
  }

  bool operator==(const Range&) const = default;

 private:
  template <class T>
  static constexpr std::size_t checked(T size) {
    if constexpr (std::is_signed_v<T>) {
      if (size < 0) throw Error(Errc::invalid_launch, "a launch's size is negative: " + std::to_string(size));
    }
    return static_cast<std::size_t>(size);
  }

  std::array<std::size_t, 3> sizes_{};
  unsigned dimensions_ = 0;
};

/// The shape of a launch, for either language.
struct Launch {
  Range global{};  ///< Work-items (threads) in all: a multiple of `local`. With a size of 0, nothing runs.
  Range local{};   ///< Work-items in a group (block). Left out, simgpu picks a size that the kernel allows.
  Range offset{};  ///< Added to `get_global_id`. OpenCL C only.
  std::size_t shared_bytes = 0;  ///< Dynamic shared memory for each block. CUDA C++ only.
};

/// The launch that CUDA writes as `<<<blocks, threads, shared_bytes>>>`.
[[nodiscard]] SIMGPU_API Launch grid(const Range& blocks, const Range& threads, std::size_t shared_bytes = 0);

namespace detail {

/// A value and the line that passed it. A default argument cannot follow a parameter pack, so a conversion takes it.
template <class T>
struct Located {
  template <std::same_as<T> Same>  // a template, so that a braced list never converts
  Located(const Same& given, std::source_location call = std::source_location::current()) : value(given), where(call) {}
  const T& value;
  std::source_location where;
};

/// A `Launch` written in braces at the call. Designated initialisers need an aggregate, which `Located` is not.
struct BracedLaunch {
  Range global{};
  Range local{};
  Range offset{};
  std::size_t shared_bytes = 0;
  std::source_location where = std::source_location::current();
};

}  // namespace detail

}  // namespace simgpu
