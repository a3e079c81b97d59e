#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include "compiler/ir.hpp"
#include "passes/analyses.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/prepare/call_graph.hpp"
#include "passes/unit.hpp"
#include "support/fail.hpp"
#include "support/limits.hpp"

namespace simgpu::sim {
namespace {

/// A longer function is copied only if it has one caller, may wait or uses an image, since copies of copies grow
/// without bound.
constexpr unsigned longest_to_copy = 1000;

class Inliner {
 public:
  explicit Inliner(Unit& unit) : unit_(unit) {
    promote_.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
    tidy_.addPass(llvm::SimplifyCFGPass(llvm::SimplifyCFGOptions().speculateBlocks(false)));
  }

  void run() {
    for (llvm::Function* function : callees_first(unit_.ir)) {
      if (function->hasFnAttribute(trusted_attribute)) continue;
      inline_into(*function);
      if (function->getName() == unit_.signature.symbol) return_at_exits(*function);
      promote_variables(*function);
      if (should_inline(*function)) inlined_[function] = function->getInstructionCount();
    }
    compiler::remove_unused(unit_.ir);
    for (llvm::Function* function : unit_.functions()) {
      remove_unread_declarations(*function);
      tidy(*function);
      define_undefined_values(*function);
      add_marks(*function, true);
    }
  }

 private:
  void inline_into(llvm::Function& function) {
    std::vector<llvm::CallInst*> calls = compiler::collect<llvm::CallInst>(function);
    std::erase_if(calls, [&](const llvm::CallInst* call) { return !inlined_.contains(call->getCalledFunction()); });
    std::uint64_t size = function.getInstructionCount();
    for (const llvm::CallInst* call : calls) size += inlined_.lookup(call->getCalledFunction());
    if (size > most_instructions_) {
      fail(Errc::unsupported, "once its calls are inlined, kernel {} exceeds {}", unit_.signature.name,
           limit::instructions.description());
    }
    for (auto* call : calls) {
      llvm::InlineFunctionInfo unused;
      llvm::InlineFunction(*call, unused, false, nullptr, false);
    }
  }

  void apply(llvm::FunctionPassManager& passes, llvm::Function& function) {
    passes.run(function, analyses_.functions);
    analyses_.functions.clear();
  }

  /// Two branches that do the same must stay two, since their barriers and accesses are on different lines.
  void tidy(llvm::Function& function) {
    for (auto* call : compiler::collect<llvm::CallInst>(function)) call->addFnAttr(llvm::Attribute::NoMerge);
    apply(tidy_, function);
    for (auto* call : compiler::collect<llvm::CallInst>(function)) call->removeFnAttr(llvm::Attribute::NoMerge);
  }

  bool should_inline(llvm::Function& function) const {
    if (function.hasFnAttribute(recursive_attribute)) return false;
    const bool is_kernel = function.getName() == unit_.signature.symbol;
    return is_kernel || function.hasOneUse() || function.getInstructionCount() <= longest_to_copy ||
           llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& i) {
             return is_wait(&i) || observes_others(i) || is_call_of(&i, primitive::exit) ||
                    is_call_of(&i, primitive::image_field);
           });
  }

  void return_at_exits(llvm::Function& kernel) const {
    for (llvm::CallInst* call : compiler::calls_of(unit_.ir, primitive::exit)) {
      if (call->getFunction() != &kernel) continue;
      llvm::BasicBlock* block = call->getParent();
      block->splitBasicBlock(call);
      llvm::ReplaceInstWithInst(block->getTerminator(), llvm::ReturnInst::Create(kernel.getContext()));
      call->eraseFromParent();
    }
    llvm::removeUnreachableBlocks(kernel);
  }

  /// A variable in a register may hold a pointer to another, whose accesses can then be proven in turn.
  void promote_variables(llvm::Function& function) {
    remove_proven_marks(function);
    do {
      apply(promote_, function);
    } while (remove_proven_marks(function));
  }

  static bool remove_proven_marks(llvm::Function& function) {
    bool removed = false;
    for (const Mark mark : marks_in(function)) {
      if (!is_proven(mark.pointer(), mark.size(), mark.alignment(), *mark.call())) continue;
      compiler::replace(mark.call(), mark.pointer());
      removed = true;
    }
    return removed;
  }

  static void remove_unread_declarations(llvm::Function& function) {
    const auto instructions = compiler::collect<llvm::Instruction>(function);
    for (auto* instruction : llvm::reverse(instructions)) {
      // The pieces of a struct are unpacked from its first value with plain arithmetic.
      const bool is_piece = llvm::isa<llvm::CastInst, llvm::ShuffleVectorInst, llvm::InsertElementInst>(instruction) ||
                            instruction->getOpcode() == llvm::Instruction::Mul;
      if (instruction->use_empty() && (is_piece || is_declaration(instruction))) instruction->eraseFromParent();
    }
  }

  /// The optimiser would give an uninitialised variable whatever value suits it at each use.
  static void define_undefined_values(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      for (llvm::Use& operand : instruction.operands()) {
        if (llvm::isa<llvm::UndefValue>(operand)) operand = llvm::Constant::getNullValue(operand->getType());
      }
    }
  }

  Unit& unit_;
  Analyses analyses_;
  llvm::FunctionPassManager promote_, tidy_;
  llvm::DenseMap<const llvm::Function*, unsigned> inlined_;  // with their sizes
  std::uint64_t most_instructions_ = limit::instructions.value();
};

}  // namespace

void inline_calls(Unit& unit) { Inliner(unit).run(); }

}  // namespace simgpu::sim
