#pragma once

#include <cstring>
#include <map>

#include "abi/abi.hpp"
#include "memory/pages.hpp"

namespace simgpu::sim {

/// Stands in for the memory that a rehearsal writes. While it lives, regions lead to its copies.
class ScratchCopies {
 public:
  ScratchCopies() = default;
  ScratchCopies(const ScratchCopies&) = delete;
  ScratchCopies& operator=(const ScratchCopies&) = delete;
  ~ScratchCopies() {
    for (const auto& [region, copy] : copies_) region->host = copy.original;
  }

  void divert(Region& region) {
    if (region.size == 0 || copies_.contains(&region)) return;
    const Copy& copy = copies_[&region] = {Pages(region.size), region.host};
    region.host = static_cast<std::byte*>(std::memcpy(copy.pages.data(), region.host, region.size));
  }

 private:
  struct Copy {
    Pages pages;
    std::byte* original = nullptr;
  };

  std::map<Region*, Copy> copies_;
};

}  // namespace simgpu::sim
