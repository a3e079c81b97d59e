#include "passes/provenance.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>

namespace simgpu::sim {
namespace {

bool is_offset(const llvm::Value* pointer) {
  return llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(pointer);
}

}  // namespace

llvm::Value* root_of(llvm::Value* pointer) {
  while (is_offset(pointer)) pointer = llvm::cast<llvm::Instruction>(pointer)->getOperand(0);
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects.size() == 1 ? const_cast<llvm::Value*>(objects.front()) : pointer;
}

const Variable* variable_of(const Unit& unit, const llvm::Value* root) {
  const auto placed = unit.placed.find(root);
  return placed != unit.placed.end() ? &unit.image.variables[placed->second] : nullptr;
}

bool is_private(const Unit& unit, const Mark& mark) {
  const Variable* variable = variable_of(unit, root_of(mark.pointer()));
  return variable != nullptr && variable->kind == Variable::Kind::private_;
}

std::optional<std::size_t> bounds_of(Unit& unit, const llvm::Value* root) {
  if (const auto parameter = parameter_of(unit, root)) return parameter;
  const auto offset = argument_offset_of(unit, root);
  if (!offset) return std::nullopt;
  const auto& starts = unit.image.argument_offsets;
  auto& held = unit.image.held_pointers;
  const auto index = static_cast<std::size_t>(std::ranges::find(held, *offset, &HeldPointer::offset) - held.begin());
  if (index == held.size())
    held.push_back(
        {static_cast<std::uint32_t>(std::ranges::upper_bound(starts, *offset) - starts.begin() - 1), *offset});
  return starts.size() + index;
}

Usage usage_of(const Mark& mark) {
  const auto* size = llvm::dyn_cast<llvm::ConstantInt>(mark.size());
  const int shift =
      std::countr_zero((size != nullptr ? size->getZExtValue() : 1) | mark.alignment() | 1U << Usage{}.shift);
  return {mark.kind() != AccessKind::read, static_cast<std::uint8_t>(shift), true};
}

llvm::Value* strip_offsets(Builder& builder, llvm::Value*& pointer) {
  llvm::Value* sum = builder.getInt64(0);
  while (is_offset(pointer)) {
    auto* step = llvm::cast<llvm::Instruction>(pointer);
    if (llvm::isa<llvm::GetElementPtrInst>(step))
      sum = builder.CreateAdd(llvm::emitGEPOffset(&builder, step->getDataLayout(), step, true), sum);
    pointer = step->getOperand(0);
  }
  return sum;
}

llvm::Instruction* after_root(llvm::Value* root, llvm::Function& function) {
  auto* made = llvm::dyn_cast<llvm::Instruction>(root);
  const auto after = made != nullptr ? made->getInsertionPointAfterDef() : std::nullopt;
  return &*after.value_or(function.front().begin());
}

}  // namespace simgpu::sim
