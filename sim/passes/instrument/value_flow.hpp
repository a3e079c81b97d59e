#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include <map>
#include <vector>
#include "passes/unit.hpp"
#include "passes/value_numbers.hpp"

namespace simgpu::sim {

/// The branches of the kernel's source that each block is control dependent on.
using Controllers = llvm::DenseMap<const llvm::BasicBlock*, std::vector<llvm::Instruction*>>;
Controllers find_controllers(llvm::Function& function);

/// How values flow in one function: through arithmetic and warp operations, and through the private and local
/// variables by which a work-item tells itself or its group what it has seen. An address passes nothing on.
class ValueFlow {
 public:
  using Slice = llvm::SetVector<llvm::Instruction*>;

  ValueFlow(const Unit& unit, llvm::Function& function, const ValueNumbers& numbers);

  /// `ends`, and all that they are computed from.
  [[nodiscard]] Slice sources_of(Slice ends) const;
  /// `start`, and all that uses what is computed from it. What is in `stops` is left out, and passes nothing on.
  [[nodiscard]] Slice uses_of(llvm::Instruction* start, const Slice& stops = {}) const;
  /// What decides within the loop when it ends, by a value or by a branch.
  const Slice& deciding(const llvm::Loop& loop);
  /// Whether the store is one that values are followed through.
  [[nodiscard]] bool passes_through(const llvm::Instruction* store) const { return places_.contains(store); }

 private:
  struct Place {
    std::vector<llvm::Instruction*> loads, stores;
  };

  void add_sources(llvm::Instruction& instruction, llvm::function_ref<void(llvm::Value*)> add) const;

  llvm::Function& function_;
  llvm::DenseMap<const llvm::Instruction*, const llvm::Value*> places_;  // of loads and stores
  llvm::DenseMap<const llvm::Value*, Place> accesses_;
  Controllers controllers_;
  std::map<const llvm::Loop*, Slice> deciding_;
};

}  // namespace simgpu::sim
