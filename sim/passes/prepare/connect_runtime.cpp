#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

void connect_runtime(Unit& unit) {
  for (auto* call : compiler::collect<llvm::CallInst>(unit.ir)) {
    const llvm::Function& callee = *call->getCalledFunction();
    if (!callee.isDeclaration()) continue;
    Builder builder(call);
    if (compiler::allocates(callee.getName())) {
      compiler::replace(call, call_service<Service::allocate>(builder, {}, call->getArgOperand(0)));
    } else if (compiler::frees(callee.getName())) {
      call_service<Service::free>(builder, unit.add_site(*call, {.access = AccessKind::write}),
                                  builder.CreatePtrToInt(call->getArgOperand(0), builder.getInt64Ty()));
      call->eraseFromParent();
      unit.frees = true;
    } else if (const auto service = service_of(callee)) {
      using enum Service;
      unit.image.has_clusters |= llvm::is_contained({cluster_barrier, map_shared, rank_of}, *service);
      unit.image.launches_children |=
          llvm::is_contained({configure_child, launch_child, new_handle, order_children}, *service);
    }
  }
  const auto orders = compiler::calls_of(unit.ir, info_of(Service::order_totally).symbol);
  const auto is_observer = [](const llvm::Instruction* each) { return observes_others(*each); };
  if (orders.empty() || llvm::any_of(compiler::collect<llvm::Instruction>(unit.ir), is_observer)) return;
  for (llvm::CallInst* call : orders) call->eraseFromParent();
}

}  // namespace simgpu::sim
