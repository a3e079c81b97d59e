#include "checks/byte_ranges.hpp"

#include <algorithm>
#include <bit>

namespace simgpu::sim {

ByteRanges::ByteRanges(std::size_t offset, backend::Pitches pitches, const backend::Box& box) {
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    append({offset + pitches.at(y, z), offset + pitches.at(y, z) + box.row_bytes});
  });
}

void ByteRanges::append(Range range) {
  if (!ranges_.empty() && ranges_.back().end >= range.begin) {
    ranges_.back().end = std::max(ranges_.back().end, range.end);
  } else {
    ranges_.push_back(range);
  }
}

std::optional<ByteRanges::Range> ByteRanges::first_common(const ByteRanges& other) const {
  for (auto a = ranges_.begin(), b = other.ranges_.begin(); a != ranges_.end() && b != other.ranges_.end();) {
    if (const Range common = a->common(*b); !common.empty()) return common;
    ++(a->end < b->end ? a : b);
  }
  return std::nullopt;
}

std::optional<ByteRanges::Range> ByteRanges::first_meeting(Range range) const {
  const auto first = first_after(range.begin);
  return first != end() && !first->common(range).empty() ? std::optional(*first) : std::nullopt;
}

void Footprint::add(AccessKind kind, std::uint64_t offset, std::uint64_t size) {
  Bits& bits = bits_.at(static_cast<std::size_t>(kind));
  for (const std::uint64_t end = offset + size; offset < end;) {
    const std::uint64_t word = offset / 64;
    const std::uint64_t count = std::min(end - offset, 64 - offset % 64);
    const std::uint64_t number = word / words_in_a_page;
    auto*& page = bits.lately_used[number % bits.lately_used.size()];
    if (page == nullptr || page->first != number) page = &*bits.pages.try_emplace(number).first;
    page->second[word % words_in_a_page] |= ~std::uint64_t{0} >> (64 - count) << offset % 64;
    offset += count;
  }
}

Touched Footprint::ranges() const {
  Touched touched;
  for (std::size_t kind = 0; kind < touched.size(); ++kind) {
    for (const auto& [number, page] : bits_.at(kind).pages) {
      for (std::uint64_t word = 0; word < words_in_a_page; ++word) {
        const std::uint64_t first = (number * words_in_a_page + word) * 64;
        for (std::uint64_t rest = page[word]; rest != 0; rest &= rest + (rest & -rest)) {  // a run of ones at a time
          const int start = std::countr_zero(rest);
          touched.at(kind).append({first + start, first + start + std::countr_one(rest >> start)});
        }
      }
    }
  }
  return touched;
}

}  // namespace simgpu::sim
