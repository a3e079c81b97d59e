#pragma once

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include "abi/sync_operation.h"

namespace simgpu::sim {

/// An edge that closes a cycle.
struct BackEdge {
  llvm::BasicBlock* from = nullptr;
  llvm::BasicBlock* to = nullptr;
  const llvm::Loop* loop = nullptr;  ///< Null if a `goto` enters the cycle midway.
  llvm::DebugLoc start{};

  /// Gives the edge a block of its own, and returns the jump that ends that.
  [[nodiscard]] llvm::Instruction* split() const {
    llvm::Instruction* jump = llvm::SplitBlockPredecessors(to, {from}, "")->getTerminator();
    jump->setDebugLoc(start);
    return jump;
  }
};

inline std::vector<BackEdge> back_edges_of(llvm::Function& function, const llvm::LoopInfo& loops) {
  using Pair = std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>;
  llvm::SmallVector<Pair> pairs;
  llvm::FindFunctionBackedges(function, pairs);
  std::vector<BackEdge> edges;
  for (const auto& [from, to] : llvm::SetVector<Pair>(pairs.begin(), pairs.end())) {
    BackEdge& edge =
        edges.emplace_back(BackEdge{const_cast<llvm::BasicBlock*>(from), const_cast<llvm::BasicBlock*>(to)});
    edge.start = from->getTerminator()->getDebugLoc();
    const llvm::Loop* loop = loops.getLoopFor(to);
    if (loop == nullptr || loop->getHeader() != to || !loop->contains(from)) continue;
    edge.loop = loop;
    if (loop->getLoopID() != nullptr || !edge.start) edge.start = loop->getStartLoc();
  }
  return edges;
}

/// Makes each loop `yield` once in `period` iterations, which is a power of two. Any other cycle yields every time.
void yield_now_and_then(llvm::ArrayRef<BackEdge> edges, unsigned period, SyncOperation operation);

}  // namespace simgpu::sim
