#pragma once

#include <simgpu/info.hpp>
#include <simgpu/view.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace simgpu {

/// An array of one to three dimensions, on the host or a device. Copying is deep and moving is free.
///
/// `T` is trivially copyable, is made of Eigen's fixed-size types, or has a `BufferElement`. The calls on its cells are
/// those of a view of all of it: see view.hpp and cells.hpp. A call that fails leaves it as it was. If it is destroyed
/// while a command needs it, its memory lasts until that command ends.
template <class T, std::size_t Rank>
class Buffer : public detail::Cells<Buffer<T, Rank>, T, Rank>,
               public detail::Queryable<Buffer<T, Rank>, detail::of_buffer> {
  static_assert(!std::is_const_v<T>, "a simgpu::Buffer's elements cannot be const; make the buffer or a view const");
  static constexpr detail::ElementType type = detail::stored_type_of<T>();

 public:
  /// An empty buffer on the host.
  Buffer() = default;

  /// `extent` copies of `value`.
  Buffer(const Location& location, Extent<Rank> extent, const T& value, BufferOptions options = {}) {
    const auto stored = detail::to_stored(value);
    make(location, extent, {.value = std::addressof(stored)}, std::move(options));
  }

  /// As `uninitialized`.
  Buffer(const Location& location, Extent<Rank> extent)
    requires(Rank >= 2)
  {
    make(location, extent, {}, {});
  }

  /// A copy of `values`.
  template <detail::RangeOf<T> R>
  Buffer(const Location& location, R&& values, BufferOptions options = {})
    requires(Rank == 1)
  {
    with_contents(std::forward<R>(values), [&](const detail::Contents& contents) {
      make(location, contents.count, contents, std::move(options));
    });
  }

  /// A copy of `values`, row after row.
  template <detail::RangeOf<T> R>
  Buffer(const Location& location, Extent<Rank> extent, R&& values, BufferOptions options = {})
    requires(Rank >= 2)
  {
    with_contents(std::forward<R>(values),
                  [&](const detail::Contents& contents) { make(location, extent, contents, std::move(options)); });
  }

  /// A copy of the view's cells, at their location.
  template <class Cell>
    requires std::same_as<const Cell, const T>
  explicit Buffer(const View<Cell, Rank>& cells) : raw_(type, detail::Inside::raw(cells), cells.location()) {}

  /// Cells whose values are unspecified until they are written.
  [[nodiscard]] static Buffer uninitialized(const Location& location, Extent<Rank> extent, BufferOptions options = {}) {
    Buffer buffer;
    buffer.make(location, extent, {}, std::move(options));
    return buffer;
  }

  /// Becomes a copy of the view's cells, at their location, and keeps its label and flags. They may be its own.
  template <class Cell>
    requires std::same_as<const Cell, const T>
  Buffer& operator=(const View<Cell, Rank>& cells) {
    raw_.assign(detail::Inside::raw(cells));
    return *this;
  }

  /// Takes the values and their number, and keeps its location, label and flags. It reallocates only to grow.
  template <detail::RangeOf<T> R>
  void assign(R&& values)
    requires(Rank == 1)
  {
    with_contents(std::forward<R>(values),
                  [&](const detail::Contents& contents) { raw_.assign({contents.count, 1, 1}, contents); });
  }

  /// The same with `extent` cells, row after row.
  template <detail::RangeOf<T> R>
  void assign(Extent<Rank> extent, R&& values)
    requires(Rank >= 2)
  {
    with_contents(std::forward<R>(values),
                  [&](const detail::Contents& contents) { raw_.assign(detail::to_axes(extent, 1), contents); });
  }

  /// The same with `extent` copies of `value`.
  void assign(Extent<Rank> extent, const T& value) {
    const auto stored = detail::to_stored(value);
    raw_.assign(detail::to_axes(extent, 1), {.value = std::addressof(stored)});
  }

  /// The same with the cells of a buffer or view at any location.
  void assign(const View<const T, Rank>& cells) {
    const detail::RawView& raw = detail::Inside::raw(cells);
    raw_.assign(raw.window().extent, {.view = &raw});
  }

  /// As `resize`.
  template <std::same_as<Extent<Rank>> Same>  // a template, so that `= {}` still gives an empty buffer
  Buffer& operator=(Same extent)
    requires(Rank >= 2)
  {
    resize(extent);
    return *this;
  }

  /// 1, 2, 3, ... at each location, never reused, and kept through a resize. It is 0 for a program's variable and for a
  /// buffer made by default.
  [[nodiscard]] std::uint64_t id() const noexcept { return raw_.id(); }
  /// The label that the buffer was made with.
  [[nodiscard]] std::string label() const { return raw_.label(); }
  /// The flags that the buffer was made with.
  [[nodiscard]] MemoryFlags flags() const noexcept { return raw_.flags(); }
  /// The extent that it can take without reallocating.
  [[nodiscard]] auto capacity() const noexcept { return detail::to_extent<Rank>(raw_.capacity()); }

  /// Keeps the cells that are in both extents at their coordinates, and leaves new ones uninitialised. It reallocates
  /// only when an axis outgrows its capacity. Like the next four, it blocks, and is refused while the buffer is mapped.
  void resize(Extent<Rank> extent) { raw_.resize(detail::to_axes(extent, 1), nullptr); }
  /// The same, with `value` in the new cells.
  void resize(Extent<Rank> extent, const T& value) {
    const auto stored = detail::to_stored(value);
    raw_.resize(detail::to_axes(extent, 1), std::addressof(stored));
  }
  /// Raises the capacity of each axis to at least this.
  void reserve(Extent<Rank> capacity) { raw_.reserve(detail::to_axes(capacity, 1)); }
  /// Lowers the capacity to the extent, unless the memory is not simgpu's own.
  void shrink_to_fit() { raw_.shrink_to_fit(); }
  /// Makes the extent 0 along every axis, and keeps the capacity.
  void clear() { resize({}); }
  /// Exchanges two buffers without copying.
  void swap(Buffer& other) noexcept { std::swap(raw_, other.raw_); }

  [[nodiscard]] View<T, Rank> view() noexcept { return detail::Inside::make<View<T, Rank>>(raw_.view()); }
  [[nodiscard]] View<const T, Rank> view() const noexcept { return this->cview(); }
  [[nodiscard]] View<T, Rank> view(Offset<Rank> offset, ToEdge /*extent*/ = {}) { return view().view(offset); }
  [[nodiscard]] View<const T, Rank> view(Offset<Rank> offset, ToEdge /*extent*/ = {}) const {
    return view().view(offset);
  }
  [[nodiscard]] View<T, Rank> view(Offset<Rank> offset, Extent<Rank> extent) { return view().view(offset, extent); }
  [[nodiscard]] View<const T, Rank> view(Offset<Rank> offset, Extent<Rank> extent) const {
    return view().view(offset, extent);
  }
  operator View<T, Rank>() & noexcept { return view(); }
  operator View<const T, Rank>() const& noexcept { return view(); }

  [[nodiscard]] auto viewer() noexcept { return view().viewer(); }
  [[nodiscard]] auto viewer() const noexcept { return view().viewer(); }
  [[nodiscard]] auto data() { return view().data(); }
  [[nodiscard]] auto data() const { return view().data(); }
  /// A temporary buffer has none, since its cells go with it.
  void span() const&& = delete;
  [[nodiscard]] auto span() & requires(Rank == 1) { return view().span(); } [[nodiscard]] auto span() const&
        requires(Rank == 1)
  {
    return view().span();
  }
  [[nodiscard]] auto map() { return view().map(); }
  [[nodiscard]] auto map() const { return view().map(); }
  [[nodiscard]] auto map_write() { return view().map_write(); }

  void fill(const T& value) { view().fill(value); }
  Event fill(const Queue& queue, const T& value) { return view().fill(queue, value); }
  template <detail::RangeOf<T> R>
  void store(R&& values) {
    view().store(std::forward<R>(values));
  }
  template <detail::RangeOf<T> R>
  Event store(const Queue& queue, R&& values) {
    return view().store(queue, std::forward<R>(values));
  }
  template <detail::RangeOf<T> R>
  void copy_from(R&& values) {
    store(std::forward<R>(values));
  }
  void copy_from(const View<const T, Rank>& source) { view().copy_from(source); }
  Event copy_from(const Queue& queue, const View<const T, Rank>& source) { return view().copy_from(queue, source); }

  /// Prints one line, with its label, extent, location and flags, and none of its cells.
  friend std::ostream& operator<<(std::ostream& out, const Buffer& buffer) {
    buffer.raw_.print(out);
    return out;
  }

 private:
  friend detail::Inside;
  explicit Buffer(detail::RawBuffer raw) : raw_(std::move(raw)) {}

  void make(const Location& location, Extent<Rank> extent, const detail::Contents& contents, BufferOptions options) {
    raw_ = detail::RawBuffer(type, Rank, location, detail::to_axes(extent, 1), contents, std::move(options));
  }

  template <class R, class Use>
  static void with_contents(R&& values, const Use& use) {
    if constexpr (detail::ArrayOf<R, T>) {
      use({.array = std::ranges::data(values),
           .count = std::ranges::size(values),
           .array_is_lasting = std::ranges::borrowed_range<R> && std::ranges::output_range<R, T>});
    } else {
      const auto array = detail::gather_stored<T>(std::forward<R>(values));
      use({.array = array.data(), .count = array.size()});
    }
  }

  detail::RawBuffer raw_{type, Rank};
};

/// Rows of cells, each padded to `pitch_bytes()`.
template <class T>
using Buffer2D = Buffer<T, 2>;
/// Slices of such rows.
template <class T>
using Buffer3D = Buffer<T, 3>;

}  // namespace simgpu
