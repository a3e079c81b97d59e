#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/from_ptx/table.hpp"
#include "ptx/parser.hpp"

#include <stdexcept>

namespace simgpu::ptx {

using Builder = llvm::IRBuilder<>;

/// PTX that cannot be translated. The message completes "it has ...".
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The registers of one `asm` statement. Each is 64 bits of no type.
class Registers {
 public:
  Registers(Builder& builder, Table& table) : builder_(builder), table_(table) {}

  void declare(const std::string& name);
  /// A register, a special register or a number, as a `type`.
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
  Builder& builder_;
  Table& table_;
  llvm::StringMap<llvm::Value*> cells_;
};

}  // namespace simgpu::ptx
