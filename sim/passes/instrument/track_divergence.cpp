// Lanes that have taken different branches need not meet again until something makes them. Each keeps a hash of the
// blocks that it has branched to since its last barrier or warp operation, and `__activemask` gives those that agree.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

void track_divergence(Unit& unit) {
  if (!unit.checked) return;
  std::vector<llvm::CallInst*> waits = compiler::collect<llvm::CallInst>(*unit.item);
  std::erase_if(waits, [](const llvm::CallInst* call) { return !is_wait(call) || operation_of(*call) < sync_barrier; });
  if (llvm::none_of(waits, [](const llvm::CallInst* wait) { return operation_of(*wait) == sync_active_mask; })) return;

  Builder builder(&unit.item->front().front());
  llvm::AllocaInst* path = builder.CreateAlloca(builder.getInt64Ty());
  builder.CreateStore(builder.getInt64(0), path);
  llvm::SetVector<llvm::BasicBlock*> targets;
  for (llvm::BasicBlock& block : *unit.item) {
    if (is_users_choice(*block.getTerminator())) targets.insert(llvm::succ_begin(&block), llvm::succ_end(&block));
  }
  for (const auto [number, block] : llvm::enumerate(targets)) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    builder.SetInsertPoint(block->getFirstInsertionPt());
    llvm::Value* before = builder.CreateLoad(builder.getInt64Ty(), path);
    builder.CreateStore(
        builder.CreateMul(builder.CreateAdd(before, builder.getInt64(number + 1)), builder.getInt64(odd)), path);
  }
  for (llvm::CallInst* wait : waits) {
    builder.SetInsertPoint(wait);
    if (operation_of(*wait) == sync_active_mask) {
      wait->setArgOperand(2, builder.CreateLoad(builder.getInt64Ty(), path));
    } else {
      builder.CreateStore(builder.getInt64(0), path);
    }
  }
  llvm::DominatorTree dominators(*unit.item);
  llvm::PromoteMemToReg({path}, dominators);
}

}  // namespace simgpu::sim
