// OpenCL's sub-group functions see the lanes that have taken the same branches, in the same turn of each loop. Lanes
// run apart here, so each stops before such a function, and of those that have stopped, the ones at the least rank go
// on. That is right if ranks grow along every path but a loop's back edge, if a loop's blocks come before its exits,
// and if lanes also stop on its back edges, at a rank between the two.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// The ranks between two blocks, for the loops that end there.
constexpr std::uint64_t ranks_of_a_block = 1 << 16;

bool converges(const llvm::Instruction& instruction) {
  return is_wait(&instruction) && operation_of(llvm::cast<llvm::CallInst>(instruction)) == sync_converge;
}

/// A reverse postorder, from a search that leaves each loop before it enters it.
llvm::DenseMap<const llvm::BasicBlock*, std::uint64_t> rank_blocks(llvm::Function& function,
                                                                   const llvm::LoopInfo& loops) {
  llvm::DenseMap<const llvm::BasicBlock*, std::uint64_t> ranks;
  std::uint64_t next = function.size();
  std::vector<std::pair<llvm::BasicBlock*, bool>> stack{{&function.front(), false}};
  while (!stack.empty()) {
    const auto [block, is_finished] = stack.back();
    stack.pop_back();
    if (is_finished) ranks[block] = next-- * ranks_of_a_block;
    if (is_finished || !ranks.try_emplace(block).second) continue;
    stack.emplace_back(block, true);
    llvm::SmallVector<llvm::BasicBlock*> later(llvm::successors(block));
    if (loops.isLoopHeader(block)) loops.getLoopFor(block)->getExitBlocks(later);
    for (llvm::BasicBlock* each : later) stack.emplace_back(each, false);
  }
  return ranks;
}

}  // namespace

void rank_convergence(Unit& unit) {
  if (llvm::none_of(llvm::instructions(*unit.item), converges)) return;
  const llvm::LoopInfo loops{llvm::DominatorTree(*unit.item)};
  const auto ranks = rank_blocks(*unit.item, loops);
  std::vector<std::tuple<llvm::BasicBlock*, llvm::BasicBlock*, std::uint64_t>> back_edges;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (llvm::none_of(loop->blocks(), [](const llvm::BasicBlock* block) { return llvm::any_of(*block, converges); }))
      continue;
    std::uint64_t last = 0;
    for (const llvm::BasicBlock* block : loop->blocks()) last = std::max(last, ranks.lookup(block));
    llvm::SmallVector<llvm::BasicBlock*> latches;
    loop->getLoopLatches(latches);
    for (llvm::BasicBlock* latch : latches)
      back_edges.emplace_back(latch, loop->getHeader(), last + ranks_of_a_block - loop->getLoopDepth());
  }
  for (llvm::Instruction& instruction : llvm::instructions(*unit.item)) {
    if (converges(instruction))
      instruction.setOperand(2, Builder(&instruction).getInt64(ranks.lookup(instruction.getParent())));
  }
  for (const auto& [latch, header, rank] : back_edges) {
    Builder builder((latch->getSingleSuccessor() != nullptr ? latch : llvm::SplitEdge(latch, header))->getTerminator());
    call_named(builder, primitive::sync, builder.getInt64Ty(),
               {builder.getInt32(sync_converge), builder.getInt32(0), builder.getInt64(rank), builder.getInt32(0)});
  }
}

}  // namespace simgpu::sim
