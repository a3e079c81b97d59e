#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "checks/scene.hpp"

namespace simgpu::sim {

/// The findings of the `uninit` check.
///
/// Compiled code follows which bits are uninitialised, and calls here only when it meets some. So that the usual path
/// carries no origins, each source notes when it last gave such bits, and a use asks the sources that can reach it.
class Uninitialized {
 public:
  Uninitialized(Report& report, const Scene& scene) : report_(report), scene_(scene) {}

  /// `host` tells one work-item's or group's copy of an array from another's.
  void note_read(const Occurrence& at, const Access& access, const std::byte* host);
  /// A shuffle has read a lane that takes no part.
  void note_absent_lane(const Occurrence& at, std::uint32_t lane);
  /// Such bits are stored where that is no finding.
  void note_store(const Occurrence& at, const std::byte* host);
  /// The next group takes over the memory that has been noted.
  void forget_stores() {
    if (!stored_.empty()) stored_ = {};
  }

  /// What the bits that are used there have been read from. It does not exist if they come from no memory.
  [[nodiscard]] Target source_of(const Occurrence& at) const;
  void report_use(const Occurrence& at);

 private:
  struct Origin {
    SiteId site = 0;
    Access access{};  ///< For a shuffle, the size is 0 and the address is the lane.
  };
  struct Sighting {
    Origin origin;
    std::array<std::uint64_t, 3> item{};
    std::uint64_t number = 0;
  };

  void note(const Occurrence& at, const Origin& origin);
  [[nodiscard]] Origin origin_of(const Occurrence& at) const;

  Report& report_;
  const Scene& scene_;
  std::vector<Sighting> sightings_;  // the last at each site
  Sighting last_;
  std::unordered_map<const std::byte*, Origin> stored_;
};

}  // namespace simgpu::sim
