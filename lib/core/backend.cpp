// What backends share.
#include "core/backend.hpp"

#include <algorithm>
#include <cstring>

namespace simgpu::backend {

void copy_box(std::byte* target, Pitches to, const std::byte* source, Pitches from, const Box& box) {
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    std::memmove(target + to.at(y, z), source + from.at(y, z), box.row_bytes);
  });
}

// It walks the rows of both sides in the order of memory.
bool overlap(const Place& a, const Place& b, const Box& box) {
  const auto start = [&](const Place& place, std::size_t row) {
    return place.offset + place.pitches.at(row % box.rows, row / box.rows);
  };
  const std::size_t rows = a.memory == b.memory ? box.rows * box.slices : 0;
  for (std::size_t i = 0, j = 0; i < rows && j < rows;) {
    const std::size_t first = start(a, i);
    const std::size_t second = start(b, j);
    if (first < second + box.row_bytes && second < first + box.row_bytes) return true;
    ++(first < second ? i : j);
  }
  return false;
}

void fill_box(std::byte* target, Pitches to, const void* pattern, std::size_t pattern_bytes, const Box& box) {
  std::memmove(target, pattern, pattern_bytes);
  for (std::size_t done = pattern_bytes; done < box.row_bytes; done *= 2) {
    std::memcpy(target + done, target, std::min(done, box.row_bytes - done));
  }
  if (!box.is_row()) copy_box(target, to, target, {}, box);
}

void repeat_start(Queue& queue, const Place& place, std::size_t bytes, const Box& box) {
  const auto copy_to = [&](std::size_t offset, const Box& part) {
    queue.copy({place.memory, place.offset + offset, place.pitches}, place, part);
  };
  for (; bytes < box.row_bytes; bytes *= 2) copy_to(bytes, {std::min(bytes, box.row_bytes - bytes)});
  for (std::size_t rows = 1; rows < box.rows; rows *= 2) {
    copy_to(place.pitches.at(rows, 0), {box.row_bytes, std::min(rows, box.rows - rows)});
  }
  for (std::size_t slices = 1; slices < box.slices; slices *= 2) {
    copy_to(place.pitches.at(0, slices), {box.row_bytes, box.rows, std::min(slices, box.slices - slices)});
  }
}

}  // namespace simgpu::backend
