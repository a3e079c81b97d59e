#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <vector>

#include "checks/byte_ranges.hpp"

namespace simgpu::sim {

/// A range for each of some keys, which may overlap. Ranges whose lengths are within a factor of two are kept together
/// by their first bytes, so that a search knows how far back to begin.
class RangeIndex {
 public:
  using Range = ByteRanges::Range;

  /// Makes the key's range cover this one too.
  void widen(std::uint64_t key, Range range) {
    if (range.empty()) return;
    const auto [known, is_new] = ranges_.try_emplace(key, range);
    Range& own = known->second;
    if (!is_new) by_length_[width_of(own)].erase({own.begin, key});
    own = {std::min(own.begin, range.begin), std::max(own.end, range.end)};
    by_length_[width_of(own)].emplace(own.begin, key);
  }

  void erase(std::uint64_t key) {
    const Range own = ranges_.at(key);
    by_length_[width_of(own)].erase({own.begin, key});
    ranges_.erase(key);
  }

  /// The keys whose ranges have any of these bytes, in ascending order.
  [[nodiscard]] std::vector<std::uint64_t> meeting(Range range) const {
    std::vector<std::uint64_t> keys;
    for (const auto& [width, starts] : by_length_) {
      const std::uint64_t earliest = range.begin - std::min(range.begin, std::uint64_t{1} << width);
      for (auto each = starts.lower_bound({earliest, 0}); each != starts.end() && each->first < range.end; ++each) {
        if (ranges_.at(each->second).end > range.begin) keys.push_back(each->second);
      }
    }
    std::ranges::sort(keys);
    return keys;
  }

 private:
  static std::uint64_t width_of(Range range) { return std::bit_width(range.end - range.begin); }

  std::map<std::uint64_t, Range> ranges_;
  std::map<std::uint64_t, std::set<std::pair<std::uint64_t, std::uint64_t>>> by_length_;
};

}  // namespace simgpu::sim
