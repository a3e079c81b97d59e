#include "abi/abi.hpp"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

void lower_hooks(Unit& unit) {
  for (llvm::CallInst* call : compiler::calls_of(unit.ir, primitive::count)) {
    Builder builder(call);
    llvm::Type* number = builder.getInt64Ty();
    llvm::Value* counts = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, counts));
    llvm::Value* own = builder.CreateGEP(number, counts, call->getArgOperand(0));
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(number, own), builder.getInt64(1)), own);
    call->eraseFromParent();
    unit.has_atomics = true;  // work-items that share a count must not run as one vector
  }
  for (llvm::CallInst* call : compiler::calls_of(unit.ir, primitive::trace)) {
    Builder builder(call);
    call_service(builder, unit.speculates() ? Service::trace_quickly : Service::trace,
                 llvm::SmallVector<llvm::Value*>(call->args()), SiteId{0});
    call->eraseFromParent();
  }
}

}  // namespace simgpu::sim
