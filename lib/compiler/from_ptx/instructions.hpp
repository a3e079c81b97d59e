#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Emits any instruction but a branch, without its guard. Throws `Unsupported`.
void emit_instruction(Builder& builder, Registers& registers, Table& table, Statement statement);

}  // namespace simgpu::ptx
