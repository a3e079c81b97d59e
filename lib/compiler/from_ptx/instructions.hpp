#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Emits any instruction but a branch, without its guard. Throws `Unsupported`.
void emit_instruction(Builder& builder, Registers& registers, Table& table, Statement statement);

/// Stands in for what cannot be translated. The refusal waits until inlining has shown whether a kernel reaches it, and
/// from which of the user's lines.
void defer_refusal(Builder& builder, const std::string& cause);

}  // namespace simgpu::ptx
