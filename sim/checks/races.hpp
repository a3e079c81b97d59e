#pragma once

#include <span>
#include <vector>

#include "checks/ordering.hpp"
#include "checks/scene.hpp"
#include "checks/watch.hpp"

namespace simgpu::sim {

/// The `race` check. What it reports is always a pair of accesses with no order between them.
class Races {
 public:
  /// One access, which is about to happen.
  struct Event {
    Watch& watch;
    std::uint64_t address, offset, size;
    const std::byte* host;
    std::uint32_t item;
    SiteId site;
  };

  Races(std::span<const Site> sites, Ordering& ordering, Report& report, const Scene& scene);

  void access(const Event& event);
  /// Judges the last write, if that had to wait to see what it stored. Call it before another work-item's turn.
  void settle() {
    if (!undecided_.empty()) decide();
  }

 private:
  enum class Kind : std::uint8_t { read, write, atomic_read, atomic_write, compare_and_swap };
  struct Manner {
    std::array<Kind, 2> kind{};  ///< In each space.
    std::uint8_t traits = 0;
    bool hears = false;
  };
  /// Two writes of one cell with no order, which race only if their values differ.
  struct Undecided {
    Stamp earlier, later;
    Access access;
    Space space;
    const std::byte* host;
    std::array<std::byte, 16> before;
    std::size_t bytes;
    Stamp* last_write;
  };

  [[nodiscard]] Kind kind_of(Stamp access, Space space) const { return manners_[access.site()].kind[space]; }
  [[nodiscard]] bool is_plainly_before(Stamp earlier, Stamp own, Space space) const;
  void write_cell(const Event& event, Stamp own, std::size_t cell);
  void share_cell(const Event& event, Stamp own, std::size_t cell);
  /// Returns whether the two are writes whose values will decide.
  bool judge(const Event& event, Stamp earlier, Stamp own, std::size_t cell, bool is_last_write);
  [[nodiscard]] bool conflict(Stamp earlier, Stamp own, Space space) const;
  void decide();
  void report(Stamp earlier, Stamp later, const Access& access, Space space);

  std::vector<Manner> manners_;
  Ordering& ordering_;
  Report& report_;
  const Scene& scene_;
  std::vector<Undecided> undecided_;
  bool reported_ = false;  // for the access at hand
};

}  // namespace simgpu::sim
