#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// A PTX type such as `s32`.
struct ValueType {
  char kind = 'b';
  unsigned bits = 0;

  /// The last of the statement's modifiers.
  static ValueType of(const Statement& statement);
};

/// Emits `ld`, `ldu`, `st`, `atom` or `red`. Returns false for any other statement.
bool emit_memory_access(Builder& builder, Registers& registers, const Statement& statement);

}  // namespace simgpu::ptx
