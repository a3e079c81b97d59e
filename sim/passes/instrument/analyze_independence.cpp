
#include "abi/abi.hpp"
#include "passes/marks.hpp"
#include "passes/passes.hpp"
#include "passes/service_calls.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

using Update = llvm::AtomicRMWInst;

/// Updates with one such key give the same result in any order.
std::optional<std::pair<Update::BinOp, llvm::Type*>> commuting_key(const Update* update) {
  if (update == nullptr || !update->use_empty()) return std::nullopt;
  const Update::BinOp operation = update->getOperation() == Update::Sub ? Update::Add : update->getOperation();
  constexpr std::array commuting{Update::Add, Update::And, Update::Or,   Update::Xor,
                                 Update::Min, Update::Max, Update::UMin, Update::UMax};
  if (!llvm::is_contained(commuting, operation)) return std::nullopt;
  return std::pair(operation, update->getType());
}

}  // namespace

void analyze_independence(Unit& unit) {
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
    const auto service = service_of(function);
    if (service && !function.use_empty() && (info_of(*service).attributes & depends_on_order) != 0)
      is_independent = false;
  }
  unit.image.has_independent_groups = is_independent;
  if (!is_independent) return;
  for (Update* update : updates) {
    update->setAlignment(llvm::Align(update->getType()->getScalarSizeInBits() / 8));
    update->setSyncScopeID(llvm::SyncScope::System);
    unit.true_atomics.insert(update);
  }
}

}  // namespace simgpu::sim
