#pragma once

#include <memory>
#include <vector>

#include "checks/race/race_shadow.hpp"
#include "memory/pages.hpp"

namespace simgpu::sim {

class ClusterMemory;

/// The local arrays of one resident group and the private ones of its work-items. With shadows for uninitialised bits,
/// those are the second half of each.
struct GroupMemory {
  GroupMemory(std::size_t local_bytes, std::size_t private_bytes, bool with_shadows)
      : local(local_bytes * (with_shadows ? 2 : 1)),
        private_(private_bytes * (with_shadows ? 2 : 1)),
        has_shadows(with_shadows) {}

  Pages local, private_;
  bool has_shadows;
  std::vector<RaceShadow> race_shadows;    ///< Of each of the image's variables, if it is local.
  std::shared_ptr<ClusterMemory> cluster;  ///< If set, the local arrays are there.
  std::size_t rank = 0;                    ///< In the cluster.
};

}  // namespace simgpu::sim
