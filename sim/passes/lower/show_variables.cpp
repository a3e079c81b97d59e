// By now a kernel's variables are values in registers, or lie at addresses that only the simulator can follow, and a
// debugger can read neither. So each gets a mirror in the host's memory, which is written wherever the variable
// changes. A pointer is mirrored as the host's address of what it points to.
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugProgramInstruction.h>

#include <map>

#include "abi/abi.hpp"
#include "abi/services.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::sim {
namespace {

class Mirrors {
 public:
  Mirrors(Unit& unit, llvm::Function& function)
      : unit_(unit), function_(function), is_in_frame_(&function == unit.item && unit.image.suspends) {}

  void run() {
    std::vector<llvm::DbgVariableRecord*> records;
    for (llvm::Instruction& instruction : llvm::instructions(function_)) {
      for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
        records.push_back(&record);
    }
    for (llvm::DbgVariableRecord* record : records) {
      mirror(*record);
      record->eraseFromParent();
    }
  }

 private:
  void mirror(llvm::DbgVariableRecord& record) {
    const auto piece = record.getExpression()->getFragmentInfo();
    const std::uint64_t bits = record.getVariable()->getSizeInBits().value_or(0);
    const bool is_whole = record.getExpression()->getNumElements() == 0;
    if (record.isKillLocation() || record.hasArgList() || bits == 0) return;
    if (!is_whole && (record.isDbgDeclare() || !piece || record.getExpression()->getNumElements() != 3)) return;
    Builder builder(record.getMarker()->MarkedInstr);
    builder.SetCurrentDebugLocation({});
    llvm::Value* value = record.getVariableLocationOp(0);
    if (value->getType()->isPointerTy()) value = on_host(builder, value);
    const std::uint64_t offset = piece ? piece->OffsetInBits / 8 : 0;
    const std::uint64_t room = record.isDbgDeclare() ? sizeof(void*) : bits / 8;
    if (offset + function_.getDataLayout().getTypeStoreSize(value->getType()) > room) return;
    llvm::Value*& place = places_[{record.getVariable(), record.getDebugLoc().getInlinedAt(), record.isDbgDeclare()}];
    if (place == nullptr) place = declare(record, room);
    builder.CreateAlignedStore(value, builder.CreatePtrAdd(place, builder.getInt64(offset)), llvm::Align(1));
  }

  llvm::Value* on_host(Builder& builder, llvm::Value* pointer) const {
    llvm::Type* number = builder.getInt64Ty();
    llvm::Value* address = builder.CreatePtrToInt(pointer, number);
    if (!unit_.checked) return address;
    llvm::Value* table = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, regions));
    llvm::Value* worker = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, worker));
    llvm::Value* slot = call_named(builder, info_of(Service::slot).symbol, number,
                                   {worker, builder.getInt32(0), builder.getInt32(0), address});
    llvm::Value* region = builder.CreatePtrAdd(table, builder.CreateMul(slot, builder.getInt64(sizeof(Region))));
    const auto member = [&](std::size_t offset) {
      return builder.CreateLoad(number, builder.CreatePtrAdd(region, builder.getInt64(offset)));
    };
    // An empty slot has only zeros, which leave the address as it is.
    llvm::Value* own = builder.CreateMul(item_of(builder), member(offsetof(Region, item_stride)));
    return builder.CreateAdd(builder.CreateAdd(member(offsetof(Region, host)), own),
                             builder.CreateSub(address, member(offsetof(Region, base))));
  }

  /// Work-items that take turns share the host's stack, so theirs are in their frames.
  llvm::Value* declare(llvm::DbgVariableRecord& record, std::uint64_t bytes) {
    Builder builder(&function_.front().front());
    builder.SetCurrentDebugLocation({});
    llvm::AllocaInst* storage =
        builder.CreateAlloca(llvm::ArrayType::get(builder.getInt64Ty(), is_in_frame_ ? 1 : parts_of(bytes, 8UL)));
    llvm::Value* place = storage;
    llvm::SmallVector<std::uint64_t, 2> steps;
    if (is_in_frame_) {
      place = builder.CreatePtrAdd(function_.getArg(0), builder.getInt64(unit_.image.frame_bytes));
      unit_.image.frame_bytes += round_up(bytes, 8UL);
      builder.CreateStore(place, storage)->setMetadata(every_turn_note, llvm::MDNode::get(builder.getContext(), {}));
      steps.push_back(llvm::dwarf::DW_OP_deref);
    }
    if (record.isDbgDeclare()) steps.push_back(llvm::dwarf::DW_OP_deref);
    llvm::DIBuilder debug(unit_.ir);
    compiler::declare_variable(debug, storage, record.getVariable(),
                               llvm::DIExpression::get(builder.getContext(), steps), record.getDebugLoc().get(),
                               storage->getNextNode());
    return place;
  }

  Unit& unit_;
  llvm::Function& function_;
  bool is_in_frame_;
  std::map<std::tuple<const llvm::DILocalVariable*, const llvm::DILocation*, bool>, llvm::Value*> places_;
};

/// Makes a global variable with the members `x`, `y` and `z`, which every function's scope sees.
llvm::GlobalVariable* index_variable(llvm::Module& module, const char* name) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), 3);
  // The JIT tells a debugger the addresses only of sections that have contents.
  auto* variable = new llvm::GlobalVariable(
      module, type, false, llvm::GlobalValue::InternalLinkage,
      llvm::ConstantDataArray::get(module.getContext(), llvm::ArrayRef<std::uint64_t>{1, 1, 1}), name);
  llvm::DICompileUnit* source = *module.debug_compile_units_begin();
  llvm::DIBuilder debug(module, false, source);
  llvm::DIType* number = debug.createBasicType("unsigned long", 64, llvm::dwarf::DW_ATE_unsigned);
  llvm::SmallVector<llvm::Metadata*, 3> members;
  for (const char* axis : {"x", "y", "z"})
    members.push_back(debug.createMemberType(nullptr, axis, nullptr, 0, 64, 0, 64 * members.size(), {}, number));
  llvm::DIType* record =
      debug.createStructType(nullptr, "", nullptr, 0, 192, 0, {}, nullptr, debug.getOrCreateArray(members));
  variable->addDebugInfo(debug.createGlobalVariableExpression(source, name, "", source->getFile(), 0, record, true));
  debug.finalize();
  return variable;
}

void show_indices(Unit& unit) {
  Builder builder(&unit.item->front().front());
  builder.SetCurrentDebugLocation({});
  llvm::Type* number = builder.getInt64Ty();
  const bool is_cuda = unit.program.language == Language::cuda;
  const std::array variables{index_variable(unit.ir, is_cuda ? "threadIdx" : "local_id"),
                             index_variable(unit.ir, is_cuda ? "blockIdx" : "group_id"),
                             index_variable(unit.ir, is_cuda ? "blockDim" : "local_size"),
                             index_variable(unit.ir, is_cuda ? "gridDim" : "num_groups"),
                             index_variable(unit.ir, "global_id")};
  llvm::Instruction* first = &*builder.GetInsertPoint();
  llvm::Value* rest = item_of(builder);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto member = [&](std::size_t offset) {
      return builder.CreateZExt(load_fixed(builder, builder.getInt32Ty(), context_of(builder), offset + 4 * axis),
                                number);
    };
    llvm::Value* size = member(offsetof(Context, group_size));
    llvm::Value* group = member(offsetof(Context, group_id));
    llvm::Value* local = builder.CreateURem(rest, size);
    rest = builder.CreateUDiv(rest, size);
    llvm::Value* offset = load_fixed(builder, number, context_of(builder), offsetof(Context, offset) + 8 * axis);
    llvm::Value* before = builder.CreateMul(group, member(offsetof(Context, enqueued_size)));
    const std::array values{local, group, size, member(offsetof(Context, groups)),
                            builder.CreateAdd(builder.CreateAdd(before, local), offset)};
    for (std::size_t i = 0; i < values.size(); ++i)
      builder.CreateStore(values.at(i), builder.CreatePtrAdd(variables.at(i), builder.getInt64(8 * axis)));
  }
  for (llvm::Instruction& added : llvm::make_range(unit.item->front().begin(), first->getIterator()))
    added.setMetadata(every_turn_note, llvm::MDNode::get(builder.getContext(), {}));
}

}  // namespace

void show_variables(Unit& unit) {
  if (!unit.debug || unit.ir.debug_compile_units().empty()) return;
  for (llvm::Function* function : unit.functions()) Mirrors(unit, *function).run();
  show_indices(unit);
}

}  // namespace simgpu::sim
