/// Sets of a buffer's bytes.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "abi/site.hpp"
#include "core/box.hpp"

namespace simgpu::sim {

class ByteRanges {
 public:
  struct Range {
    std::uint64_t begin = 0, end = 0;
    bool operator==(const Range&) const = default;
  };

  ByteRanges() = default;
  ByteRanges(std::size_t offset, backend::Pitches pitches, const backend::Box& box);

  /// It must begin after all that is there.
  void append(Range range);
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] std::optional<Range> first_common(const ByteRanges& other) const;
  bool operator==(const ByteRanges&) const = default;

 private:
  std::vector<Range> ranges_;
};

/// What one command did to one buffer, by `AccessKind`. Every atomic access counts as an update.
using Touched = std::array<ByteRanges, 3>;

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
    std::pair<const std::uint64_t, Page>* last = nullptr;
  };
  std::array<Bits, 3> bits_;
};

}  // namespace simgpu::sim
