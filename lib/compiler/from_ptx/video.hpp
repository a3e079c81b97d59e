#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Emits one of the scalar video instructions, whose operands may select a byte or a half. Returns false for any other
/// statement.
bool emit_video(Builder& builder, Registers& registers, const Statement& statement);

}  // namespace simgpu::ptx
