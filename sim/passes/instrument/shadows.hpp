/// A value's shadow has its shape, in integers, with a bit set for each bit that is uninitialised.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "passes/primitives.hpp"

namespace simgpu::sim {

llvm::Type* shadow_type(llvm::Type* type);

/// An i1: whether any bit is set.
llvm::Value* any_bit(Builder& builder, llvm::Value* shadow);

/// The shadow of `type` with every bit set if `condition` is, lane by lane where their lanes match.
llvm::Value* all_bits_if(Builder& builder, llvm::Value* condition, llvm::Type* type);

/// The shadow of an instruction that only computes, from its operands'.
llvm::Value* compute_shadow(Builder& builder, llvm::Instruction& instruction,
                            llvm::function_ref<llvm::Value*(llvm::Value*)> shadow_of);

}  // namespace simgpu::sim
