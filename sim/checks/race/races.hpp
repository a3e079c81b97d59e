#pragma once

#include <bit>
#include <span>
#include <vector>

#include "checks/race/ordering.hpp"
#include "checks/race/race_shadow.hpp"
#include "checks/scene.hpp"

namespace simgpu::sim {

/// The `race` check. What it reports is always a pair of accesses with no order between them.
class Races {
 public:
  /// One access, which is about to happen.
  struct Event {
    RaceShadow& shadow;
    std::uint64_t address, offset, size;
    const std::byte* host;
    std::uint32_t item;
    SiteId site;
  };

  Races(std::span<const Site> sites, Ordering& ordering, Report& report, const Scene& scene);

  /// Records the usual access, of one cell and plainly with no race. Returns false, having done nothing, for any other.
  template <Space space>
  bool access_quickly(RaceShadow& shadow, std::uint64_t offset, std::uint64_t size, std::uint32_t item, SiteId site);
  void access(const Event& event);
  /// Judges the last write, if that had to wait to see what it stored. Call it before another work-item's turn.
  void settle() {
    if (!undecided_.empty()) decide();
  }
  /// Every work-item of the group has ended.
  void end_group();

 private:
  enum class Kind : std::uint8_t { read, write, atomic_read, atomic_write, compare_and_swap };
  struct AccessDescriptor {
    std::array<Kind, 2> kind{};  ///< In each space.
    std::uint8_t traits = 0;
    bool acquires = false;
  };
  /// Two writes of one cell with no order, which race only if their values differ.
  struct Undecided {
    ShadowCell earlier, later;
    Access access;
    Space space;
    const std::byte* host;
    std::array<std::byte, 16> before;
    std::size_t bytes;
    ShadowCell* last_write;
  };

  /// Of two accesses in one group: the further apart, the more it takes to order both before a third.
  static int distance(ShadowCell a, ShadowCell b) { return std::bit_width(a.item() ^ b.item()); }
  [[nodiscard]] Kind kind_of(ShadowCell access, Space space) const { return descriptors_[access.site()].kind[space]; }
  [[nodiscard]] bool is_plainly_before(ShadowCell earlier, ShadowCell own, Space space) const;
  /// `first` and `second` are like accesses to local memory by two work-items.
  void note_saturation(ShadowCell write, ShadowCell& first, ShadowCell second, Time horizon) const {
    if (write.time() >= horizon || distance(first, second) < saturating_distance_) return;
    const Kind kind = kind_of(first, local_space);
    if (kind == Kind::read) first = first.as_shared(true, ShadowCell::read_shared);
    if (kind == Kind::atomic_write) first = first.as_shared(true, ShadowCell::update_shared);
  }
  void write_cell(const Event& event, ShadowCell own, std::size_t cell);
  void share_cell(const Event& event, ShadowCell own, std::size_t cell);
  void make_room(ShadowCell& write, ShadowCell& first, ShadowCell& second, ShadowCell own, Space space) const;
  /// Returns whether the two are writes whose values will decide.
  bool judge(const Event& event, ShadowCell earlier, ShadowCell own, std::size_t cell, bool is_last_write);
  [[nodiscard]] bool conflict(ShadowCell earlier, ShadowCell own, Space space) const;
  void decide();
  void report(ShadowCell earlier, ShadowCell later, const Access& access, Space space);

  std::vector<AccessDescriptor> descriptors_;
  Ordering& ordering_;
  Report& report_;
  const Scene& scene_;
  std::vector<Undecided> undecided_;
  int saturating_distance_ = 1;  // that of two warps, if lanes of a warp can be ordered without the others
  bool reported_ = false;        // for the access at hand
};

template <Space space>
[[gnu::always_inline]] inline bool Races::access_quickly(RaceShadow& shadow, std::uint64_t offset, std::uint64_t size,
                                                         std::uint32_t item, SiteId site) {
  const AccessDescriptor descriptor = descriptors_[site];
  const Kind kind = descriptor.kind[space];
  const GroupOrder& group = ordering_.group();
  if (size >> shadow.shift != 1 || !undecided_.empty() || group.copying ||
      (descriptor.traits & (is_asynchronous | in_group_only)) != 0 ||
      (kind >= Kind::atomic_read && ordering_.has_fences())) {
    return false;
  }
  const Time horizon = ordering_.horizon(space);
  ShadowCell* cells = shadow.cells.as<ShadowCell>() + (offset >> shadow.shift);
  const auto is_harmless = [&](ShadowCell earlier) {
    return earlier.time() < horizon || ordering_.is_plainly_before(earlier, item, space);
  };
  if (!is_harmless(cells[0])) return false;
  if (space == global_space) ordering_.keep_time();

  const ShadowCell own(ordering_.now(), item, site);
  ShadowCell& first = cells[shadow.count];
  ShadowCell& second = cells[2 * shadow.count];
  const bool has_second = first.is_shared() && second.time() >= horizon;
  if (kind == Kind::write) {
    if (has_second || !is_harmless(first)) return false;
    cells[0] = own;
    if (first.time() >= horizon) first = {};
  } else if (first.time() < horizon) {
    if (has_second) return false;
    first = own;
  } else if (kind_of(first, space) != kind || (descriptors_[first.site()].traits & in_group_only) != 0) {
    return false;
  } else if (has_second) {
    if (kind_of(second, space) != kind || group.last_warp_sync != 0 || first.item() == item ||
        (space == global_space && first.time() < group.barrier[space])) {
      return false;
    }
    if (distance(first, own) >= distance(first, second)) second = own;
    if (space == local_space) note_saturation(cells[0], first, second, horizon);
  } else if (ordering_.is_plainly_before(first, item, space)) {
    first = own;
  } else {
    second = own;
    first = first.as_shared();
    if (space == local_space) note_saturation(cells[0], first, second, horizon);
  }
  return true;
}

}  // namespace simgpu::sim
