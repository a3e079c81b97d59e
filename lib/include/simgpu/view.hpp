#pragma once

#include <simgpu/cells.hpp>

#include <bit>
#include <type_traits>
#include <utility>

namespace simgpu {

/// The type of an extent that is written `{}`, and that runs to the edge.
enum class ToEdge : std::uint8_t {};

/// Some cells of a buffer, which it does not own. `T` is const if it may not change them. cells.hpp has its other
/// calls.
///
/// It follows its buffer through a move or a swap. Using it after the buffer has been destroyed, assigned to,
/// reallocated or cut below it is `Errc::invalid_argument`. As a kernel's argument it is a pointer to its first cell.
template <class T, std::size_t Rank>
class View : public detail::Cells<View<T, Rank>, std::remove_const_t<T>, Rank> {
  using Value = std::remove_const_t<T>;
  static constexpr bool is_mutable = !std::is_const_v<T>;

 public:
  /// An empty view of no buffer.
  View() = default;
  View(const View&) = default;
  View(View&&) noexcept = default;
  /// Makes it refer to other cells, and copies none: that is `copy_from`. So a temporary cannot be assigned to.
  View& operator=(const View&) & = default;
  View& operator=(View&&) & noexcept = default;

  /// A mutable view converts to a const one.
  template <std::same_as<Value> Mutable>
  View(const View<Mutable, Rank>& other) noexcept
    requires(!is_mutable)
      : raw_(detail::Inside::raw(other)) {}

  /// Itself, so that a template can take a buffer or a view.
  [[nodiscard]] View view() const noexcept { return *this; }
  /// The cells from `offset` to the edge. A part that is not inside is `Errc::invalid_argument`.
  [[nodiscard]] View view(Offset<Rank> offset, ToEdge /*extent*/ = {}) const {
    return View(raw_.part(detail::to_axes(offset, 0), {}));
  }
  /// The `extent` cells from `offset` on.
  [[nodiscard]] View view(Offset<Rank> offset, Extent<Rank> extent) const {
    return View(raw_.part(detail::to_axes(offset, 0), detail::to_axes(extent, 1)));
  }

  /// Its buffer's `id()`.
  [[nodiscard]] std::uint64_t buffer_id() const noexcept { return raw_.buffer_id(); }
  /// Whether the two have a cell in common.
  template <class Other, std::size_t OtherRank>
  [[nodiscard]] bool overlaps(const View<Other, OtherRank>& other) const {
    return raw_.overlaps(detail::Inside::raw(other));
  }

  /// The argument for a kernel's viewer.
  [[nodiscard]] Viewer<T, Rank> viewer() const noexcept { return detail::Inside::make<Viewer<T, Rank>>(raw_); }
  /// The first cell's address at its location, or null if the buffer has no memory.
  [[nodiscard]] DevicePointer<Stored<T>> data() const {
    return DevicePointer<Stored<T>>(std::bit_cast<Stored<T>*>(raw_.address()));
  }
  /// The cells of a buffer on the host. One on a device is `Errc::invalid_argument`.
  [[nodiscard]] std::span<Stored<T>> span() const
    requires(Rank == 1)
  {
    return {static_cast<Stored<T>*>(raw_.host_data()), this->size()};
  }

  /// Maps the cells for reading and, unless `T` is const, for writing. It blocks.
  [[nodiscard]] Mapping<Stored<T>, Rank> map() const { return {raw_.map(true, is_mutable), raw_.window()}; }
  /// The same for writing alone, which `host_write_only` allows. Cells that are not written keep their values.
  [[nodiscard]] Mapping<Stored<T>, Rank> map_write() const
    requires is_mutable
  {
    return {raw_.map(false, true), raw_.window()};
  }

  /// Sets every cell to `value`.
  void fill(const Value& value) const
    requires is_mutable
  {
    fill_on(nullptr, value);
  }
  /// The same, queued.
  Event fill(const Queue& queue, const Value& value) const
    requires is_mutable
  {
    fill_on(&queue, value);
    return detail::record(queue);
  }

  /// Replaces the cells with `values`.
  template <detail::RangeOf<Value> R>
  void store(R&& values) const
    requires is_mutable
  {
    if constexpr (detail::ArrayOf<R, Value>) {
      raw_.store(nullptr, std::ranges::data(values), std::ranges::size(values));
    } else {
      const auto array = detail::gather_stored<Value>(std::forward<R>(values));
      raw_.store(nullptr, array.data(), array.size());
    }
  }
  /// The same, queued. A temporary range is kept for as long as it is needed.
  template <detail::RangeOf<Value> R>
  Event store(const Queue& queue, R&& values) const
    requires is_mutable
  {
    if constexpr (detail::ArrayOf<R, Value> && std::ranges::borrowed_range<R>) {
      raw_.store(&queue, std::ranges::data(values), std::ranges::size(values));
    } else {
      const auto array =
          std::make_shared<std::vector<Stored<Value>>>(detail::gather_stored<Value>(std::forward<R>(values)));
      raw_.store(&queue, array->data(), array->size(), array);
    }
    return detail::record(queue);
  }

  /// As `store`.
  template <detail::RangeOf<Value> R>
  void copy_from(R&& values) const
    requires is_mutable
  {
    store(std::forward<R>(values));
  }
  /// Copies the cells of a buffer or view at any location. The two may overlap.
  void copy_from(const View<const Value, Rank>& source) const
    requires is_mutable
  {
    raw_.copy_from(nullptr, detail::Inside::raw(source));
  }
  /// The same, queued on the device of either side. Between two devices, the host blocks all the same.
  Event copy_from(const Queue& queue, const View<const Value, Rank>& source) const
    requires is_mutable
  {
    raw_.copy_from(&queue, detail::Inside::raw(source));
    return detail::record(queue);
  }

  /// Exchanges what two views refer to.
  void swap(View& other) noexcept { std::swap(raw_, other.raw_); }

 private:
  friend detail::Inside;
  explicit View(detail::RawView raw) : raw_(std::move(raw)) {}

  void fill_on(const Queue* queue, const Value& value) const {
    const auto stored = detail::to_stored(value);
    raw_.fill(queue, std::addressof(stored));
  }

  detail::RawView raw_{Rank};
};

template <class T>
using View2D = View<T, 2>;
template <class T>
using View3D = View<T, 3>;

}  // namespace simgpu
