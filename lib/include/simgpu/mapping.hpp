#pragma once

#include <simgpu/kernel.h>
#include <simgpu/raw_buffer.hpp>

#include <array>
#include <span>
#include <utility>

namespace simgpu {
namespace detail {

/// Both have the slowest axis first.
[[noreturn]] SIMGPU_API void refuse_index(std::span<const long> place, const Axes& extent);

}  // namespace detail

/// A buffer's or view's cells in the host's memory, for as long as this lasts. Index it as a kernel does a viewer. With
/// one dimension it is also a contiguous range.
///
/// Until it ends, no command may touch the cells if it may write them, and none may write them if it only reads.
template <class T, std::size_t Rank = 1>
class Mapping : public Dense<T, Rank> {
 public:
  using owns_cells = void;

  /// An empty one.
  Mapping() = default;
  Mapping(Mapping&& other) noexcept : Cells(std::exchange<Cells>(other, {})), raw_(std::move(other.raw_)) {}
  Mapping& operator=(Mapping&& other) noexcept {
    Cells::operator=(std::exchange<Cells>(other, {}));
    raw_ = std::move(other.raw_);
    return *this;
  }

  /// A cell, by one index for each axis. An index outside the extent is `Errc::invalid_argument`.
  template <class... Indices>
  T& operator()(Indices... indices) const {
    const std::array<long, Rank> place{static_cast<long>(indices)...};
    const std::array extent{this->depth(), this->height(), this->width()};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if (static_cast<std::size_t>(place[axis]) >= extent[3 - Rank + axis]) detail::refuse_index(place, extent);
    }
    return Cells::operator()(indices...);
  }
  T& operator[](long index) const { return (*this)(index); }

  [[nodiscard]] T* begin() const noexcept
    requires(Rank == 1)
  {
    return this->data();
  }
  [[nodiscard]] T* end() const noexcept
    requires(Rank == 1)
  {
    return this->data() + this->size();
  }

  /// Ends it now, and leaves it empty. Unlike the destructor, this throws if the device fails.
  void unmap() {
    Cells::operator=({});
    raw_.unmap();
  }

 private:
  template <class, std::size_t>
  friend class View;
  using Cells = Dense<T, Rank>;

  Mapping(detail::RawMapping raw, const detail::Window& window)
      : Cells(static_cast<T*>(raw.data()), window.extent[2], window.extent[1], window.extent[0], window.slice_pitch,
              window.row_pitch),
        raw_(std::move(raw)) {}

  detail::RawMapping raw_;
};

}  // namespace simgpu
