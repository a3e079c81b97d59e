#include "compiler/from_ptx/module/pointers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir.hpp"

namespace simgpu::ptx {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr llvm::StringLiteral pointer_mark = "simgpu.pointer", to_shared = "__ptx_cvta_to_shared_u64",
                              from_shared = "__ptx_cvta_shared_u64";

/// The argument, if it is a call of that function.
Value* argument_of(const Value* value, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName() == name ? call->getArgOperand(0) : nullptr;
}

class Twins {
 public:
  Twins(llvm::Function& function, bool is_shared) : is_shared_(is_shared) {
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
      for (Instruction& instruction : *block) order_.push_back(&instruction);
    }
  }

  void run() {
    constexpr int most_rounds = 16;
    bool has_changed = true;
    for (int round = 0; has_changed && round < most_rounds; ++round) {
      has_changed = false;
      for (Instruction* each : order_) {
        if (!each->getType()->isIntegerTy()) continue;
        const Sort sort = sort_from_operands(*each);
        has_changed |= std::exchange(sorts_[each], sort) != sort;
      }
    }
    if (has_changed && is_shared_) return;
    for (Instruction* each : order_) {
      if (sorts_.lookup(each) > Sort::offset) twins_[each] = make_twin(*each);
    }
    for (Instruction* each : order_) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(each); phi != nullptr && twins_.contains(phi)) fill(*phi);
    }
    for (Instruction* each : order_) {
      Value* pointer = is_shared_ ? argument_of(each, from_shared) : each;
      const auto* cast = llvm::dyn_cast_or_null<llvm::IntToPtrInst>(pointer);
      if (cast == nullptr || !twins_.contains(cast->getOperand(0))) continue;
      each->replaceAllUsesWith(twins_.lookup(cast->getOperand(0)));
    }
  }

 private:
  enum class Sort : std::uint8_t { open, offset, maybe, address };

  [[nodiscard]] Sort sort_of(const Value* value) const {
    if (llvm::isa<Instruction>(value)) return sorts_.lookup(value);
    return llvm::isa<llvm::Argument>(value) && !is_shared_ && value->getType()->isIntegerTy(64) ? Sort::maybe
                                                                                                : Sort::offset;
  }

  /// The operand that an address is computed from, if there is just one.
  [[nodiscard]] std::optional<unsigned> base_of(const Instruction& sum) const {
    const Sort a = sort_of(sum.getOperand(0));
    const Sort b = sort_of(sum.getOperand(1));
    if (sum.getOpcode() == Instruction::Sub) return b <= Sort::offset ? std::optional(0U) : std::nullopt;
    return a == b ? std::nullopt : std::optional(a > b ? 0U : 1U);
  }

  static bool is_sum(const Instruction& instruction) {
    return instruction.getOpcode() == Instruction::Add || instruction.getOpcode() == Instruction::Sub ||
           instruction.isBitwiseLogicOp();
  }

  /// Zero is what a register has before it is written.
  [[nodiscard]] Sort sort_of_choice(llvm::User::const_op_range choices) const {
    Sort all = Sort::open;
    for (const Value* choice : choices) {
      const auto* constant = llvm::dyn_cast<llvm::Constant>(choice);
      const Sort own = sort_of(choice);
      if (own == Sort::open || (constant != nullptr && constant->isNullValue())) continue;
      if (all != Sort::open && all != own) return is_shared_ ? Sort::offset : Sort::maybe;
      all = own;
    }
    return all == Sort::open ? Sort::offset : all;
  }

  [[nodiscard]] Sort sort_from_operands(const Instruction& value) const {
    if (value.getType()->getIntegerBitWidth() < (is_shared_ ? 32 : 64)) return Sort::offset;
    if (llvm::isa<llvm::PHINode>(value)) return sort_of_choice(value.operands());
    if (llvm::isa<llvm::SelectInst>(value)) return sort_of_choice(llvm::drop_begin(value.operands()));
    if (is_sum(value)) {
      if (const auto base = base_of(value)) return sort_of(value.getOperand(*base));
      const Sort second = sort_of(value.getOperand(1));
      return is_shared_ || second != Sort::maybe ? Sort::offset : Sort::maybe;
    }
    if (is_shared_) {
      if (llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>(value)) return sort_of(value.getOperand(0));
      return argument_of(&value, to_shared) != nullptr ? Sort::address : Sort::offset;
    }
    if (!value.getType()->isIntegerTy(64)) return Sort::offset;
    if (argument_of(&value, pointer_mark) != nullptr) return Sort::address;
    if (llvm::isa<llvm::PtrToIntInst>(value))
      return llvm::isa<llvm::Argument>(value.getOperand(0)) ? Sort::maybe : Sort::address;
    return llvm::isa<llvm::LoadInst, llvm::ExtractElementInst>(value) ? Sort::maybe : Sort::offset;
  }

  Value* twin_of(Value* value, llvm::IRBuilder<>& builder) const {
    if (Value* twin = twins_.lookup(value)) return twin;
    if (llvm::isa<llvm::PtrToIntInst>(value)) return llvm::cast<Instruction>(value)->getOperand(0);
    return builder.CreateIntToPtr(value, builder.getPtrTy());
  }

  Value* make_twin(Instruction& value) const {
    llvm::IRBuilder<> builder(&value);
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&value))
      return builder.CreatePHI(builder.getPtrTy(), phi->getNumIncomingValues());
    builder.SetInsertPoint(value.getNextNode());
    builder.SetCurrentDebugLocation(value.getDebugLoc());
    if (Value* pointer = argument_of(&value, to_shared)) return pointer;
    if (Value* marked = argument_of(&value, pointer_mark)) return twin_of(marked, builder);
    if (llvm::isa<llvm::SelectInst>(value)) {
      Value* first = twin_of(value.getOperand(1), builder);
      return builder.CreateSelect(value.getOperand(0), first, twin_of(value.getOperand(2), builder));
    }
    if (is_shared_ && value.isCast()) return twin_of(value.getOperand(0), builder);
    const auto base = is_sum(value) ? base_of(value) : std::nullopt;
    if (!base) return twin_of(&value, builder);
    Value* start = value.getOperand(*base);
    Value* offset = value.getOperand(1 - *base);
    if (value.getOpcode() == Instruction::Sub) offset = builder.CreateNeg(offset);
    if (value.isBitwiseLogicOp()) offset = builder.CreateSub(&value, start);
    Value* pointer = twin_of(start, builder);
    return builder.CreatePtrAdd(pointer, builder.CreateSExtOrTrunc(offset, builder.getInt64Ty()));
  }

  void fill(llvm::PHINode& phi) const {
    auto* twin = llvm::cast<llvm::PHINode>(twins_.lookup(&phi));
    for (llvm::BasicBlock* block : phi.blocks()) {
      llvm::IRBuilder<> builder(block->getTerminator());
      const int known = twin->getBasicBlockIndex(block);
      twin->addIncoming(
          known >= 0 ? twin->getIncomingValue(known) : twin_of(phi.getIncomingValueForBlock(block), builder), block);
    }
  }

  bool is_shared_;
  std::vector<Instruction*> order_;
  llvm::DenseMap<const Value*, Sort> sorts_;
  llvm::DenseMap<const Value*, llvm::WeakTrackingVH> twins_;
};

/// Loads and divisions stay, since each may be a finding. Many of the others are in cycles.
void remove_idle_values(llvm::Function& function) {
  const auto all = compiler::collect<Instruction>(function);
  llvm::SetVector<Instruction*> needed;
  for (Instruction* each : all) {
    const bool converts = argument_of(each, to_shared) != nullptr || argument_of(each, from_shared) != nullptr;
    if (!converts && (each->mayReadOrWriteMemory() || each->isTerminator() || each->isIntDivRem() ||
                      llvm::isa<llvm::AllocaInst>(each)))
      needed.insert(each);
  }
  for (std::size_t i = 0; i < needed.size(); ++i) {
    for (Value* operand : needed[i]->operands()) {
      if (auto* source = llvm::dyn_cast<Instruction>(operand)) needed.insert(source);
    }
  }
  for (Instruction* each : all) {
    if (!needed.contains(each)) compiler::replace(each, llvm::PoisonValue::get(each->getType()));
  }
}

}  // namespace

Value* mark_as_pointer(llvm::IRBuilder<>& builder, Value* address) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(pointer_mark, address->getType(), address->getType()),
                            {address});
}

void recover_pointers(llvm::Function& function) {
  Twins(function, true).run();
  remove_idle_values(function);
  Twins(function, false).run();
  for (auto* call : compiler::collect<llvm::CallInst>(function)) {
    if (Value* marked = argument_of(call, pointer_mark)) compiler::replace(call, marked);
  }
  remove_idle_values(function);
}

}  // namespace simgpu::ptx
