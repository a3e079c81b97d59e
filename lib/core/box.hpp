/// The shape of a transfer, in bytes.
#pragma once

#include <simgpu/export.hpp>

#include <cstddef>

namespace simgpu::backend {

/// Never empty. One whose rows touch on both sides of a transfer comes as a single row.
struct Box {
  std::size_t row_bytes = 0, rows = 1, slices = 1;

  [[nodiscard]] bool is_row() const { return rows == 1 && slices == 1; }
  [[nodiscard]] std::size_t bytes() const { return row_bytes * rows * slices; }
};

/// How a box lies in memory. `slice` is a multiple of `row`. For a single row, neither counts.
struct Pitches {
  std::size_t row = 0, slice = 0;

  /// With no padding.
  static Pitches of(const Box& box) { return {box.row_bytes, box.row_bytes * box.rows}; }
  [[nodiscard]] std::size_t at(std::size_t y, std::size_t z) const { return y * row + z * slice; }
  /// From the box's first byte to its last.
  [[nodiscard]] std::size_t span(const Box& box) const { return at(box.rows - 1, box.slices - 1) + box.row_bytes; }
};

/// A box as it lies in memory.
struct Rows {
  Box box;
  Pitches pitches;

  /// Whether one row has all of these bytes, which lie within the box's span.
  [[nodiscard]] bool has(std::size_t offset, std::size_t bytes) const {
    if (box.slices > 1) offset %= pitches.slice;
    return offset / pitches.row < box.rows && offset % pitches.row + bytes <= box.row_bytes;
  }
};

/// Calls `visit(y, z)` in the order of memory.
template <class Visit>
void for_each_row(const Box& box, const Visit& visit) {
  for (std::size_t z = 0; z < box.slices; ++z) {
    for (std::size_t y = 0; y < box.rows; ++y) visit(y, z);
  }
}

/// These two work on the host's memory.
SIMGPU_API void copy_box(std::byte* target, Pitches to, const std::byte* source, Pitches from, const Box& box);
void fill_box(std::byte* target, Pitches to, const void* pattern, std::size_t pattern_bytes, const Box& box);

}  // namespace simgpu::backend
