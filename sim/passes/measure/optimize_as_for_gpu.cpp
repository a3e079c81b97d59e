// A GPU never makes many of the accesses that the source spells out: its compiler keeps values in registers, and
// unrolls loops so that it can join neighbouring accesses. These are the passes of LLVM's that decide that. The others
// are left out, since they would also merge branches that nvcc keeps apart.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/passes/passes.hpp"
#include "passes/analyses.hpp"
#include "passes/measure/gpu_spaces.hpp"
#include "passes/passes.hpp"
#include "passes/prepare/call_graph.hpp"
#include "passes/service_calls.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr llvm::StringLiteral simplify = "sroa,early-cse,simplifycfg";
constexpr llvm::StringLiteral tidy = "instcombine<no-verify-fixpoint>,early-cse<memssa>,simplifycfg";
constexpr llvm::StringLiteral optimize =
    "loop-mssa(licm,loop-rotate,licm),simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop(indvars,loop-deletion,loop-unroll-full),sroa,instcombine<no-verify-fixpoint>,gvn,sccp,bdce,"
    "instcombine<no-verify-fixpoint>,dse,loop-mssa(licm),adce,simplifycfg";
constexpr llvm::StringLiteral unroll = "loop-unroll<no-partial;no-peeling>";

/// What nvcc unrolls a loop by when it does not know how often it turns.
constexpr unsigned unrolling = 4;
constexpr unsigned longest_callee = 3000;

/// A rehearsal must leave no trace.
void remove_effects(const Unit& unit) {
  for (auto* call : compiler::collect<llvm::CallInst>(unit.ir)) {
    const llvm::Function& callee = *call->getCalledFunction();
    if (!callee.isDeclaration()) continue;
    if (compiler::allocates(callee.getName()) || compiler::frees(callee.getName()))
      fail(Errc::unsupported, "it uses the heap");
    if (service_of(callee) == Service::print) compiler::replace(call, llvm::Constant::getNullValue(call->getType()));
  }
}

/// Tells the optimiser of the calls that only give an id, or compute.
void mark_pure_calls(const Unit& unit) {
  for (auto* call : compiler::collect<llvm::CallInst>(unit.ir)) {
    llvm::Function& callee = *call->getCalledFunction();
    const bool takes_pointer =
        llvm::any_of(call->args(), [](llvm::Value* each) { return each->getType()->isPointerTy(); });
    const bool is_id = callee.isDeclaration() && !callee.isIntrinsic() && only_computes(*call) && !takes_pointer;
    if (!is_id && !callee.hasFnAttribute(trusted_attribute)) continue;
    callee.setDoesNotAccessMemory();
    callee.setWillReturn();
    callee.setDoesNotThrow();
    callee.setNotConvergent();
    call->setNotConvergent();
  }
}

/// Local and global memory never overlap. Types, on the other hand, say nothing: kernels read one as another.
void separate_spaces(const Unit& unit, llvm::Function& function) {
  llvm::MDBuilder builder(function.getContext());
  llvm::MDNode* local = llvm::MDNode::get(function.getContext(),
                                          builder.createAnonymousAliasScope(builder.createAnonymousAliasScopeDomain()));
  for (llvm::Instruction& access : llvm::instructions(function)) {
    access.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
    const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
    const GpuSpace space = pointer != nullptr ? gpu_space_of(unit, pointer) : GpuSpace::unknown;
    if (space == GpuSpace::unknown) continue;
    const unsigned kind = space == GpuSpace::local ? llvm::LLVMContext::MD_alias_scope : llvm::LLVMContext::MD_noalias;
    access.setMetadata(kind, llvm::MDNode::concatenate(access.getMetadata(kind), local));
  }
}

class Optimizer {
 public:
  explicit Optimizer(Unit& unit) : unit_(unit) {}

  void run() {
    for (llvm::Function* function : callees_first(unit_.ir)) {
      if (function->hasFnAttribute(trusted_attribute)) continue;
      inline_into(*function);
      apply(simplify, *function);
    }
    compiler::remove_unused(unit_.ir);
    for (llvm::Function* function : unit_.functions()) {
      separate_spaces(unit_, *function);
      apply(tidy, *function);
      apply(optimize, *function);
      if (!ask_to_unroll(*function)) continue;
      apply(unroll, *function);
      apply(tidy, *function);
    }
  }

 private:
  static void inline_into(llvm::Function& function) {
    for (auto* call : compiler::collect<llvm::CallInst>(function)) {
      const llvm::Function& callee = *call->getCalledFunction();
      llvm::InlineFunctionInfo unused;
      if (calls_untrusted_code(*call) && !callee.hasFnAttribute(recursive_attribute) &&
          (callee.hasOneUse() || callee.getInstructionCount() <= longest_callee))
        llvm::InlineFunction(*call, unused);
    }
  }

  /// Only accesses to local memory are joined across a loop's turns, since only its alignment is known.
  bool ask_to_unroll(llvm::Function& function) {
    const auto is_local = [&](const llvm::Instruction& each) {
      const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&each);
      return pointer != nullptr && gpu_space_of(unit_, pointer) == GpuSpace::local;
    };
    bool has_asked = false;
    for (llvm::Loop* loop : analyses_.functions.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
      const auto has = [&](const auto& test) {
        return llvm::any_of(loop->blocks(), [&](const llvm::BasicBlock* block) { return llvm::any_of(*block, test); });
      };
      if (!loop->isInnermost() || llvm::hasUnrollTransformation(loop) != llvm::TM_Unspecified || !has(is_local) ||
          has([](const llvm::Instruction& each) { return is_wait(&each); }))
        continue;
      llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.count", unrolling);
      has_asked = true;
    }
    return has_asked;
  }

  void apply(llvm::StringRef pipeline, llvm::Function& function) {
    llvm::FunctionPassManager passes;
    llvm::cantFail(analyses_.builder.parsePassPipeline(passes, pipeline));
    passes.run(function, analyses_.functions);
    analyses_.functions.clear();
  }

  Unit& unit_;
  Analyses analyses_;
};

}  // namespace

void optimize_as_for_gpu(Unit& unit) {
  if (unit.image.hooks != Hooks::traffic) return;
  compiler::drop_view_checks(unit.ir);
  remove_effects(unit);
  mark_pure_calls(unit);
  Optimizer(unit).run();
}

}  // namespace simgpu::sim
