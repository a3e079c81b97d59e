/// Sets of a buffer's bytes.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <algorithm>
#include "abi/site.hpp"
#include "core/box.hpp"

namespace simgpu::sim {

class ByteRanges {
 public:
  struct Range {
    std::uint64_t begin = 0, end = 0;

    [[nodiscard]] bool empty() const { return begin >= end; }
    [[nodiscard]] Range common(Range other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
    bool operator==(const Range&) const = default;
  };

  ByteRanges() = default;
  explicit ByteRanges(Range range) : ranges_{range} {}
  ByteRanges(std::size_t offset, backend::Pitches pitches, const backend::Box& box);

  /// It must not begin before the last one that is there.
  SIMGPU_API void append(Range range);
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] std::optional<Range> first_common(const ByteRanges& other) const;
  /// The first of its ranges that has any of those bytes.
  [[nodiscard]] std::optional<Range> first_meeting(Range range) const;
  /// From its first byte to its last.
  [[nodiscard]] Range hull() const { return empty() ? Range{} : Range{ranges_.front().begin, ranges_.back().end}; }
  [[nodiscard]] std::size_t size() const { return ranges_.size(); }
  [[nodiscard]] auto begin() const { return ranges_.begin(); }
  [[nodiscard]] auto end() const { return ranges_.end(); }

  /// Visits the parts that lie within `range`.
  template <class Visit>
  void for_each_in(Range range, const Visit& visit) const {
    for (auto each = first_after(range.begin); each != end() && each->begin < range.end; ++each)
      visit(each->common(range));
  }

 private:
  /// The first that ends after `offset`.
  [[nodiscard]] std::vector<Range>::const_iterator first_after(std::uint64_t offset) const {
    return std::ranges::upper_bound(ranges_, offset, {}, &Range::end);
  }

  std::vector<Range> ranges_;
};

/// What one command did to one buffer, by `AccessKind`. Every atomic access counts as an update.
using Touched = std::array<ByteRanges, 3>;

inline const ByteRanges& of_kind(const Touched& touched, AccessKind kind) {
  return touched.at(static_cast<std::size_t>(kind));
}

/// Gathers a kernel's accesses to a buffer, which come in any order.
class Footprint {
 public:
  void add(AccessKind kind, std::uint64_t offset, std::uint64_t size);
  [[nodiscard]] Touched ranges() const;

 private:
  static constexpr std::uint64_t words_in_a_page = 64;
  using Page = std::array<std::uint64_t, words_in_a_page>;  // a bit for each byte
  struct Bits {
    std::map<std::uint64_t, Page> pages;
    std::array<std::pair<const std::uint64_t, Page>*, 128> lately_used{};  // by number
  };
  std::array<Bits, 3> bits_;
};

}  // namespace simgpu::sim
