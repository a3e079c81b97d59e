#include "abi/abi.hpp"
#include "passes/instrument/commuting.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

void analyze_independence(Unit& unit) {
  using Update = llvm::AtomicRMWInst;
  if (unit.checked) return;
  bool is_independent = true;
  std::vector<Update*> updates;
  for (llvm::Function* function : unit.functions()) {
    for (const Mark mark : marks_in(*function)) {
      if ((mark.traits() & (is_atomic | is_volatile)) == 0 || mark.call()->use_empty()) continue;
      unit.has_atomics = true;
      if ((spaces_of(unit, mark.pointer()) & fences_global) == 0) continue;
      updates.push_back(llvm::dyn_cast<Update>(mark.call()->user_back()));
      is_independent &=
          commuting_key(updates.back()) && commuting_key(updates.back()) == commuting_key(updates.front());
    }
  }
  for (const llvm::Function& function : unit.ir) {
    if (!function.use_empty() && is_service_with(function, depends_on_order)) is_independent = false;
  }
  unit.image.has_independent_groups = is_independent;
  if (!is_independent) return;
  for (Update* update : updates) keep_atomic(unit, update);
}

}  // namespace simgpu::sim
