// A quotient by zero is an undefined value, and like an uninitialised one it is a finding only where it matters. Nearly
// always its own block shows that it will, and then it is checked at once. Otherwise the few values that are computed
// from it get shadows, and whatever else uses one of them checks that.
#include <llvm/ADT/SetVector.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/shadows.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;
using llvm::Value;

/// A quotient that more values come from is checked at once.
constexpr std::size_t most_followed = 64;

bool is_division_note(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(primitive::divided);
}

bool passes_on(const Instruction& user) { return llvm::isa<llvm::PHINode>(user) || only_computes(user); }

bool may_discard(const Instruction& user) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&user);
  if (call != nullptr) return call->getCalledFunction()->hasFnAttribute(compiler::moves_bits_attribute);
  return user.getOpcode() == Instruction::And || user.getOpcode() == Instruction::Or ||
         llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::ExtractElementInst, llvm::InsertElementInst,
                   llvm::ShuffleVectorInst, llvm::ExtractValueInst>(user);
}

bool surely_matters(Instruction& quotient) {
  llvm::SetVector<Instruction*> reached;
  reached.insert(&quotient);
  for (std::size_t i = 0; i < std::min(reached.size(), most_followed); ++i) {
    for (llvm::User* each : reached[i]->users()) {
      auto* user = llvm::cast<Instruction>(each);
      if (user->getParent() != quotient.getParent() || is_division_note(user) || may_discard(*user)) continue;
      if (!passes_on(*user)) return true;
      reached.insert(user);
    }
  }
  return false;
}

/// A call of the service, before an instruction, if the condition holds.
struct Check {
  Value* condition;
  Instruction* before;
  SiteId site;
};

class Follower {
 public:
  Follower(llvm::CallInst& note, SiteId site, std::vector<Check>& checks) : note_(note), site_(site), checks_(checks) {}

  /// Finds the values and their uses, while no shadow of another quotient is among them.
  void survey() {
    auto* quotient = llvm::dyn_cast<Instruction>(note_.getArgOperand(0));
    is_deferred_ = quotient != nullptr && quotient->isIntDivRem() && quotient->getNextNode() == &note_ &&
                   !surely_matters(*quotient);
    if (is_deferred_) values_.insert(quotient);
    for (std::size_t i = 0; i < values_.size() && is_deferred_; ++i) {
      for (llvm::Use& use : values_[i]->uses()) {
        auto* user = llvm::cast<Instruction>(use.getUser());
        if (passes_on(*user)) {
          values_.insert(user);
        } else if (!is_division_note(user)) {
          uses_.push_back(&use);
        }
      }
      is_deferred_ = values_.size() <= most_followed;
    }
  }

  void add_checks() {
    Builder builder(&note_);
    Value* is_zero = note_.getArgOperand(1);
    if (!is_deferred_) return checks_.push_back({any_bit(builder, is_zero), note_.getNextNode(), site_});
    shadows_[values_.front()] = all_bits_if(builder, is_zero, values_.front()->getType());
    for (const llvm::Use* use : uses_) {
      auto* user = llvm::cast<Instruction>(use->getUser());
      Value* shadow = shadow_of(use->get());
      builder.SetInsertPoint(user);
      checks_.push_back({any_bit(builder, shadow), user, site_});
    }
    while (!unfinished_.empty()) {
      llvm::PHINode* phi = unfinished_.pop_back_val();
      for (const llvm::Use& incoming : phi->incoming_values()) {
        Value* shadow = shadow_of(incoming);
        llvm::cast<llvm::PHINode>(shadows_[phi])->addIncoming(shadow, phi->getIncomingBlock(incoming));
      }
    }
  }

 private:
  Value* shadow_of(Value* value) {
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction == nullptr || !values_.contains(instruction))
      return llvm::Constant::getNullValue(shadow_type(value->getType()));
    if (Value* known = shadows_.lookup(value)) return known;
    Builder builder(instruction);
    auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
    if (phi != nullptr) unfinished_.push_back(phi);
    Value* shadow = phi != nullptr
                        ? builder.CreatePHI(shadow_type(phi->getType()), 2)
                        : compute_shadow(builder, *instruction, [&](Value* operand) { return shadow_of(operand); });
    return shadows_[value] = shadow;
  }

  llvm::CallInst& note_;
  SiteId site_;
  std::vector<Check>& checks_;
  bool is_deferred_ = false;
  llvm::SetVector<Instruction*> values_;
  std::vector<const llvm::Use*> uses_;
  llvm::DenseMap<Value*, Value*> shadows_;
  llvm::SmallVector<llvm::PHINode*> unfinished_;
};

}  // namespace

void follow_quotients(Unit& unit) {
  std::vector<llvm::CallInst*> notes = compiler::collect<llvm::CallInst>(unit.ir);
  std::erase_if(notes, [](const llvm::CallInst* call) { return !is_division_note(call); });
  std::vector<Check> checks;
  std::vector<Follower> followers;
  for (llvm::CallInst* note : notes) {
    const auto* is_zero = llvm::dyn_cast<llvm::Constant>(note->getArgOperand(1));
    if (is_zero == nullptr || !is_zero->isNullValue())
      followers.emplace_back(*note, unit.add_site(*note), checks).survey();
  }
  for (Follower& follower : followers) follower.add_checks();
  for (const Check& check : checks) {
    Builder builder(rarely(check.condition, check.before));
    call_service<Service::divide_by_zero>(builder, check.site);
  }
  for (llvm::CallInst* note : notes) note->eraseFromParent();
}

}  // namespace simgpu::sim
