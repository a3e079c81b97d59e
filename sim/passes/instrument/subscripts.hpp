/// What the address arithmetic of an access tells of the source's own subscripts and members.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Value.h>

#include <cstdint>

namespace simgpu::sim {

struct Subscript {
  llvm::Value* index;
  std::uint64_t length;
  std::uint64_t bytes;  ///< Of the whole array.
};

/// The indices into declared arrays that lead to an access through `pointer`, but for constants that are in range.
/// Those from before a step of a flat pointer are left out, and so are trailing members of no more than one element.
llvm::SmallVector<Subscript> subscripts_of(const llvm::Value* pointer);

/// Whether the last step to the address picks a member of a struct.
bool names_member(const llvm::Value* pointer);

}  // namespace simgpu::sim
