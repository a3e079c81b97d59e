#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/abi.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/subscripts.hpp"
#include "passes/passes.hpp"
#include "passes/provenance.hpp"
#include "passes/service_calls.hpp"

namespace simgpu::sim {
namespace {

using llvm::Value;

void give_up(Builder& builder, bool is_out_of_steps) {
  call_service<Service::give_up>(builder, {}, builder.getInt32(is_out_of_steps ? 1 : 0));
}

void give_up_for_services(llvm::Module& module) {
  for (const ServiceInfo& service : service_table) {
    if ((service.attributes & ends_speculation) == 0) continue;
    for (llvm::CallInst* call : compiler::calls_of(module, service.symbol)) {
      Builder builder(call);
      give_up(builder, &service == &info_of(Service::out_of_steps));
      compiler::replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
    }
  }
}

/// Spares the optimiser the paths that go on after giving up.
void cut_after_giving_up(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    const auto call = llvm::find_if(
        block, [](const llvm::Instruction& each) { return is_call_of(&each, info_of(Service::give_up).symbol); });
    if (call != block.end()) llvm::changeToUnreachable(call->getNextNode());
  }
  llvm::removeUnreachableBlocks(function);
}

class ClaimLowering {
 public:
  explicit ClaimLowering(Unit& unit) : unit_(unit), function_(*unit.item) {}

  void run() {
    const std::vector<Mark> marks = marks_in(function_);
    for (const Mark mark : marks) usage_[root_of(mark.pointer())] |= usage_of(mark);
    doubt_ = llvm::BasicBlock::Create(function_.getContext(), "doubt", &function_);
    Builder builder(doubt_);
    give_up(builder, false);
    builder.CreateUnreachable();
    // Splitting a block moves what follows, so from the end each instruction is moved once.
    for (const Mark mark : llvm::reverse(marks)) compiler::replace(mark.call(), lower(mark));
  }

 private:
  /// The members of a root's `Window`. They are read once, where the root is made.
  struct Reach {
    const Variable* variable = nullptr;
    bool is_global = false;
    Value* start = nullptr;
    Value* read_size = nullptr;
    Value* write_size = nullptr;
    Value* host = nullptr;
    Value* watch = nullptr;
    Value* local_tags = nullptr;
    Value* shadow_offset = nullptr;
  };

  Value* find_window(Builder& builder, Value* root, Reach& reach) {
    const auto bounds = bounds_of(unit_, root);
    reach.variable = variable_of(unit_, root);
    reach.is_global = bounds || (reach.variable != nullptr && reach.variable->kind == Variable::Kind::program);
    if (reach.variable == nullptr && !bounds) {
      const Usage usage = usage_.lookup(root);
      return call_service<Service::window_of>(builder, {}, builder.CreatePtrToInt(root, builder.getInt64Ty()),
                                              builder.getInt32(usage.is_written ? 1 : 0),
                                              builder.getInt32(usage.shift));
    }
    const std::size_t index = bounds ? unit_.image.variables.size() + *bounds : unit_.placed.lookup(root);
    Value* windows = load_fixed(builder, builder.getPtrTy(), context_of(builder), offsetof(Context, windows));
    return builder.CreatePtrAdd(windows, builder.getInt64(index * sizeof(Window)));
  }

  const Reach& reach_of(Value* root) {
    Reach& reach = reaches_[root];
    if (reach.host != nullptr) return reach;
    Builder builder(after_root(root, function_));
    Value* window = find_window(builder, root, reach);
    const auto number = [&](std::size_t offset) { return load_fixed(builder, builder.getInt64Ty(), window, offset); };
    const auto pointer = [&](std::size_t offset) { return load_fixed(builder, builder.getPtrTy(), window, offset); };
    const auto is = [&](Variable::Kind kind) { return reach.variable != nullptr && reach.variable->kind == kind; };
    const bool is_sized = is(Variable::Kind::local) || is(Variable::Kind::private_);
    reach.start = reach.variable != nullptr ? builder.CreatePtrToInt(root, builder.getInt64Ty())
                                            : number(offsetof(Window, start));
    reach.read_size = is_sized ? builder.getInt64(reach.variable->size) : number(offsetof(Window, read_size));
    reach.write_size = is_sized ? reach.read_size : number(offsetof(Window, write_size));
    reach.host = pointer(offsetof(Window, host));
    if (!is(Variable::Kind::private_)) {
      reach.watch = pointer(offsetof(Window, watch));
      if (reach.variable != nullptr && !reach.is_global) reach.local_tags = pointer(offsetof(Window, local_tags));
      return reach;
    }
    reach.shadow_offset = number(offsetof(Window, shadow_offset));
    if (unit_.image.suspends) {
      reach.host = builder.CreatePtrAdd(
          reach.host, builder.CreateMul(item_of(builder), builder.getInt64(unit_.image.private_bytes)));
    }
    return reach;
  }

  /// The builder stays before the same instruction.
  void give_up_if(Builder& builder, Value* condition) const {
    if (condition == builder.getFalse()) return;
    llvm::Instruction* next = &*builder.GetInsertPoint();
    llvm::BasicBlock* before = next->getParent();
    llvm::BasicBlock* after = before->splitBasicBlock(next);
    before->getTerminator()->eraseFromParent();
    Builder(before).CreateCondBr(condition, doubt_, after,
                                 llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
    builder.SetInsertPoint(next);
  }

  /// Returns the access's offset in its window, once it has passed all the checks of its address.
  Value* check_address(Builder& builder, const Mark& mark, Value* root, const Reach& reach) const {
    Value* start = mark.pointer();
    Value* added = strip_offsets(builder, start);
    const bool is_variable = start == root && reach.variable != nullptr;
    Value* address =
        is_variable ? builder.getInt64(reach.variable->skew) : builder.CreatePtrToInt(start, builder.getInt64Ty());
    Value* offset = is_variable ? added : builder.CreateAdd(added, builder.CreateSub(address, reach.start));
    Value* limit = builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat,
                                                 mark.kind() == AccessKind::read ? reach.read_size : reach.write_size,
                                                 builder.CreateSub(mark.size(), builder.getInt64(1)));
    if (llvm::computeKnownBits(added, function_.getDataLayout()).countMinTrailingZeros() <
        llvm::Log2_32(mark.alignment()))
      address = builder.CreateAdd(address, added);
    // The limit then seldom changes in a loop, and one comparison serves for both ends and the alignment.
    limit = builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(address, mark.alignment() - 1)), limit,
                                 builder.getInt64(0));
    Value* is_wrong = builder.CreateICmpUGE(offset, limit);
    if (!llvm::isa<llvm::Constant>(mark.size()))
      is_wrong = builder.CreateAnd(is_wrong, builder.CreateIsNotNull(mark.size()));
    give_up_if(builder, is_wrong);
    for (const Subscript& subscript : subscripts_of(mark.pointer())) {
      if (reach.variable != nullptr && subscript.bytes == reach.variable->size) continue;
      give_up_if(builder, builder.CreateICmpUGE(builder.CreateSExtOrTrunc(subscript.index, builder.getInt64Ty()),
                                                builder.getInt64(subscript.length)));
    }
    return offset;
  }

  /// As `Speculator::claim_local`, for one cell.
  void claim_inline(Builder& builder, Value* place, unsigned bits) const {
    llvm::Type* type = builder.getInt32Ty();
    const unsigned key = bits >> atomic_key_shift;
    const bool writes = (bits & claim_writes) != 0;
    Value* phase = load_fixed(builder, type, context_of(builder), offsetof(Context, local_phase));
    Value* tag = builder.CreateLoad(type, place);
    // Most reads and atomics find their cell as the last one has left it.
    Value* settled = builder.CreateAdd(phase, builder.getInt32(key != 0 ? local_tag::atomic(key) : local_tag::shared));
    if (key != 0 || !writes)
      builder.SetInsertPoint(rarely(builder.CreateICmpNE(tag, settled), &*builder.GetInsertPoint()));
    Value* reader = builder.CreateAdd(phase, builder.CreateShl(builder.CreateTrunc(item_of(builder), type), 1));
    Value* own = key != 0 ? settled : builder.CreateOr(reader, 1);
    Value* is_anothers =
        builder.CreateAnd(builder.CreateICmpUGE(tag, phase), builder.CreateICmpNE(builder.CreateOr(tag, 1), own));
    Value* fails = writes ? is_anothers : builder.CreateAnd(is_anothers, builder.CreateTrunc(tag, builder.getInt1Ty()));
    if ((bits & claim_needs_value) != 0) fails = builder.CreateOr(fails, builder.CreateIsNull(tag));
    give_up_if(builder, fails);
    builder.CreateStore(writes
                            ? own
                            : builder.CreateSelect(is_anothers, settled,
                                                   builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, tag, reader)),
                        place);
  }

  void claim(Builder& builder, const Mark& mark, Value* root, const Reach& reach, Value* offset) const {
    const unsigned bits = unit_.claims.lookup(mark.call());
    if (bits == 0) return;
    if (reach.local_tags != nullptr && unit_.image.tier == Tier::optimized) {
      const unsigned shift = unit_.image.cell_shift(unit_.placed.lookup(root));
      if (mark.size() == builder.getInt64(1U << shift)) {
        return claim_inline(
            builder, builder.CreateGEP(builder.getInt32Ty(), reach.local_tags, builder.CreateLShr(offset, shift)),
            bits);
      }
    }
    // Memory that a write has just been found to lie in has tags.
    if (reach.local_tags == nullptr && (mark.kind() == AccessKind::read || !llvm::isa<llvm::Constant>(mark.size())))
      builder.SetInsertPoint(rarely(builder.CreateIsNotNull(reach.watch), mark.call()));
    call_service(builder, reach.is_global ? Service::claim_global : Service::claim,
                 {reach.watch, offset, mark.size(), builder.getInt32(bits)}, {});
  }

  Value* lower(const Mark& mark) {
    Value* root = root_of(mark.pointer());
    const Reach reach = reach_of(root);
    Builder builder(mark.call());
    Value* offset = check_address(builder, mark, root, reach);
    claim(builder, mark, root, reach, offset);
    for (llvm::User* user : llvm::make_early_inc_range(mark.call()->users())) {
      if (is_call_of(user, primitive::shadow_offset))
        compiler::replace(llvm::cast<llvm::Instruction>(user), reach.shadow_offset);
    }
    return Builder(mark.call()).CreatePtrAdd(reach.host, offset);
  }

  Unit& unit_;
  llvm::Function& function_;
  llvm::BasicBlock* doubt_ = nullptr;
  llvm::DenseMap<const Value*, Usage> usage_;  // by root
  llvm::DenseMap<const Value*, Reach> reaches_;
};

}  // namespace

void lower_claims(Unit& unit) {
  if (!unit.speculates()) return;
  ClaimLowering(unit).run();
  give_up_for_services(unit.ir);
  cut_after_giving_up(*unit.item);
}

}  // namespace simgpu::sim
