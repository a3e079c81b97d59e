// A warp's lanes run apart here, and on a GPU they meet again after each branch and in each turn of a loop. So those
// lanes make one request that reach one instruction in the same turn of every loop around it. A key stands for that.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "compiler/ir.hpp"
#include "passes/analyses.hpp"
#include "passes/measure/instructions.hpp"
#include "passes/passes.hpp"

namespace simgpu::sim {
namespace {

/// A GPU makes these as loops over bytes.
void expand_long_copies(llvm::Function& function) {
  constexpr std::uint64_t longest_unrolled = 1024;
  const llvm::TargetTransformInfo plain(function.getDataLayout());
  for (auto* access : compiler::collect<llvm::MemIntrinsic>(function)) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(access->getLength());
    if (length != nullptr && length->getZExtValue() <= longest_unrolled) continue;
    if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(access)) llvm::expandMemCpyAsLoop(copy, plain);
    if (auto* move = llvm::dyn_cast<llvm::MemMoveInst>(access)) llvm::expandMemMoveAsLoop(move, plain);
    if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(access)) llvm::expandMemSetAsLoop(fill);
    access->eraseFromParent();
  }
}

/// The optimiser moves indices from one row of an array to another, which the bounds check would take for overruns.
void flatten_addresses(llvm::Function& function) {
  for (auto* step : compiler::collect<llvm::GetElementPtrInst>(function)) {
    if (step->getSourceElementType()->isIntegerTy(8)) continue;
    Builder builder(step);
    compiler::replace(step, builder.CreatePtrAdd(step->getPointerOperand(),
                                                 llvm::emitGEPOffset(&builder, step->getDataLayout(), step, true)));
  }
}

class Turns {
 public:
  /// A hash of how often the loop and those around it have turned.
  llvm::Value* of(const llvm::Loop* loop, llvm::LLVMContext& context) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    Builder builder(context);
    if (loop == nullptr) return builder.getInt64(0);
    if (llvm::Value* known = hashes_.lookup(loop)) return known;
    llvm::Value* outer = of(loop->getParentLoop(), context);
    builder.SetInsertPoint(loop->getHeader(), loop->getHeader()->begin());
    llvm::PHINode* turn = builder.CreatePHI(builder.getInt64Ty(), 2);
    builder.SetInsertPoint(loop->getHeader(), loop->getHeader()->getFirstInsertionPt());
    llvm::Value* next = builder.CreateAdd(turn, builder.getInt64(1));
    for (llvm::BasicBlock* from : llvm::predecessors(loop->getHeader()))
      turn->addIncoming(loop->contains(from) ? next : outer, from);
    return hashes_[loop] = builder.CreateMul(next, builder.getInt64(golden_ratio));
  }

 private:
  llvm::DenseMap<const llvm::Loop*, llvm::Value*> hashes_;
};

void trace_in(Unit& unit, llvm::Function& function) {
  Analyses analyses;
  std::vector<GpuInstruction> instructions;
  for (llvm::BasicBlock& block : function) {
    llvm::append_range(
        instructions,
        gpu_instructions_in(unit, block, analyses.functions.getResult<llvm::ScalarEvolutionAnalysis>(function),
                            analyses.functions.getResult<llvm::AAManager>(function)));
  }
  const llvm::LoopInfo& loops = analyses.functions.getResult<llvm::LoopAnalysis>(function);
  MeasureMap& map = unit.image.measures;
  Turns turns;
  for (const auto& [at, pointer, offset, bytes, is_store] : instructions) {
    const SourceLocation line = unit.frames_of(*at).front();
    const auto index = static_cast<std::uint32_t>(map.accesses.size());
    map.accesses.push_back({map.place_of(line.file, line.line, unit.program.files), bytes, is_store});
    llvm::Value* turn = turns.of(loops.getLoopFor(at->getParent()), function.getContext());
    Builder builder(at);
    call_named(builder, primitive::trace, builder.getVoidTy(),
               {builder.getInt32(index), builder.CreateAdd(turn, builder.getInt64(index)),
                builder.CreateAdd(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), builder.getInt64(offset))});
  }
}

}  // namespace

void trace_accesses(Unit& unit) {
  if (unit.image.hooks != Hooks::traffic) return;
  for (llvm::Function* function : unit.functions()) {
    expand_long_copies(*function);
    trace_in(unit, *function);
    flatten_addresses(*function);
  }
  MeasureMap& map = unit.image.measures;
  map.kernel = unit.signature.name;
  map.counts = Traffic::place_of(map.accesses.size(), false);
}

}  // namespace simgpu::sim
