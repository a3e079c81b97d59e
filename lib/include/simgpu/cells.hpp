/// What buffers and views have in common, which is all that changes nothing.
#pragma once

#include <simgpu/element.hpp>
#include <simgpu/mapping.hpp>
#include <simgpu/raw_buffer.hpp>
#include <simgpu/viewer.hpp>

#include <concepts>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

namespace simgpu {

template <class T, std::size_t Rank = 1>
class View;
template <class T, std::size_t Rank = 1>
class Buffer;

namespace detail {

template <class R, class T>
concept RangeOf = std::ranges::input_range<R> && std::same_as<std::ranges::range_value_t<R>, T>;

/// Whether a transfer can use the range's own memory.
template <class R, class T>
concept ArrayOf = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> && !Converts<T>;

template <class T, class R>
std::vector<Stored<T>> gather_stored(R&& values) {
  std::vector<Stored<T>> array;
  if constexpr (std::ranges::sized_range<R>) array.reserve(std::ranges::size(values));
  for (auto&& value : std::forward<R>(values)) array.push_back(to_stored<T>(value));
  return array;
}

/// On the host, cells lie row after row with no padding.
///
/// A call with no queue blocks, runs behind the work on the device's default queue, and throws `Fault` as any wait
/// does. One with a queue runs there and returns its event. Until that is reached, the host memory that the caller
/// lent must stay as it is, and not be read if it is the target. Lengths or extents that differ are
/// `Errc::size_mismatch`.
template <class Derived, class T, std::size_t Rank>
class Cells {
  static_assert(Rank >= 1 && Rank <= 3, "a buffer has one to three dimensions");

 public:
  using value_type = T;
  /// The number of dimensions.
  static constexpr std::size_t rank = Rank;

  /// A `std::size_t`, an `Extent2D` or an `Extent3D`.
  [[nodiscard]] auto extent() const noexcept { return to_extent<Rank>(raw().window().extent); }
  /// The number of cells.
  [[nodiscard]] std::size_t size() const noexcept { return cells_in(raw().window().extent); }
  /// The same.
  [[nodiscard]] std::size_t total_size() const noexcept { return size(); }
  /// The bytes in the cells, without padding.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size() * sizeof(Stored<T>); }
  /// Whether there is no cell.
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }
  /// From one row to the next: a multiple of a cell's size, and the same on every backend.
  [[nodiscard]] std::size_t pitch_bytes() const noexcept
    requires(Rank >= 2)
  {
    return raw().window().row_pitch * sizeof(Stored<T>);
  }
  /// From one slice to the next.
  [[nodiscard]] std::size_t slice_pitch_bytes() const noexcept
    requires(Rank == 3)
  {
    return raw().window().slice_pitch * sizeof(Stored<T>);
  }
  /// The host, for one that was made by default.
  [[nodiscard]] Location location() const { return raw().view().location(); }

  /// A const view of all the cells.
  [[nodiscard]] View<const T, Rank> cview() const noexcept { return Inside::make<View<const T, Rank>>(raw().view()); }
  /// The argument for a kernel's const viewer.
  [[nodiscard]] Viewer<const T, Rank> cviewer() const noexcept {
    return Inside::make<Viewer<const T, Rank>>(raw().view());
  }
  /// Maps the cells for reading. It blocks.
  [[nodiscard]] Mapping<const Stored<T>, Rank> map_read() const { return cview().map(); }

  /// Copies the cells to `target`.
  void load(std::span<T> target) const { load_on(nullptr, target); }
  /// The same, queued. Where `BufferElement` converts, the host blocks all the same.
  Event load(const Queue& queue, std::span<T> target) const {
    load_on(&queue, target);
    return record(queue);
  }

  /// The cells, on the host.
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<Stored<T>> stored(size());
    raw().view().load(nullptr, stored.data(), stored.size());
    if constexpr (Converts<T>) {
      std::vector<T> values;
      values.reserve(stored.size());
      for (const auto& cell : stored) values.push_back(BufferElement<T>::from_device(cell));
      return values;
    } else {
      return stored;
    }
  }

  /// Copies the cells to a vector, which takes their number.
  void copy_to(std::vector<T>& target) const { target = to_vector(); }
  /// As `load`.
  void copy_to(std::span<T> target) const { load(target); }
  /// Copies the cells to a buffer or view at any location. The two may overlap.
  void copy_to(const View<T, Rank>& target) const { target.copy_from(cview()); }
  /// The same, queued on the device of either side. Between two devices, the host blocks all the same.
  Event copy_to(const Queue& queue, const View<T, Rank>& target) const { return target.copy_from(queue, cview()); }

  /// A new buffer at `location` with a copy of the cells.
  [[nodiscard]] Buffer<T, Rank> to(const Location& location) const {
    return Inside::make<Buffer<T, Rank>>(RawBuffer(stored_type_of<T>(), raw().view(), location));
  }

 private:
  friend Derived;
  Cells() = default;

  [[nodiscard]] const auto& raw() const noexcept { return Inside::raw(static_cast<const Derived&>(*this)); }

  void load_on(const Queue* queue, std::span<T> target) const {
    if constexpr (Converts<T>) {
      std::vector<Stored<T>> stored(target.size());
      if (queue != nullptr) record(*queue).wait();
      raw().view().load(nullptr, stored.data(), stored.size());
      for (std::size_t i = 0; i < stored.size(); ++i) target[i] = BufferElement<T>::from_device(stored[i]);
    } else {
      raw().view().load(queue, target.data(), target.size());
    }
  }
};

}  // namespace detail

}  // namespace simgpu
