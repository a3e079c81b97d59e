#include <set>

#include "abi/speculation.hpp"
#include "compiler/ir.hpp"
#include "passes/instrument/commuting.hpp"
#include "passes/passes.hpp"
#include "passes/provenance.hpp"
#include "passes/service_calls.hpp"

namespace simgpu::sim {
namespace {

/// Tags know of no order but a group's barriers.
bool needs_exact_code(const llvm::Instruction& instruction) {
  if (observes_others(instruction)) return true;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return false;
  if (is_wait(call)) {
    const std::uint32_t operation = operation_of(*call);
    return operation != sync_barrier && operation != sync_barrier_count && operation != sync_converge &&
           operation <= sync_warp;
  }
  const auto service = service_of(*call->getCalledFunction());
  return service && (info_of(*service).attributes & ends_speculation) == 0;
}

bool has_only_commuting_atomics(const Unit& unit) {
  std::set<CommutingKey> keys;
  for (const Mark mark : marks_in(*unit.item)) {
    if (!mark.has(is_atomic | is_volatile | is_asynchronous)) continue;
    const auto key = commuting_key(mark.access<llvm::AtomicRMWInst>());
    const bool may_be_global = (spaces_of(unit, mark.pointer()) & fences_global) != 0;
    if (!key || is_private(unit, mark) || (may_be_global && mark.scope() != scope_device)) return false;
    keys.insert(*key);
  }
  return keys.size() <= most_atomic_keys;
}

}  // namespace

void choose_tier(Unit& unit) {
  const Checks& checks = unit.checks;
  // With a check off, a launch may well have what that check would find.
  const bool has_all_checks = checks.bounds && checks.uninit && checks.race && checks.sync;
  if (!has_all_checks || checks.non_finite || unit.debug || unit.functions().size() != 1 ||
      llvm::any_of(llvm::instructions(*unit.item), needs_exact_code) || !has_only_commuting_atomics(unit)) {
    return;
  }
  unit.image.tier = unit.wanted_tier;
  unit.image.length = unit.item->getInstructionCount();
  unit.image.has_restrict = llvm::is_contained(unit.restricted, true);
}

}  // namespace simgpu::sim
