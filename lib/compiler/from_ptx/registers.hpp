#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/from_ptx/table.hpp"
#include "ptx/parser.hpp"

#include <vector>

#include "compiler/from_ptx/unsupported.hpp"

namespace simgpu::ptx {

using Builder = llvm::IRBuilder<>;

struct Register {
  llvm::Value* cell = nullptr;  ///< 64 bits of no type.
  bool is_predicate = false;
};

/// The registers that a function's `asm` statements have declared so far, for each brace that is still open.
using RegisterScopes = std::vector<llvm::StringMap<Register>>;

/// Reads and writes the operands of one `asm` statement's instructions.
class Registers {
 public:
  Registers(Builder& builder, Table& table, RegisterScopes& scopes);

  void open_scope() { scopes_.emplace_back(); }
  void close_scope();
  /// A name that begins with `$` is one of the statement's own operands.
  void declare(const std::string& name, bool is_predicate = false);
  [[nodiscard]] bool is_predicate(llvm::StringRef name) const { return find(name).is_predicate; }
  /// A register, a special register, a number or an expression, as a `type`.
  llvm::Value* read(llvm::StringRef name, llvm::Type* type);
  /// A vector operand is packed into one value, lowest part first.
  llvm::Value* read(const Operand& operand, llvm::Type* type);
  llvm::Value* read_predicate(llvm::StringRef name);
  llvm::Value* read_address(const Operand& operand, bool may_be_shared);
  void write(llvm::StringRef name, llvm::Value* value);
  /// A vector operand gets the value's parts, and a pair its lower and upper 32 bits.
  void write(const Operand& operand, llvm::Value* value);

  /// The value with the same low bits.
  llvm::Value* reinterpret(llvm::Value* value, llvm::Type* type);

 private:
  [[nodiscard]] Register find(llvm::StringRef name) const;

  Builder& builder_;
  Table& table_;
  RegisterScopes& scopes_;
  llvm::StringMap<Register> operands_;
};

}  // namespace simgpu::ptx
