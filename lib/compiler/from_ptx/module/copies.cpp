#include "compiler/from_ptx/module/copies.hpp"

#include <llvm/ADT/SetVector.h>

#include <map>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"

namespace simgpu::ptx {
namespace {

/// The loads whose bits the value has, unchanged. Empty if any are computed.
std::vector<llvm::LoadInst*> loads_behind(llvm::Value* value) {
  constexpr std::size_t most_values = 64;
  std::vector<llvm::LoadInst*> loads;
  llvm::SetVector<llvm::Value*> seen;
  seen.insert(value);
  for (std::size_t i = 0; i < seen.size(); ++i) {
    auto* step = llvm::dyn_cast<llvm::Instruction>(seen[i]);
    if (step == nullptr) continue;
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(step)) {
      loads.push_back(load);
    } else if (i < most_values &&
               llvm::isa<llvm::PHINode, llvm::BitCastInst, llvm::ExtractElementInst, llvm::InsertElementInst>(step)) {
      seen.insert(step->op_begin(), step->op_end());
    } else if (i < most_values && llvm::isa<llvm::SelectInst>(step)) {
      seen.insert(step->op_begin() + 1, step->op_end());
    } else if (const auto* wide =
                   llvm::dyn_cast_or_null<llvm::ZExtInst>(step->getNumOperands() == 1 ? step->getOperand(0) : nullptr);
               wide != nullptr && llvm::isa<llvm::TruncInst>(step) && wide->getSrcTy() == step->getType()) {
      seen.insert(wide->getOperand(0));
    } else {
      return {};
    }
  }
  return loads;
}

std::pair<const llvm::Value*, std::int64_t> base_and_offset(const llvm::Instruction& access) {
  llvm::APInt offset(64, 0);
  const llvm::Value* base = llvm::getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(
      access.getDataLayout(), offset, true);
  return {base, offset.getSExtValue()};
}

}  // namespace

void note_copies(llvm::Function& function) {
  llvm::MDNode* note = llvm::MDNode::get(function.getContext(), {});
  // The stores that go from one base to another, each at the same distance.
  std::map<std::tuple<const llvm::Value*, const llvm::Value*, std::int64_t>, std::map<std::int64_t, llvm::StoreInst*>>
      runs;
  for (auto* store : compiler::collect<llvm::StoreInst>(function)) {
    const auto loads = loads_behind(store->getValueOperand());
    if (loads.empty()) continue;
    store->setMetadata(compiler::moves_note, note);
    const auto [target, to] = base_and_offset(*store);
    const auto [source, from] = base_and_offset(*loads.front());
    runs[{target, source, to - from}][to] = store;
  }
  for (const auto& [key, stores] : runs) {
    for (auto next = std::next(stores.begin()); next != stores.end(); ++next) {
      const auto& [offset, store] = *std::prev(next);
      const auto bytes =
          static_cast<std::int64_t>(function.getDataLayout().getTypeStoreSize(store->getValueOperand()->getType()));
      // A struct's first word is never padding.
      if (offset + bytes == next->first) next->second->setMetadata(compiler::copies_note, note);
    }
  }
}

}  // namespace simgpu::ptx
