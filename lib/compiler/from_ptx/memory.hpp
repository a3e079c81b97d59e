#pragma once

#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// A PTX type such as `s32`.
struct ValueType {
  char kind = 'b';  ///< The type's first letter, or `h` for a real of 16 bits or a pair of them.
  unsigned bits = 0;

  /// The last of the statement's modifiers.
  static ValueType of(const Statement& statement);
  /// An integer type for all but `f32` and `f64`.
  [[nodiscard]] llvm::Type* in_ir(llvm::LLVMContext& context) const;
};

/// Emits `ld`, `ldu`, `st`, `atom` or `red`. Returns false for any other statement.
bool emit_memory_access(Builder& builder, Registers& registers, Table& table, const Statement& statement);

}  // namespace simgpu::ptx
