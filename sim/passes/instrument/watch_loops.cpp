#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/abi.hpp"
#include "abi/sync_operation.h"
#include "compiler/ir.hpp"
#include "passes/analyses.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// A loop that provably ends is given this many times as long.
constexpr std::uint64_t patience_for_bounded_loops = 32;
/// So that a compare-and-swap that succeeds at once costs no turn.
constexpr std::uint32_t polls_before_yielding = 16;

/// An edge that closes a cycle.
struct BackEdge {
  llvm::BasicBlock* from = nullptr;
  llvm::BasicBlock* to = nullptr;
  llvm::DebugLoc start{};
  std::uint32_t depth = 1;
  std::uint64_t steps = 0;
  bool polls = false;
  bool natural = false;  ///< Whether `to` is the cycle's only entry.
};

/// Roughly the host's time, so that a hang is found in seconds whatever its loop does.
std::uint64_t steps_in(const llvm::BasicBlock& block) {
  std::uint64_t steps = 0;
  for (const llvm::Instruction& instruction : block) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && service_of(*callee)) {
      steps += 200;
    } else if (callee != nullptr && callee->hasFnAttribute(trusted_attribute)) {
      steps += callee->hasFnAttribute(llvm::Attribute::NoInline) ? 100 : std::min(100U, callee->getInstructionCount());
    } else {
      steps += callee != nullptr || instruction.isIntDivRem() ? 10 : 1;
    }
  }
  return steps;
}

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

bool is_bounded(const llvm::Loop* loop, llvm::ScalarEvolution& evolution) {
  return loop == nullptr || (!llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getSymbolicMaxBackedgeTakenCount(loop)) &&
                             is_bounded(loop->getParentLoop(), evolution));
}

std::vector<BackEdge> find_back_edges(llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> pairs;
  llvm::FindFunctionBackedges(function, pairs);
  if (pairs.empty()) return {};
  Analyses analyses;
  const auto& dominators = analyses.functions.getResult<llvm::DominatorTreeAnalysis>(function);
  const auto& loops = analyses.functions.getResult<llvm::LoopAnalysis>(function);
  auto& evolution = analyses.functions.getResult<llvm::ScalarEvolutionAnalysis>(function);

  std::vector<BackEdge> edges;
  for (const auto& [from, to] :
       llvm::SetVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>>(pairs.begin(), pairs.end())) {
    BackEdge& edge =
        edges.emplace_back(BackEdge{dominators.getNode(from)->getBlock(), dominators.getNode(to)->getBlock()});
    const llvm::Loop* loop = loops.getLoopFor(to);
    edge.start = from->getTerminator()->getDebugLoc();
    if (loop == nullptr || loop->getHeader() != to || !loop->contains(from)) {  // a `goto` has entered it midway
      edge.steps = steps_in(*from) + steps_in(*to);
      edge.polls = any_observes_others(llvm::make_pointer_range(function));
      continue;
    }
    if (loop->getLoopID() != nullptr || !edge.start) edge.start = loop->getStartLoc();
    edge.natural = true;
    edge.depth = loop->getLoopDepth();
    for (const llvm::BasicBlock* block : loop->blocks()) {
      if (dominators.dominates(block, from)) edge.steps += steps_in(*block);
    }
    if (is_bounded(loop, evolution)) edge.steps = edge.steps / patience_for_bounded_loops + 1;
    edge.polls = any_observes_others(loop->blocks()) && ends_on_memory(*loop);
  }
  return edges;
}

void count_steps(Unit& unit, llvm::Instruction* before, std::uint64_t steps, std::uint32_t depth) {
  unit.counts_steps = true;
  Builder builder(before);
  llvm::Value* counter = builder.CreatePtrAdd(context_of(builder), builder.getInt64(offsetof(Context, steps)));
  llvm::Value* left = builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), counter), builder.getInt64(steps));
  builder.CreateStore(left, counter);
  builder.SetInsertPoint(rarely(builder.CreateIsNeg(left), before));
  call_service<Service::out_of_steps>(builder, unit.add_site(*before, {.loop_depth = depth}));
}

/// `jump` goes back to the loop's header.
void yield_now_and_then(llvm::Instruction* jump, llvm::PHINode* polls) {
  Builder builder(jump);
  llvm::Value* next = builder.CreateAdd(polls, builder.getInt32(1));
  polls->setIncomingValueForBlock(jump->getParent(), next);
  builder.SetInsertPoint(rarely(builder.CreateIsNull(builder.CreateAnd(next, polls_before_yielding - 1)), jump));
  yield(builder, sync_yield);
}

void watch(Unit& unit, llvm::Function& function) {
  const std::vector<BackEdge> edges = find_back_edges(function);
  std::vector<llvm::Instruction*> jumps;
  jumps.reserve(edges.size());
  for (const BackEdge& edge : edges) {
    jumps.push_back(llvm::SplitBlockPredecessors(edge.to, {edge.from}, "")->getTerminator());
    jumps.back()->setDebugLoc(edge.start);
  }
  llvm::DenseMap<llvm::BasicBlock*, llvm::PHINode*> counters;
  for (const auto& [edge, jump] : llvm::zip(edges, jumps)) {
    if (unit.checked) count_steps(unit, jump, edge.steps, edge.depth);
    if (!edge.polls || &function != unit.item) continue;
    if (!edge.natural) {
      Builder builder(jump);
      yield(builder, sync_yield);
      continue;
    }
    llvm::PHINode*& polls = counters[edge.to];
    if (polls == nullptr) {
      Builder builder(edge.to, edge.to->begin());
      polls = builder.CreatePHI(builder.getInt32Ty(), 2);
      for (llvm::BasicBlock* entry : llvm::predecessors(edge.to)) polls->addIncoming(builder.getInt32(0), entry);
    }
    yield_now_and_then(jump, polls);
  }
}

}  // namespace

void watch_loops(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    watch(unit, *function);
    if (!function->hasFnAttribute(recursive_attribute)) continue;
    unit.image.recursive = true;
    if (!unit.checked) continue;
    constexpr std::uint64_t steps_for_a_call = 100;
    for (auto* call : compiler::collect<llvm::CallInst>(*function)) {
      if (calls_untrusted_code(*call)) count_steps(unit, call, steps_for_a_call, 0);
    }
  }
}

}  // namespace simgpu::sim
