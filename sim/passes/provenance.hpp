/// Which memory a pointer comes from. Variables must be placed.
#pragma once

#include <optional>

#include "passes/marks.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {

/// The one pointer that all values of `pointer` come from, through loops and choices, or else `pointer` without its
/// offsets.
llvm::Value* root_of(llvm::Value* pointer);

/// The variable that the root is the start of, or null.
const Variable* variable_of(const Unit& unit, const llvm::Value* root);

/// Whether the access is to one private variable.
bool is_private(const Unit& unit, const Mark& mark);

/// The index of the `Bounds` that the root was passed with: as a parameter, or inside one.
std::optional<std::size_t> bounds_of(Unit& unit, const llvm::Value* root);

/// What one access does with its memory.
Usage usage_of(const Mark& mark);

/// Takes the address arithmetic off `pointer`, and returns the bytes that it added.
llvm::Value* strip_offsets(Builder& builder, llvm::Value*& pointer);

/// The first place at which the root is known.
llvm::Instruction* after_root(llvm::Value* root, llvm::Function& function);

}  // namespace simgpu::sim
