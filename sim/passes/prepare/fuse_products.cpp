// nvcc fuses after it has inlined, merged like expressions and hoisted from loops. A product is fused into each sum
// that uses it if sums are all that use it, so that it need not be computed as well. tests/programs/fused_products.cu
// has the forms, with what a GPU gives for them.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir.hpp"
#include "passes/analyses.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"
#include "passes/value_numbers.hpp"

namespace simgpu::sim {
namespace {

using llvm::Instruction;
using llvm::Value;

bool is_product(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::FMul && instruction.hasAllowContract();
}

bool is_sum(const Instruction& instruction) {
  return (instruction.getOpcode() == Instruction::FAdd || instruction.getOpcode() == Instruction::FSub) &&
         instruction.hasAllowContract();
}

class Fuser {
 public:
  explicit Fuser(llvm::Function& function)
      : function_(function),
        numbers_(function, ValueNumbers::Loads::with_no_write_between),
        dominators_(function),
        loops_(dominators_) {}

  void run() {
    std::vector<Instruction*> sums;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function_)) {
      for (Instruction& instruction : *block) {
        rank(instruction);
        if (is_product(instruction)) merge(instruction);
        if (is_sum(instruction)) sums.push_back(&instruction);
      }
    }
    for (const auto& [product, first] : merged_) {
      if (!only_feeds_sums(*product)) needed_.insert(first);
    }
    std::vector<std::pair<Instruction*, unsigned>> chosen;
    for (Instruction* sum : sums) {
      if (const auto side = side_to_fuse(*sum)) chosen.emplace_back(sum, *side);
    }
    for (const auto& [sum, side] : chosen) fuse(sum, side);
  }

 private:
  struct Term {
    Instruction* product;  ///< Null if the term is none.
    bool is_negated;
  };

  static Term term_of(Value* value) {
    bool is_negated = false;
    while (const auto* negation = llvm::dyn_cast<llvm::UnaryOperator>(value)) {
      is_negated = !is_negated;
      value = negation->getOperand(0);
    }
    auto* product = llvm::dyn_cast<Instruction>(value);
    return {product != nullptr && is_product(*product) ? product : nullptr, is_negated};
  }

  /// A value that needs a later load has a higher rank. The optimiser puts a sum's operands in that order.
  void rank(const Instruction& instruction) {
    constexpr std::uint64_t spacing = 1 << 16;
    std::uint64_t own = ranks_.lookup(numbers_.leader_of(&instruction));
    if (own == 0 && !only_computes(instruction)) own = ranks_.size() * spacing;
    if (own == 0) {
      for (const Value* operand : instruction.operands()) own = std::max(own, ranks_.lookup(operand));
      if (!llvm::isa<llvm::UnaryOperator>(instruction)) ++own;
    }
    ranks_[&instruction] = own;
  }

  void merge(const Instruction& product) {
    const Instruction*& first = latest_[numbers_.leader_of(&product)];
    if (first == nullptr || !dominators_.dominates(first, &product)) first = &product;
    merged_[&product] = first;
  }

  [[nodiscard]] bool only_feeds_sums(const Instruction& value) const {
    return llvm::all_of(value.users(), [&](const llvm::User* each) {
      const auto& user = *llvm::cast<Instruction>(each);
      if (llvm::isa<llvm::UnaryOperator>(user)) return only_feeds_sums(user);
      if (user.use_empty() && only_computes(user)) return true;
      return is_sum(user) && numbers_.leader_of(user.getOperand(0)) != numbers_.leader_of(user.getOperand(1));
    });
  }

  static bool is_invariant(const Value* value, const llvm::Loop& loop, unsigned depth = 8) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction == nullptr || !loop.contains(instruction)) return true;
    return depth != 0 && only_computes(*instruction) &&
           llvm::all_of(instruction->operands(),
                        [&](const Value* operand) { return is_invariant(operand, loop, depth - 1); });
  }

  /// Whether the product ends up outside of the sum's loop. A loop with a constant count is unrolled instead.
  bool is_hoisted(const Instruction& product, const Instruction& sum) {
    for (const llvm::Loop* loop = loops_.getLoopFor(sum.getParent()); loop != nullptr; loop = loop->getParentLoop()) {
      if (!is_invariant(&product, *loop)) return false;
      if (!analyses_) analyses_ = std::make_unique<Analyses>();
      const llvm::Loop* same =
          analyses_->functions.getResult<llvm::LoopAnalysis>(function_).getLoopFor(loop->getHeader());
      if (analyses_->functions.getResult<llvm::ScalarEvolutionAnalysis>(function_).getSmallConstantTripCount(same) == 0)
        return true;
    }
    return false;
  }

  std::optional<unsigned> side_to_fuse(const Instruction& sum) {
    const auto can_fuse = [&](unsigned side) {
      const Instruction* product = term_of(sum.getOperand(side)).product;
      return product != nullptr && !needed_.contains(merged_.lookup(product)) && !is_hoisted(*product, sum);
    };
    const bool left = can_fuse(0);
    if (!can_fuse(1)) return left ? std::optional(0U) : std::nullopt;
    if (!left) return 1;
    const bool is_swapped =
        sum.getOpcode() == Instruction::FAdd && ranks_.lookup(sum.getOperand(1)) < ranks_.lookup(sum.getOperand(0));
    return is_swapped ? 1 : 0;
  }

  static void fuse(Instruction* sum, unsigned side) {
    Builder builder(sum);
    const auto negated_if = [&](bool negates, Value* value) { return negates ? builder.CreateFNeg(value) : value; };
    Value* term = sum->getOperand(side);
    const auto [product, is_negated] = term_of(term);
    const bool subtracts = sum->getOpcode() == Instruction::FSub;
    Value* factor = negated_if(is_negated != (subtracts && side == 1), product->getOperand(0));
    Value* addend = negated_if(subtracts && side == 0, sum->getOperand(1 - side));
    compiler::replace(
        sum, builder.CreateIntrinsic(llvm::Intrinsic::fma, {sum->getType()}, {factor, product->getOperand(1), addend}));
    llvm::RecursivelyDeleteTriviallyDeadInstructions(term);
  }

  llvm::Function& function_;
  ValueNumbers numbers_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::unique_ptr<Analyses> analyses_;
  llvm::DenseMap<const Value*, std::uint64_t> ranks_;
  llvm::DenseMap<const Value*, const Instruction*> latest_;  // by leader, the product that later ones may merge with
  llvm::DenseMap<const Instruction*, const Instruction*> merged_;  // for each product, the one that it merges with
  llvm::DenseSet<const Instruction*> needed_;                      // those of the latter that must be rounded
};

}  // namespace

void fuse_products(Unit& unit) {
  for (llvm::Function* function : unit.functions()) {
    if (llvm::any_of(llvm::instructions(*function), is_product)) Fuser(*function).run();
    for (Instruction& instruction : llvm::instructions(*function)) {
      if (llvm::isa<llvm::FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
    }
  }
}

}  // namespace simgpu::sim
