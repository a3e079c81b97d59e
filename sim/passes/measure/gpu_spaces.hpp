/// Which of a GPU's memories a pointer leads to, before the variables are placed.
#pragma once

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/device_library.hpp"
#include "compiler/ir.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

/// `other` stands for registers, private and constant memory, and the arguments.
enum class GpuSpace : std::uint8_t { global, local, other, unknown };

inline GpuSpace gpu_space_of(const Unit& unit, const llvm::Value* pointer) {
  const auto of_root = [&](const llvm::Value* root) {
    const unsigned space = root->getType()->getPointerAddressSpace();
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(root);
    if (space == compiler::local_space) return GpuSpace::local;
    if (llvm::isa<llvm::AllocaInst>(root) || is_call_of(root, primitive::arguments) ||
        space == compiler::constant_space || (variable != nullptr && compiler::is_library(*variable)))
      return GpuSpace::other;
    const bool is_global = space == compiler::global_space || variable != nullptr || argument_offset_of(unit, root);
    return is_global ? GpuSpace::global : GpuSpace::unknown;
  };
  llvm::SmallVector<const llvm::Value*> roots;
  llvm::getUnderlyingObjects(pointer, roots, nullptr, 0);
  const GpuSpace first = roots.empty() ? GpuSpace::unknown : of_root(roots.front());
  return llvm::all_of(roots, [&](const llvm::Value* root) { return of_root(root) == first; }) ? first
                                                                                              : GpuSpace::unknown;
}

}  // namespace simgpu::sim
