#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "passes/instrument/value_flow.hpp"

namespace simgpu::sim {

/// The values that bear on whether a loop ends. If they repeat, so does all that the loop does about its end.
struct LoopState {
  std::uint32_t traits = 0;                    ///< Of `LoopTrait`.
  std::vector<llvm::PHINode*> carried{};       ///< From one iteration to the next.
  std::vector<llvm::Instruction*> observed{};  ///< In memory, or from other work-items.
};

/// They are what its exits are computed from or controlled by. If any of that is observed, then what the loop stores
/// may come back to it or end another work-item's wait, and counts too.
LoopState state_of(const llvm::Loop& loop, const Controllers& controllers);

}  // namespace simgpu::sim
