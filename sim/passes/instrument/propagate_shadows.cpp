#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/abi.hpp"
#include "abi/sync_operation.h"
#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/shadows.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/provenance.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;
using llvm::Value;

bool exchanges_values(const Value* value) {
  return is_wait(value) && operation_of(*llvm::cast<llvm::CallInst>(value)) > sync_barrier;
}

/// Whether the result of a call has no bit that comes from its arguments' shadows.
bool drops_shadows(const llvm::Function& callee) {
  return callee.isDeclaration() && !callee.isIntrinsic() && !is_service_with(callee, passes_undefined);
}

class Propagator {
 public:
  Propagator(Unit& unit, llvm::Function& function) : unit_(unit), function_(function) {}

  void run() {
    std::vector<Instruction*> order;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function_))
      llvm::append_range(order, llvm::make_pointer_range(*block));
    find_suspects(order);
    take_arguments();
    for (Instruction* instruction : order) visit(*instruction);
    for (Instruction* instruction : order) {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
      if (phi == nullptr || !suspects_.contains(phi)) continue;
      for (const llvm::Use& use : phi->incoming_values()) {
        llvm::cast<llvm::PHINode>(shadows_[phi])->addIncoming(shadow_of(use), phi->getIncomingBlock(use));
      }
    }
    for (const Call& call : calls_) {
      if (!unit_.speculates()) unit_.image.sites[call.site].sources = sources_of(call.used);
    }
    for (const Call& call : calls_) {
      Builder builder(rarely(call.condition, call.before));
      call_service(builder, call.service, call.arguments(builder), call.site);
    }
    for (Instruction* instruction : order) {
      if (is_declaration(instruction))
        compiler::replace(instruction, llvm::Constant::getNullValue(instruction->getType()));
    }
  }

 private:
  /// A call of the runtime that happens when a shadow has a bit set. Blocks are split only once all shadows are made.
  struct Call {
    Value* condition;
    Instruction* before;
    Service service;
    SiteId site;
    Value* used;
    std::function<llvm::SmallVector<Value*>(Builder&)> arguments = [](Builder&) { return llvm::SmallVector<Value*>(); };
  };

  /// Speculative code keeps shadows only of private memory. It claims the rest, and puts only values there.
  [[nodiscard]] bool has_shadow(const std::optional<Mark>& mark) const {
    return mark && (!unit_.speculates() || is_private(unit_, *mark));
  }

  [[nodiscard]] bool is_source(const Instruction& instruction) const {
    if (llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst>(instruction))
      return has_shadow(mark_of(instruction.getOperand(0)));
    return is_declaration(&instruction) || exchanges_values(&instruction) || calls_untrusted_code(instruction);
  }

  /// Most values, such as indices, can never be uninitialised, and get no shadow.
  void find_suspects(const std::vector<Instruction*>& order) {
    if (&function_ != unit_.item) {
      for (llvm::Argument& parameter : llvm::drop_end(function_.args(), 2)) suspects_.insert(&parameter);
    }
    for (Instruction* instruction : order) {
      if (is_source(*instruction)) suspects_.insert(instruction);
    }
    for (std::size_t i = 0; i < suspects_.size(); ++i) {
      for (llvm::User* user : suspects_[i]->users()) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        if (call != nullptr && drops_shadows(*call->getCalledFunction())) continue;
        if (!llvm::isa<llvm::LoadInst, llvm::AtomicCmpXchgInst>(user) && !user->getType()->isVoidTy())
          suspects_.insert(user);
      }
    }
  }

  Value* shadow_of(Value* value) const {
    Value* known = shadows_.lookup(value);
    return known != nullptr ? known : llvm::Constant::getNullValue(shadow_type(value->getType()));
  }

  /// The nearest ones that `used` is computed from.
  std::vector<SiteId> sources_of(Value* used) const {
    constexpr std::size_t most_values = 400;
    std::vector<SiteId> found;
    llvm::SetVector<Value*> seen;
    if (used != nullptr) seen.insert(used);
    for (std::size_t i = 0; i < std::min(seen.size(), most_values); ++i) {
      if (const SiteId site = sources_.lookup(seen[i])) found.push_back(site);
      auto* instruction = llvm::dyn_cast<Instruction>(seen[i]);
      if (instruction == nullptr || llvm::isa<llvm::LoadInst>(instruction)) continue;
      for (Value* operand : instruction->operands()) {
        if (suspects_.contains(operand)) seen.insert(operand);
      }
    }
    return found;
  }

  void check(Builder& builder, Value* shadow, Value* used, Use use, Instruction& at) {
    Value* condition = any_bit(builder, shadow);
    if (condition != builder.getFalse())
      calls_.push_back({condition, &at, Service::use_undefined, unit_.add_site(at, {.use = use}), used});
  }

  void check(Builder& builder, Value* used, Use use, Instruction& at) {
    check(builder, shadow_of(used), used, use, at);
  }

  static Value* shadow_address(Builder& builder, Value* pointer, const Mark& mark) {
    return builder.CreatePtrAdd(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()),
                                call_named(builder, primitive::shadow_offset, builder.getInt64Ty(), {mark.call()}));
  }

  /// Tells the runtime that uninitialised bits have passed through memory.
  SiteId note(Builder& builder, Service service, Instruction& access, Value* pointer, Value* shadow, Value* used,
              const Mark& mark) {
    if (unit_.speculates()) return 0;
    const SiteId site = unit_.add_site(access, {.traits = mark.traits(), .use = Use::store});
    Value* condition = any_bit(builder, shadow);
    if (condition == builder.getFalse()) return site;
    const std::uint64_t bytes = function_.getDataLayout().getTypeStoreSize(shadow->getType());
    calls_.push_back(
        {condition, &access, service, site, used, [=](Builder& cold) -> llvm::SmallVector<Value*> {
           const auto number = [&](Value* address) { return cold.CreatePtrToInt(address, cold.getInt64Ty()); };
           return {cold.CreateAdd(number(mark.pointer()), cold.CreateSub(number(pointer), number(mark.call()))),
                   cold.getInt64(bytes)};
         }});
    return site;
  }

  Value* load_shadow(Builder& builder, Instruction& access, llvm::Type* type, const Mark& mark) {
    Value* pointer = access.getOperand(0);
    Value* shadow =
        builder.CreateAlignedLoad(shadow_type(type), shadow_address(builder, pointer, mark), llvm::Align(1));
    sources_[&access] = note(builder, Service::read_undefined, access, pointer, shadow, nullptr, mark);
    return shadow;
  }

  void visit_store(Builder& builder, llvm::StoreInst& store, const Mark& mark) {
    using namespace llvm::PatternMatch;
    Value* value = store.getValueOperand();
    builder.CreateAlignedStore(shadow_of(value), shadow_address(builder, store.getPointerOperand(), mark),
                               llvm::Align(1));
    Value* added = value;
    if (mark.has(merges) && !match(value, m_Or(m_Value(), m_Value(added)))) return;
    note(builder,
         store.hasMetadata(compiler::moves_note) || moves_word(value, mark) ? Service::move_undefined
                                                                            : Service::store_undefined,
         store, store.getPointerOperand(), shadow_of(added), added, mark);
  }

  /// Whether an integer goes from one place to another unchanged, and neither is named as a member.
  static bool moves_word(Value* value, const Mark& target) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
    const auto source = load != nullptr ? mark_of(load->getPointerOperand()) : std::nullopt;
    return source && value->getType()->isIntOrIntVectorTy() && !source->has(is_member) && !target.has(is_member);
  }

  /// The bits of each byte that the atomic is to change. A compare-and-swap of a word with no value at all needs all.
  static Value* wanted_bytes(Builder& builder, Instruction& atomic, Value* old) {
    Value* changed = atomic.getOperand(1);
    const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic);
    if (update == nullptr) {
      changed =
          builder.CreateSelect(builder.CreateIsNull(builder.CreateNot(old)), old,
                               builder.CreateXor(builder.CreateBitOrPointerCast(changed, old->getType()),
                                                 builder.CreateBitOrPointerCast(atomic.getOperand(2), old->getType())));
    } else if (update->getOperation() == llvm::AtomicRMWInst::And) {
      changed = builder.CreateNot(changed);
    }
    auto* bytes = llvm::FixedVectorType::get(builder.getInt8Ty(), old->getType()->getIntegerBitWidth() / 8);
    return builder.CreateBitCast(
        builder.CreateSExt(builder.CreateIsNotNull(builder.CreateBitCast(changed, bytes)), bytes), old->getType());
  }

  void visit_atomic(Builder& builder, Instruction& atomic, const Mark& mark) {
    for (Value* operand : llvm::drop_begin(atomic.operands())) check(builder, operand, Use::atomic_operand, atomic);
    Value* old = load_shadow(builder, atomic, atomic.getOperand(1)->getType(), mark);
    const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic);
    Value* left = llvm::Constant::getNullValue(old->getType());
    if (update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Xchg) {
      shadows_[&atomic] = old;
    } else if (mark.has(merges)) {
      Value* wanted = builder.CreateAnd(old, wanted_bytes(builder, atomic, old));
      check(builder, wanted, &atomic, Use::atomic_target, atomic);
      left = builder.CreateSelect(any_bit(builder, wanted), left, old);
      if (update != nullptr) shadows_[&atomic] = left;
    } else {
      check(builder, old, &atomic, Use::atomic_target, atomic);
    }
    builder.CreateAlignedStore(left, shadow_address(builder, atomic.getOperand(0), mark), llvm::Align(1));
  }

  /// Null unless it copies from memory that has a shadow.
  Value* source_shadow(Builder& builder, Instruction& access) const {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&access);
    const auto source = copy != nullptr ? mark_of(copy->getRawSource()) : std::nullopt;
    return source && has_shadow(source) ? shadow_address(builder, copy->getRawSource(), *source) : nullptr;
  }

  void visit_claimed(Builder& builder, Instruction& access, const Mark& mark) {
    if (Value* shadow = source_shadow(builder, access)) {
      call_service<Service::require_defined>(builder, {}, shadow, mark.size());
    } else if (!llvm::isa<llvm::LoadInst, llvm::MemTransferInst>(access)) {
      check(builder, access.getOperand(llvm::isa<llvm::StoreInst>(access) ? 0 : 1), Use::store, access);
    }
  }

  void visit_block(Builder& builder, llvm::MemIntrinsic& block, const Mark& mark) {
    Value* target = shadow_address(builder, block.getRawDest(), mark);
    if (Value* source = source_shadow(builder, block)) {
      builder.CreateMemMove(target, {}, source, {}, block.getLength());
    } else {
      builder.CreateMemSet(
          target, llvm::isa<llvm::MemTransferInst>(block) ? builder.getInt8(0) : shadow_of(block.getArgOperand(1)),
          block.getLength(), {});
    }
  }

  void visit_wait(Builder& builder, llvm::CallInst& wait) {
    check(builder, wait.getArgOperand(1), Use::branch, wait);
    // A lane that nobody has picked gives a value that nobody has.
    Value* picked = all_bits_if(builder, any_bit(builder, shadow_of(wait.getArgOperand(3))), builder.getInt64Ty());
    builder.CreateStore(shadow_of(wait.getArgOperand(2)), mailbox_member(builder, offsetof(Mailbox, value_shadow)));
    Instruction* next = wait.getNextNode();
    builder.SetInsertPoint(next);
    Value* received =
        builder.CreateLoad(builder.getInt64Ty(), mailbox_member(builder, offsetof(Mailbox, result_shadow)));
    shadows_[&wait] = builder.CreateOr(received, picked);
    if (operation_of(wait) != sync_shuffle || unit_.speculates()) return;
    sources_[&wait] = unit_.add_site(wait);
    calls_.push_back({any_bit(builder, received), next, Service::shuffle_undefined, sources_[&wait], nullptr});
  }

  /// Shadows go to and from a function that is not inlined through the context, as far as they fit.
  Value* passing_place(Builder& builder, std::uint64_t& used, llvm::Type* type) const {
    const std::uint64_t offset = std::exchange(used, used + function_.getDataLayout().getTypeStoreSize(type));
    if (used > sizeof(Context::passed_shadows)) return nullptr;
    return builder.CreatePtrAdd(context_of(builder), builder.getInt64(offsetof(Context, passed_shadows) + offset));
  }

  void send(Builder& builder, std::uint64_t& used, Value* value) {
    Value* shadow = shadow_of(value);
    if (Value* place = passing_place(builder, used, shadow->getType()))
      builder.CreateAlignedStore(shadow, place, llvm::Align(1));
  }

  void receive(Builder& builder, std::uint64_t& used, Value* value) {
    llvm::Type* type = shadow_type(value->getType());
    if (Value* place = passing_place(builder, used, type))
      shadows_[value] = builder.CreateAlignedLoad(type, place, llvm::Align(1));
  }

  void take_arguments() {
    if (&function_ == unit_.item) return;
    Builder builder(&function_.front().front());
    std::uint64_t used = 0;
    for (llvm::Argument& parameter : llvm::drop_end(function_.args(), 2)) receive(builder, used, &parameter);
  }

  void visit_call(Builder& builder, llvm::CallInst& call) {
    std::uint64_t used = 0;
    for (Value* argument : llvm::drop_end(call.args(), 2)) send(builder, used, argument);
    builder.SetInsertPoint(call.getNextNode());
    used = 0;
    if (!call.getType()->isVoidTy()) receive(builder, used, &call);
  }

  /// Returns whether the instruction is an access through a mark.
  bool visit_access(Builder& builder, Instruction& instruction) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    if (store == nullptr && block == nullptr &&
        !llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
      return false;
    const auto mark = mark_of(instruction.getOperand(store != nullptr ? 1 : 0));
    if (!mark) return true;
    if (!has_shadow(mark)) {
      visit_claimed(builder, instruction, *mark);
    } else if (store != nullptr) {
      visit_store(builder, *store, *mark);
    } else if (block != nullptr) {
      visit_block(builder, *block, *mark);
    } else if (llvm::isa<llvm::LoadInst>(instruction)) {
      Value* shadow = load_shadow(builder, instruction, instruction.getType(), *mark);
      // A guess that has some bytes is judged by its compare-and-swap, which knows those that are wanted.
      if (mark->has(merges) && shadow->getType()->isIntegerTy())
        shadow = all_bits_if(builder, builder.CreateIsNull(builder.CreateNot(shadow)), shadow->getType());
      shadows_[&instruction] = shadow;
    } else {
      visit_atomic(builder, instruction, *mark);
    }
    return true;
  }

  void visit(Instruction& instruction) {
    Builder builder(&instruction);
    if (visit_access(builder, instruction)) return;
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    if (llvm::isa<llvm::SwitchInst>(instruction) || (branch != nullptr && branch->isConditional())) {
      check(builder, instruction.getOperand(0), Use::branch, instruction);
    } else if (is_call_of(&instruction, primitive::access)) {
      for (Value* used : {Mark(call).pointer(), Mark(call).size()}) check(builder, used, Use::address, instruction);
    } else if (call != nullptr && is_service_with(*call->getCalledFunction(), needs_defined)) {
      for (Value* used : call->args()) check(builder, used, Use::address, instruction);
    } else if (is_declaration(&instruction)) {
      shadows_[call] = llvm::Constant::getAllOnesValue(shadow_type(call->getType()));
      const auto variable = llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
      if (!call->use_empty()) sources_[call] = unit_.add_site(*call, {.variable = unit_.unset_variables[variable]});
    } else if (exchanges_values(&instruction)) {
      visit_wait(builder, *call);
    } else if (calls_untrusted_code(instruction)) {
      visit_call(builder, *call);
    } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
      std::uint64_t used = 0;
      if (&function_ != unit_.item && instruction.getNumOperands() == 1) send(builder, used, instruction.getOperand(0));
    } else if (suspects_.contains(&instruction)) {
      shadows_[&instruction] =
          llvm::isa<llvm::PHINode>(instruction)
              ? builder.CreatePHI(shadow_type(instruction.getType()), 2)
              : compute_shadow(builder, instruction, [&](Value* value) { return shadow_of(value); });
    }
  }

  Unit& unit_;
  llvm::Function& function_;
  llvm::SetVector<Value*> suspects_;
  llvm::DenseMap<Value*, Value*> shadows_;
  llvm::DenseMap<const Value*, SiteId> sources_;
  std::vector<Call> calls_;
};

}  // namespace

void propagate_shadows(Unit& unit) {
  if (!unit.checks.propagates_shadows()) return;
  for (llvm::Function* function : unit.functions()) Propagator(unit, *function).run();
}

}  // namespace simgpu::sim
