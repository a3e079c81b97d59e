#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>

#include "core/backend.hpp"

namespace simgpu::sim {

/// On a GPU, freeing memory waits for the kernels that may have its address. Here such a launch takes a hold, and
/// memory that is released lives on until the holds from before that have ended. Its user locks it.
class Graveyard {
 public:
  using Moment = std::uint64_t;

  [[nodiscard]] Moment now() const { return now_; }

  Moment begin_hold() { return *holds_.insert(holds_.end(), now_++); }
  void end_hold(Moment hold) {
    holds_.erase(hold);
    while (!graves_.empty() && !is_held(graves_.begin()->first)) graves_.erase(graves_.begin());
  }

  void bury(std::unique_ptr<backend::Memory> memory, Moment released) {
    if (is_held(released)) graves_.emplace(released, std::move(memory));
  }

 private:
  [[nodiscard]] bool is_held(Moment released) const { return !holds_.empty() && *holds_.begin() < released; }

  Moment now_ = 0;
  std::set<Moment> holds_;
  std::multimap<Moment, std::unique_ptr<backend::Memory>> graves_;
};

}  // namespace simgpu::sim
