#include <llvm/IR/Dominators.h>

#include "compiler/ir.hpp"
#include "passes/instrument/back_edges.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// So that a compare-and-swap that succeeds at once costs no turn.
constexpr std::uint32_t polls_before_yielding = 16;

template <class Blocks>
bool any_observes_others(const Blocks& blocks) {
  return llvm::any_of(blocks, [](const llvm::BasicBlock* block) {
    return llvm::any_of(*block,
                        [](const llvm::Instruction& i) { return observes_others(i) || calls_untrusted_code(i); });
  });
}

/// Whether something that the loop reads from memory, or from other work-items, decides when it ends.
bool ends_on_memory(const llvm::Loop& loop) {
  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  // With no way out it can still be abandoned, by another work-item's assertion.
  if (exiting.empty()) return true;
  llvm::SetVector<const llvm::Instruction*> deciding;
  for (const llvm::BasicBlock* block : exiting) deciding.insert(block->getTerminator());
  for (std::size_t i = 0; i < deciding.size(); ++i) {
    const llvm::Instruction* instruction = deciding[i];
    if (instruction->mayReadFromMemory()) return true;
    const llvm::BasicBlock* block = instruction->getParent();
    const bool joins =
        llvm::isa<llvm::PHINode>(instruction) && (block != loop.getHeader() || loop.getNumBackEdges() > 1);
    const bool conditional_exit =
        instruction->isTerminator() && block != loop.getHeader() && block != loop.getLoopLatch();
    if (joins || conditional_exit) {
      for (const llvm::BasicBlock* other : loop.blocks()) deciding.insert(other->getTerminator());
    }
    for (const llvm::Value* operand : instruction->operands()) {
      const auto* source = llvm::dyn_cast<llvm::Instruction>(operand);
      if (source != nullptr && loop.contains(source)) deciding.insert(source);
    }
  }
  return false;
}

}  // namespace

void yield_now_and_then(llvm::ArrayRef<BackEdge> edges, unsigned period, SyncOperation operation) {
  std::vector<llvm::Instruction*> jumps(edges.size());
  std::ranges::transform(edges, jumps.begin(), &BackEdge::split);
  llvm::DenseMap<llvm::BasicBlock*, llvm::PHINode*> counters;
  for (const auto& [edge, jump] : llvm::zip(edges, jumps)) {
    Builder builder(jump);
    if (edge.loop != nullptr) {
      llvm::PHINode*& count = counters[edge.to];
      if (count == nullptr) {
        count = Builder(edge.to, edge.to->begin()).CreatePHI(builder.getInt32Ty(), 2);
        for (llvm::BasicBlock* entry : llvm::predecessors(edge.to)) count->addIncoming(builder.getInt32(0), entry);
      }
      llvm::Value* next = builder.CreateAdd(count, builder.getInt32(1));
      count->setIncomingValueForBlock(jump->getParent(), next);
      builder.SetInsertPoint(rarely(builder.CreateIsNull(builder.CreateAnd(next, period - 1)), jump));
    }
    yield(builder, operation);
  }
}

void add_yields(Unit& unit) {
  llvm::Function& function = *unit.item;
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  std::vector<BackEdge> edges = back_edges_of(function, loops);
  std::erase_if(edges, [&](const BackEdge& edge) {
    if (edge.loop == nullptr) return !any_observes_others(llvm::make_pointer_range(function));
    return !any_observes_others(edge.loop->blocks()) || !ends_on_memory(*edge.loop);
  });
  yield_now_and_then(edges, polls_before_yielding, sync_yield);
}

}  // namespace simgpu::sim
