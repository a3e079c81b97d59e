// In a grid-stride loop, neighbouring work-items share each cache line. If each ran its whole loop alone, every line
// would be fetched once for each of them.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include "passes/instrument/back_edges.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

constexpr unsigned iterations_in_a_turn = 4;

/// Whether the value is computed from the size of the group or of the grid.
bool follows_geometry(const llvm::Value* step) {
  constexpr std::size_t most_values = 32;
  llvm::SetVector<const llvm::Value*> seen;
  seen.insert(step);
  for (std::size_t i = 0; i < std::min(seen.size(), most_values); ++i) {
    for (const char* name : {"__simgpu_groups", "__simgpu_group_size", "__simgpu_global_size"}) {
      if (is_call_of(seen[i], name)) return true;
    }
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(seen[i]);
    if (instruction != nullptr && only_computes(*instruction))
      seen.insert(instruction->op_begin(), instruction->op_end());
  }
  return false;
}

bool strides(const BackEdge& edge) {
  if (edge.loop == nullptr) return false;
  const auto waits = [](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [](const llvm::Instruction& instruction) { return is_wait(&instruction); });
  };
  return llvm::any_of(edge.to->phis(),
                      [&](const llvm::PHINode& index) {
                        return !index.getType()->isFPOrFPVectorTy() &&
                               follows_geometry(index.getIncomingValueForBlock(edge.from));
                      }) &&
         llvm::none_of(edge.loop->blocks(), waits);
}

}  // namespace

void interleave_strides(Unit& unit) {
  if (unit.image.tier != Tier::optimized) return;
  const llvm::LoopInfo loops{llvm::DominatorTree(*unit.item)};
  std::vector<BackEdge> edges = back_edges_of(*unit.item, loops);
  std::erase_if(edges, std::not_fn(strides));
  yield_now_and_then(edges, iterations_in_a_turn, sync_preempted);
  unit.image.suspends |= !edges.empty();
}

}  // namespace simgpu::sim
