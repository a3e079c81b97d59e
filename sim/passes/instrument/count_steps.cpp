#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "abi/abi.hpp"
#include "compiler/ir.hpp"
#include "passes/analyses.hpp"
#include "passes/instrument/back_edges.hpp"
#include "passes/instrument/loop_state.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"

namespace simgpu::sim {
namespace {

/// A loop that provably ends is given this many times as long.
constexpr std::uint64_t patience_for_bounded_loops = 32;
constexpr std::uint64_t steps_for_a_call = 100;
/// A function that is not inlined may be called from within any of the kernel's own loops.
constexpr std::uint32_t depth_of_a_call = 1000;

/// Roughly the host's time, whatever a loop does.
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

bool has_trip_count(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  return !llvm::isa<llvm::SCEVCouldNotCompute>(evolution.getSymbolicMaxBackedgeTakenCount(&loop));
}

bool is_bounded(const llvm::Loop* loop, llvm::ScalarEvolution& evolution) {
  return loop == nullptr || (has_trip_count(*loop, evolution) && is_bounded(loop->getParentLoop(), evolution));
}

/// The hash with the value's bits mixed in.
llvm::Value* mixed(Builder& builder, llvm::Value* hash, llvm::Value* value) {
  llvm::Type* type = value->getType();
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    for (unsigned i = 0; i < vector->getNumElements(); ++i)
      hash = mixed(builder, hash, builder.CreateExtractElement(value, i));
    return hash;
  }
  if (type->isAggregateType()) {
    const unsigned count = type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
    for (unsigned i = 0; i < count; ++i) hash = mixed(builder, hash, builder.CreateExtractValue(value, i));
    return hash;
  }
  const unsigned bits = type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits().getFixedValue();
  value = builder.CreateBitOrPointerCast(builder.CreateFreeze(value), builder.getIntNTy(bits));
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  for (unsigned shift = 0; shift < bits; shift += 64) {
    llvm::Value* word = builder.CreateZExtOrTrunc(builder.CreateLShr(value, shift), builder.getInt64Ty());
    llvm::Value* turned = builder.CreateOr(builder.CreateShl(hash, 23), builder.CreateLShr(hash, 64 - 23));
    hash = builder.CreateMul(builder.CreateXor(turned, word), builder.getInt64(odd));
  }
  return hash;
}

class StepCounter {
 public:
  StepCounter(Unit& unit, llvm::Function& function) : unit_(unit), function_(function) {}

  void run() {
    const auto& dominators = analyses_.functions.getResult<llvm::DominatorTreeAnalysis>(function_);
    const std::vector<BackEdge> edges =
        back_edges_of(function_, analyses_.functions.getResult<llvm::LoopAnalysis>(function_));
    std::vector<std::uint64_t> steps;
    steps.reserve(edges.size());
    for (const BackEdge& edge : edges) steps.push_back(study(edge, dominators));
    for (auto& [loop, watched] : loops_) keep_state(*loop, watched);
    for (const auto& [edge, count] : llvm::zip(edges, steps)) {
      llvm::Instruction* jump = edge.split();
      WatchedLoop unwatched;
      WatchedLoop& watched = edge.loop != nullptr ? loops_[edge.loop] : unwatched;
      if (watched.site == 0)
        watched.site = unit_.add_site(*jump, {.loop_depth = depth_of(edge.loop), .flags = watched.state.traits});
      count_before(jump, count, watched);
    }
    for (auto* call : compiler::collect<llvm::CallInst>(function_)) {
      if (function_.hasFnAttribute(recursive_attribute) && calls_untrusted_code(*call))
        count_before(call, steps_for_a_call, {.site = unit_.add_site(*call)});
    }
    llvm::DominatorTree changed(function_);
    llvm::PromoteMemToReg(variables_, changed);
  }

 private:
  struct WatchedLoop {
    LoopState state{};
    SiteId site = 0;
    llvm::AllocaInst* observed = nullptr;  ///< The hash of what this iteration has observed.
    llvm::AllocaInst* iterations = nullptr;
  };

  [[nodiscard]] std::uint32_t depth_of(const llvm::Loop* loop) const {
    return loop == nullptr ? 0 : loop->getLoopDepth() + (&function_ != unit_.item ? depth_of_a_call : 0);
  }

  /// Returns the edge's steps.
  std::uint64_t study(const BackEdge& edge, const llvm::DominatorTree& dominators) {
    if (edge.loop == nullptr) return steps_in(*edge.from) + steps_in(*edge.to);
    auto& evolution = analyses_.functions.getResult<llvm::ScalarEvolutionAnalysis>(function_);
    if (loops_.insert({edge.loop, {}}).second && !unit_.speculates() && !has_trip_count(*edge.loop, evolution)) {
      if (!controllers_) controllers_ = find_controllers(function_);
      loops_[edge.loop].state = state_of(*edge.loop, *controllers_);
    }
    std::uint64_t steps = 0;
    for (const llvm::BasicBlock* block : edge.loop->blocks()) {
      if (dominators.dominates(block, edge.from)) steps += steps_in(*block);
    }
    return unit_.image.tier != Tier::quick && is_bounded(edge.loop, evolution) ? steps / patience_for_bounded_loops + 1
                                                                               : steps;
  }

  llvm::AllocaInst* make_variable() {
    Builder builder(&function_.front().front());
    return variables_.emplace_back(builder.CreateAlloca(builder.getInt64Ty()));
  }

  void keep_state(const llvm::Loop& loop, WatchedLoop& watched) {
    Builder builder(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
    if (!watched.state.observed.empty()) builder.CreateStore(builder.getInt64(0), watched.observed = make_variable());
    for (llvm::Instruction* value : watched.state.observed) {
      builder.SetInsertPoint(value->getNextNode());
      builder.CreateStore(mixed(builder, builder.CreateLoad(builder.getInt64Ty(), watched.observed), value),
                          watched.observed);
    }
    // The kernel's own loops are entered again only through an outer one.
    if (watched.state.traits == 0 || &function_ == unit_.item) return;
    watched.iterations = make_variable();
    builder.SetInsertPoint(watched.iterations->getNextNode());
    builder.CreateStore(builder.getInt64(0), watched.iterations);
  }

  void count_before(llvm::Instruction* before, std::uint64_t steps, const WatchedLoop& watched) {
    unit_.counts_steps = true;
    Builder builder(before);
    llvm::Type* word = builder.getInt64Ty();
    llvm::Value* is_first = builder.getInt32(0);
    if (watched.iterations != nullptr) {
      llvm::Value* done = builder.CreateLoad(word, watched.iterations);
      builder.CreateStore(builder.CreateAdd(done, builder.getInt64(1)), watched.iterations);
      is_first = builder.CreateZExt(builder.CreateIsNull(done), builder.getInt32Ty());
    }
    llvm::Value* counter = builder.CreatePtrAdd(context_of(builder), builder.getInt64(offsetof(Context, steps)));
    llvm::Value* left = builder.CreateSub(builder.CreateLoad(word, counter), builder.getInt64(steps));
    builder.CreateStore(left, counter);
    builder.SetInsertPoint(rarely(builder.CreateIsNeg(left), before));
    llvm::Value* hash = builder.getInt64(0);
    if (watched.observed != nullptr) hash = builder.CreateLoad(word, watched.observed);
    for (llvm::PHINode* value : watched.state.carried) hash = mixed(builder, hash, value);
    // The service leaves the context alone, so that the loop can keep these two in registers.
    llvm::Value* flag = builder.CreatePtrAdd(context_of(builder), builder.getInt64(offsetof(Context, has_progressed)));
    llvm::Value* has_progressed =
        builder.CreateZExt(builder.CreateLoad(builder.getInt8Ty(), flag), builder.getInt32Ty());
    builder.CreateStore(call_service<Service::out_of_steps>(builder, watched.site, has_progressed, hash, is_first),
                        counter);
    builder.CreateStore(builder.getInt8(0), flag);
  }

  Unit& unit_;
  llvm::Function& function_;
  Analyses analyses_;
  std::optional<Controllers> controllers_;
  llvm::MapVector<const llvm::Loop*, WatchedLoop> loops_;
  std::vector<llvm::AllocaInst*> variables_;
};

}  // namespace

void count_steps(Unit& unit) {
  if (!unit.checked) return;
  for (llvm::Function* function : unit.functions()) StepCounter(unit, *function).run();
}

}  // namespace simgpu::sim
