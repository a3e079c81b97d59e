#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/from_ptx/table.hpp"
#include "ptx/declaration.hpp"

#include <vector>

#include "compiler/from_ptx/unsupported.hpp"

namespace simgpu::ptx {

using Builder = llvm::IRBuilder<>;

struct Register {
  llvm::AllocaInst* cell = nullptr;  ///< It holds bits of no type.
  bool is_parameter = false;      ///< The cell stands for a `.param`, which instructions name as if it were in memory.
  llvm::Value* symbol = nullptr;  ///< In its place, the address of a variable or a function.
};

/// What is declared between two braces.
struct RegisterScope {
  /// `%r<3>` declares %r0, %r1 and %r2, which get their cells on first use.
  struct Numbered {
    std::uint64_t count;
    unsigned bits, lanes;
  };

  llvm::StringMap<Register> names;
  llvm::StringMap<Numbered> numbered;
};

/// One for each brace that is still open. The statements of one function's inline PTX share them.
using RegisterScopes = std::vector<RegisterScope>;

/// Reads and writes the operands of a function's instructions, or of one `asm` statement's.
class Registers {
 public:
  Registers(Builder& builder, Table& table, RegisterScopes& scopes);

  void open_scope() { scopes_.emplace_back(); }
  void close_scope();
  /// One of an `asm` statement's own operands, whose name begins with `$`.
  void declare_operand(const std::string& name, unsigned bits) { operands_[name] = make(bits); }
  void declare(const Declaration& declared);
  /// A `.param` that is one number, and whose address nothing takes.
  void declare_parameter(const Declaration& declared);
  void define(const std::string& name, llvm::Value* address) { scopes_.back().names[name] = {.symbol = address}; }
  /// It has nothing if the name is not declared.
  [[nodiscard]] Register find(llvm::StringRef name);
  /// Whether it names a predicate, perhaps after `!`.
  [[nodiscard]] bool is_predicate(llvm::StringRef name);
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
  Register make(unsigned bits);
  llvm::Value* read_special(llvm::StringRef name);

  Builder& builder_;
  Table& table_;
  RegisterScopes& scopes_;
  llvm::StringMap<Register> operands_;
};

}  // namespace simgpu::ptx
