/// The loads and stores that a GPU makes for a block's accesses.
#pragma once

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include <vector>

#include "passes/unit.hpp"

namespace simgpu::sim {

/// One load or store of up to 16 bytes, which are aligned.
struct GpuInstruction {
  llvm::Instruction* at;  ///< The first of the accesses that it serves.
  llvm::Value* pointer;   ///< That one's.
  std::int64_t offset;    ///< From the pointer.
  unsigned bytes;
  bool is_store;
};

/// Atomic updates are left out, as is all that is known to be in neither global nor local memory.
std::vector<GpuInstruction> gpu_instructions_in(const Unit& unit, llvm::BasicBlock& block,
                                                llvm::ScalarEvolution& evolution, llvm::AAResults& aliases);

}  // namespace simgpu::sim
