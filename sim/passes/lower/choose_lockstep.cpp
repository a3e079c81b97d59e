// If all of a group's work-items are sure to reach each barrier together, the code between two barriers can be a plain
// loop over them, which LLVM vectorises. A loop that all of them make alike can get a barrier for that purpose.
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

#include "compiler/ir.hpp"
#include "passes/analyses.hpp"
#include "passes/lower/uniformity.hpp"
#include "passes/passes.hpp"

namespace simgpu::sim {
namespace {

/// The code is copied for each barrier that leads to it.
constexpr std::size_t most_barriers = 24, most_instructions = 4000;
/// LLVM unrolls a loop that is no longer.
constexpr unsigned most_unrolled = 32;

/// A sum of reals cannot be vectorised along its own loop, since that would change the order of its terms.
bool is_better_across_items(const llvm::Loop& loop, const Uniformity& uniformity, llvm::ScalarEvolution& evolution) {
  const unsigned trips = evolution.getSmallConstantTripCount(&loop);
  const auto is_real = [](const llvm::PHINode& phi) { return phi.getType()->isFPOrFPVectorTy(); };
  const auto stops_vectors = [](const llvm::BasicBlock* block) {
    return llvm::any_of(
        *block, [](const llvm::Instruction& i) { return is_wait(&i) || i.isAtomic() || calls_untrusted_code(i); });
  };
  return loop.isInnermost() && uniformity.has(loop.getHeader()) && (trips == 0 || trips > most_unrolled) &&
         llvm::any_of(loop.getHeader()->phis(), is_real) && llvm::none_of(loop.blocks(), stops_vectors);
}

/// Returns whether there were any.
bool add_barriers_to_loops(const Unit& unit, std::size_t most) {
  const Uniformity uniformity(unit);
  Analyses analyses;
  auto& evolution = analyses.functions.getResult<llvm::ScalarEvolutionAnalysis>(*unit.item);
  auto loops = analyses.functions.getResult<llvm::LoopAnalysis>(*unit.item).getLoopsInPreorder();
  llvm::erase_if(loops, [&](const llvm::Loop* loop) { return !is_better_across_items(*loop, uniformity, evolution); });
  if (loops.empty() || loops.size() > most) return false;
  for (const llvm::Loop* loop : loops) {
    Builder builder(loop->getHeader(), loop->getHeader()->getFirstInsertionPt());
    call_named(builder, primitive::barrier, builder.getVoidTy(), {builder.getInt32(0)});
  }
  // The vectoriser takes no vectors.
  llvm::ScalarizerPassOptions options;
  options.ScalarizeLoadStore = true;
  llvm::ScalarizerPass(options).run(*unit.item, analyses.functions);
  return true;
}

}  // namespace

void choose_lockstep(Unit& unit) {
  if (unit.checked || unit.debug || unit.item->getInstructionCount() > most_instructions) return;
  std::vector<llvm::CallInst*> waits = compiler::collect<llvm::CallInst>(*unit.item);
  std::erase_if(waits, std::not_fn(is_wait));
  const auto is_met_together = [uniformity = Uniformity(unit)](const llvm::CallInst* wait) {
    return operation_of(*wait) == sync_barrier && uniformity.has(wait->getParent());
  };
  if (waits.size() > most_barriers || !llvm::all_of(waits, is_met_together)) return;
  // Work-items that never wait share their private arrays.
  if (unit.image.suspends || unit.image.private_bytes == 0)
    unit.image.suspends |= add_barriers_to_loops(unit, most_barriers - waits.size());
  unit.runs_in_lockstep = unit.image.suspends;
  if (!unit.runs_in_lockstep) return;
  const Uniformity uniformity(unit);
  for (llvm::Instruction& instruction : llvm::instructions(*unit.item)) {
    if (uniformity.has(&instruction))
      instruction.setMetadata(uniform_note, llvm::MDNode::get(unit.ir.getContext(), {}));
  }
}

}  // namespace simgpu::sim
