/// Atomics whose order does not matter.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>

#include "passes/unit.hpp"

namespace simgpu::sim {

using CommutingKey = std::pair<llvm::AtomicRMWInst::BinOp, llvm::Type*>;

/// Updates with one such key give the same result in any order.
inline std::optional<CommutingKey> commuting_key(const llvm::AtomicRMWInst* update) {
  using Update = llvm::AtomicRMWInst;
  if (update == nullptr || !update->use_empty()) return std::nullopt;
  const Update::BinOp operation = update->getOperation() == Update::Sub ? Update::Add : update->getOperation();
  constexpr std::array commuting{Update::Add, Update::And, Update::Or,   Update::Xor,
                                 Update::Min, Update::Max, Update::UMin, Update::UMax};
  if (!llvm::is_contained(commuting, operation)) return std::nullopt;
  return std::pair(operation, update->getType());
}

/// Makes the update one that the host's threads may make at once.
inline void keep_atomic(Unit& unit, llvm::AtomicRMWInst* update) {
  update->setAlignment(llvm::Align(update->getType()->getScalarSizeInBits() / 8));
  unit.true_atomics.insert(update);
}

}  // namespace simgpu::sim
