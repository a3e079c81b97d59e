#pragma once

#include <cstdint>

#include "abi/site.hpp"

namespace simgpu::sim {

/// One clock serves the whole device. It moves on when another group takes over, and at each synchronisation.
using Time = std::uint64_t;

/// An access, in the 64 bits that the race check keeps of it. 0 is older than any launch.
class ShadowCell {
 public:
  static constexpr unsigned site_bits = 17, item_bits = 12, time_shift = site_bits + 1 + item_bits,
                            saturation_shift = 62;
  static constexpr Time max_time = (Time{1} << (saturation_shift - time_shift)) - 1;

  /// With `read_shared` or `update_shared`, so many work-items have made that kind of access since the last barrier
  /// that one more tells nothing new.
  /// Compiled code looks for this, and then spares itself the call. With `overflowed`, the cell has `ReadSharedState`.
  enum Saturation : std::uint8_t { unsaturated, read_shared, update_shared, overflowed };

  ShadowCell() = default;
  ShadowCell(Time time, std::uint32_t item, SiteId site)
      : bits_(time << time_shift | std::uint64_t{item} << (site_bits + 1) | site) {}

  [[nodiscard]] Time time() const { return bits_ >> time_shift & max_time; }
  [[nodiscard]] std::uint32_t item() const { return bits_ >> (site_bits + 1) & ((1U << item_bits) - 1); }
  [[nodiscard]] SiteId site() const { return bits_ & ((1U << site_bits) - 1); }
  /// Whether other work-items have done likewise.
  [[nodiscard]] bool is_shared() const { return (bits_ & shared_bit) != 0; }
  [[nodiscard]] bool has_overflowed() const { return bits_ >> saturation_shift == overflowed; }
  [[nodiscard]] ShadowCell as_shared(bool any = true, Saturation saturation = unsaturated) const {
    ShadowCell cell(time(), item(), site());
    cell.bits_ |= (any ? shared_bit : 0) | std::uint64_t{saturation} << saturation_shift;
    return cell;
  }

  bool operator==(const ShadowCell&) const = default;

 private:
  static constexpr std::uint64_t shared_bit = std::uint64_t{1} << site_bits;
  std::uint64_t bits_ = 0;
};

}  // namespace simgpu::sim
