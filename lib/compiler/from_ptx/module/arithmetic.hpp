#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Emits the commonest instructions as plain IR, in place of calls of the table, so that the checks can follow
/// addresses and single bits through them. Returns false for any other statement.
bool emit_arithmetic(Builder& builder, Registers& registers, const Statement& statement);

}  // namespace simgpu::ptx
