#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "abi/shadow_cell.hpp"
#include "checks/race/access_descriptor.hpp"

namespace simgpu::sim {

/// The accesses for which their cell has no room, while a later one may yet race with them and with no other.
class ReadSharedState {
 public:
  /// By `AccessDescriptor::Kind`, so that an access looks only at those that it may conflict with.
  using Lists = std::array<std::vector<ShadowCell>, AccessDescriptor::kinds>;

  /// A cell is known by the place of its last write. Null if it has none.
  [[nodiscard]] Lists* find(const ShadowCell* cell);
  /// Null if there is no room for another cell.
  [[nodiscard]] Lists* make(const ShadowCell* cell);
  /// With no room left, the list loses its older half.
  void append(std::vector<ShadowCell>& list, ShadowCell access);
  void keep_newest(std::vector<ShadowCell>& list, std::size_t count);
  template <class Test>
  void remove_if(std::vector<ShadowCell>& list, const Test& test) {
    words_ -= std::erase_if(list, test);
  }
  void erase(const ShadowCell* cell);
  void clear();

 private:
  std::unordered_map<const ShadowCell*, Lists> cells_;
  std::size_t words_ = 0;
};

}  // namespace simgpu::sim
