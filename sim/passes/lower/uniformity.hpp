#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/PostDominators.h>

#include <vector>

#include "passes/unit.hpp"

namespace simgpu::sim {

/// Which of the work-item function's values and blocks are the same for a whole group, in a kernel with no races.
///
/// Divergence begins at the work-item's ids and at atomics, and spreads to their uses. From a branch it spreads to all
/// that comes before the paths meet again, and to the phis there.
class Uniformity {
 public:
  explicit Uniformity(const Unit& unit);

  [[nodiscard]] bool has(const llvm::Value* value) const { return !divergent_.contains(value); }

 private:
  void add(const llvm::Value* value);
  void add_region(const llvm::BasicBlock* fork, const llvm::PostDominatorTree& after);

  llvm::DenseSet<const llvm::Value*> divergent_;
  std::vector<const llvm::Value*> pending_;
};

}  // namespace simgpu::sim
