#pragma once

#include <simgpu/buffer.hpp>

#include <span>
#include <utility>

namespace simgpu {

/// One value at a location. A kernel takes it as a pointer. Its calls work as a buffer's of one element do.
template <class T>
class Var {
 public:
  using value_type = T;

  /// Holds nothing, so that loading and storing are `Errc::size_mismatch`.
  Var() = default;
  /// Holds `value`.
  Var(const Location& location, const T& value, BufferOptions options = {})
      : cell_(location, 1, value, std::move(options)) {}
  /// Holds a value that is unspecified until it is written.
  [[nodiscard]] static Var uninitialized(const Location& location, BufferOptions options = {}) {
    Var var;
    var.cell_ = Buffer<T>::uninitialized(location, 1, std::move(options));
    return var;
  }

  [[nodiscard]] Location location() const { return cell_.location(); }
  [[nodiscard]] std::uint64_t id() const noexcept { return cell_.id(); }

  /// The value.
  [[nodiscard]] T load() const {
    T value{};
    cell_.load({&value, 1});
    return value;
  }
  Event load(const Queue& queue, T& target) const { return cell_.load(queue, {&target, 1}); }
  /// Replaces the value.
  void store(const T& value) { cell_.store(std::span(&value, 1)); }
  Event store(const Queue& queue, const T& value) { return cell_.view(0, 1).fill(queue, value); }

  [[nodiscard]] View<T> view() noexcept { return cell_; }
  [[nodiscard]] View<const T> view() const noexcept { return cell_; }
  [[nodiscard]] auto data() { return cell_.data(); }
  [[nodiscard]] auto data() const { return cell_.data(); }
  void swap(Var& other) noexcept { cell_.swap(other.cell_); }

 private:
  friend class Argument;
  Buffer<T> cell_;
};

}  // namespace simgpu
