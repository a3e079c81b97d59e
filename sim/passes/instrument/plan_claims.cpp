#include <map>

#include "abi/speculation.hpp"
#include "passes/instrument/commuting.hpp"
#include "passes/passes.hpp"
#include "passes/provenance.hpp"
#include "passes/value_numbers.hpp"

namespace simgpu::sim {

// Between two waits, the first access to an address can claim it for those that are sure to follow.
void plan_claims(Unit& unit) {
  if (!unit.speculates()) return;
  const ValueNumbers numbers(*unit.item, ValueNumbers::Loads::with_no_write_between);
  std::map<std::optional<CommutingKey>, unsigned> keys;
  for (llvm::BasicBlock& block : *unit.item) {
    std::map<std::pair<const llvm::Value*, const llvm::Value*>, const llvm::Value*> firsts;  // by address and size
    for (llvm::Instruction& instruction : block) {
      if (is_wait(&instruction)) firsts.clear();
      if (!is_call_of(&instruction, primitive::access)) continue;
      const Mark mark(llvm::cast<llvm::CallInst>(&instruction));
      if (is_private(unit, mark)) continue;
      if (auto* update = mark.access<llvm::AtomicRMWInst>()) {
        const unsigned key = keys.try_emplace(commuting_key(update), keys.size() + 1).first->second;
        unit.claims[&instruction] = key << atomic_key_shift | claim_needs_value | claim_writes;
        if (spaces_of(unit, mark.pointer()) != fences_local) keep_atomic(unit, update);
      } else if (mark.has(is_read_only)) {
        unit.claims[&instruction] = claim_reads | claim_needs_value | claim_needs_unwritten;
        firsts.clear();  // a later write must not be claimed before it
      } else {
        const bool reads = mark.kind() == AccessKind::read;
        const std::pair place(numbers.leader_of(&instruction), mark.size());
        const llvm::Value* first = firsts.try_emplace(place, &instruction).first->second;
        // A later read through another parameter must find this write.
        if (!reads && unit.image.has_restrict) firsts = {{place, first}};
        unit.claims[first] |=
            (reads ? claim_reads : claim_writes) | (reads && first == &instruction ? claim_needs_value : 0);
      }
    }
  }
}

}  // namespace simgpu::sim
