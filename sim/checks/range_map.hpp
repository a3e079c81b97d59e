#pragma once

#include <map>

#include "checks/byte_ranges.hpp"

namespace simgpu::sim {

/// A value for some bytes, kept by ranges that do not overlap.
template <class T>
class RangeMap {
 public:
  using Range = ByteRanges::Range;

  void assign(Range range, const T& value) {
    auto next = first_after(pieces_, range.begin);
    if (next != pieces_.end() && next->first == range.end && next->second.begin == range.begin) {
      next->second.value = value;
      return;
    }
    pieces_.emplace_hint(erase(next, range), range.end, Piece{range.begin, value});
  }

  /// From its first byte to its last.
  [[nodiscard]] Range hull() const {
    return pieces_.empty() ? Range{} : Range{pieces_.begin()->second.begin, pieces_.rbegin()->first};
  }

  void erase(Range range) { erase(first_after(pieces_, range.begin), range); }

  /// Calls `visit(part, value)` for what lies within `range`, in order, until that returns true. Returns if it has.
  template <class Visit>
  bool any_in(Range range, const Visit& visit) const {
    for (auto each = first_after(pieces_, range.begin); each != pieces_.end() && each->second.begin < range.end;
         ++each) {
      if (visit(range.common({each->second.begin, each->first}), each->second.value)) return true;
    }
    return false;
  }

 private:
  struct Piece {
    std::uint64_t begin;
    T value;
  };
  using Pieces = std::map<std::uint64_t, Piece>;  // by their ends

  static auto first_after(auto& pieces, std::uint64_t offset) {
    return pieces.empty() || pieces.rbegin()->first <= offset ? pieces.end() : pieces.upper_bound(offset);
  }

  /// `next` is the first piece that ends after the range's start. Returns the first that is left after the range.
  typename Pieces::iterator erase(typename Pieces::iterator next, Range range) {
    if (next != pieces_.end() && next->second.begin < range.begin)
      pieces_.emplace_hint(next, range.begin, next->second);
    while (next != pieces_.end() && next->first <= range.end) next = pieces_.erase(next);
    if (next != pieces_.end()) next->second.begin = std::max(next->second.begin, range.end);
    return next;
  }

  Pieces pieces_;
};

}  // namespace simgpu::sim
