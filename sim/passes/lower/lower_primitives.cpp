#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <array>

#include "abi/abi.hpp"
#include "abi/sync_operation.h"
#include "compiler/ir.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// A function that returns a member of the context, or the element of one that its argument picks.
struct Field {
  llvm::StringLiteral function;
  std::size_t offset;
};

constexpr std::array fields{
    Field{primitive::arguments, offsetof(Context, arguments)},
    Field{"__simgpu_group_id", offsetof(Context, group_id)},
    Field{"__simgpu_group_size", offsetof(Context, group_size)},
    Field{"__simgpu_groups", offsetof(Context, groups)},
    Field{"__simgpu_cluster_size", offsetof(Context, cluster_size)},
    Field{"__simgpu_enqueued_size", offsetof(Context, enqueued_size)},
    Field{"__simgpu_global_size", offsetof(Context, global_size)},
    Field{"__simgpu_global_offset", offsetof(Context, offset)},
    Field{"__simgpu_work_dimensions", offsetof(Context, dimensions)},
    Field{"__simgpu_shared_bytes", offsetof(Context, shared_bytes)},
};

std::size_t axis_of(const llvm::CallInst& call) {
  return call.arg_empty() ? 0 : llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

void lower_ids(const Unit& unit) {
  llvm::Module& module = unit.ir;
  for (const Field& field : fields) {
    for (llvm::CallInst* call : compiler::calls_of(module, field.function)) {
      Builder builder(call);
      const std::size_t offset =
          field.offset + axis_of(*call) * module.getDataLayout().getTypeAllocSize(call->getType());
      compiler::replace(call, load_fixed(builder, call->getType(), context_of(builder), offset));
    }
  }
  for (llvm::CallInst* call : compiler::calls_of(module, primitive::local_id)) {
    if (unit.loops_over_ids() && call->getFunction() == unit.item) continue;
    Builder builder(call);
    llvm::Value* ids = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, local_ids));
    llvm::Value* own =
        builder.CreatePtrAdd(ids, builder.CreateMul(item_of(builder), builder.getInt64(sizeof(LocalId))));
    llvm::Value* id = load_fixed(builder, builder.getInt16Ty(), own, axis_of(*call) * sizeof(LocalId::value_type));
    compiler::replace(call, builder.CreateZExt(id, call->getType()));
  }
  for (llvm::CallInst* call : compiler::calls_of(module, primitive::item_index)) {
    Builder builder(call);
    compiler::replace(call, builder.CreateTrunc(item_of(builder), call->getType()));
  }
}

void lower_fence(Unit& unit, llvm::Instruction* fence, llvm::Value* flags, MemoryOrder order, MemoryScope scope) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(flags);
  const auto spaces = static_cast<std::uint32_t>(known != nullptr ? known->getZExtValue() : 0);
  const Site site{
      .order = order, .scope = (spaces & fences_global) != 0 ? scope : scope_group, .spaces = spaces, .is_fence = true};
  unit.image.may_signal |= site.scope == scope_device;
  Builder builder(fence);
  call_service<Service::fence>(builder, unit.add_site(*fence, site), flags);
}

void lower_fences(Unit& unit) {
  for (llvm::CallInst* fence : compiler::calls_of(unit.ir, primitive::fence)) {
    const auto number = [&](unsigned operand) {
      return llvm::cast<llvm::ConstantInt>(fence->getArgOperand(operand))->getZExtValue();
    };
    lower_fence(unit, fence, fence->getArgOperand(0), static_cast<MemoryOrder>(number(1)),
                static_cast<MemoryScope>(number(2)));
    fence->eraseFromParent();
  }
  for (auto* fence : compiler::collect<llvm::FenceInst>(unit.ir)) {
    const std::uint32_t flags = fences_local | fences_global | (has_total_order(*fence) ? 0 : lets_loads_pass);
    if (fence->getSyncScopeID() != llvm::SyncScope::SingleThread)
      lower_fence(unit, fence, Builder(fence).getInt32(flags), order_of(*fence), scope_of(*fence));
    fence->eraseFromParent();
  }
}

/// On one thread, one work-item runs at a time, so every access is atomic and in order already.
void lower_ordering(const Unit& unit) {
  for (auto* instruction : compiler::collect<llvm::Instruction>(unit.ir)) {
    if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(instruction)) {
      update->setSyncScopeID(llvm::SyncScope::System);
      if (!unit.true_atomics.contains(update)) llvm::lowerAtomicRMWInst(update);
    } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(instruction)) {
      llvm::lowerAtomicCmpXchgInst(exchange);
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction)) {
      load->setAtomic(llvm::AtomicOrdering::NotAtomic);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
      store->setAtomic(llvm::AtomicOrdering::NotAtomic);
    }
  }
}

void give_attributes(llvm::Function& function, unsigned attributes) {
  function.setDoesNotThrow();
  if ((attributes & is_rare) != 0) function.addFnAttr(llvm::Attribute::Cold);
  if ((attributes & leaves_memory) != 0) function.setOnlyAccessesInaccessibleMemory();
  if ((attributes & only_reads_memory) != 0)
    function.setMemoryEffects(llvm::MemoryEffects::readOnly() | llvm::MemoryEffects::inaccessibleMemOnly());
  if ((attributes & is_pure) == 0) return;
  function.setDoesNotAccessMemory();
  function.setWillReturn();
  function.setSpeculatable();
}

void lower_service(Unit& unit, const ServiceInfo& service) {
  llvm::Function* declared = unit.ir.getFunction(service.symbol);
  if (declared == nullptr) return;
  const auto calls = compiler::calls_of(unit.ir, service.symbol);
  declared->setName("");
  for (llvm::CallInst* call : calls) {
    if ((service.attributes & serves_races) != 0 && !unit.checks.race) {
      compiler::replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
      continue;
    }
    Builder builder(call);
    const std::size_t runner = unit.speculates() ? offsetof(Context, speculator) : offsetof(Context, worker);
    llvm::SmallVector<llvm::Value*> arguments{load_fixed(builder, builder.getPtrTy(), context_of(builder), runner),
                                              builder.getInt32(0), builder.getInt32(0)};
    if ((service.attributes & is_pure) == 0) {
      const auto site = site_of_service(*call);
      arguments[1] = builder.CreateTrunc(item_of(builder), builder.getInt32Ty());
      if ((service.attributes & speculates) == 0) arguments[2] = builder.getInt32(site ? *site : unit.add_site(*call));
    }
    llvm::append_range(arguments, call->args());
    llvm::CallInst* lowered = call_named(builder, service.symbol, call->getType(), arguments);
    give_attributes(*lowered->getCalledFunction(), service.attributes);
    compiler::replace(call, lowered);
  }
  declared->eraseFromParent();
}

}  // namespace

void lower_primitives(Unit& unit) {
  lower_ids(unit);
  lower_fences(unit);
  lower_ordering(unit);
  for (const ServiceInfo& service : service_table) lower_service(unit, service);
}

}  // namespace simgpu::sim
