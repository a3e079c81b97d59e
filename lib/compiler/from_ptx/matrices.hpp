#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Emits `mma.sync`, `ldmatrix` or `stmatrix`. Returns false for any other statement.
bool emit_matrices(Builder& builder, Registers& registers, Table& table, const Statement& statement);

}  // namespace simgpu::ptx
