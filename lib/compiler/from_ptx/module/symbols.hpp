/// The variables and functions of a PTX module.
#pragma once

#include <llvm/IR/ValueHandle.h>

#include "compiler/from_ptx/module/lines.hpp"
#include "compiler/from_ptx/registers.hpp"

namespace simgpu::ptx {

/// Throws `Malformed`.
Declaration declared_by(const Statement& directive, const Operand& name);
Declaration declared_by(const Statement& parameter);

/// The type that a function's parameter or result has in IR: an integer if it has up to 8 bytes, and else a pointer.
llvm::Type* passed_type(llvm::LLVMContext& context, std::uint64_t bytes);
/// Whether a kernel's parameter may be an address.
bool may_be_pointer(const Declaration& parameter);

class Symbols {
 public:
  Symbols(llvm::Module& module, Lines& lines) : module_(module), lines_(lines) {}

  /// Each declares it in `scopes.back()`. Those that are not static are the same in every unit.
  void add_variable(RegisterScopes& scopes, const Statement& directive, const Operand& name);
  llvm::Function* add_function(RegisterScopes& scopes, const Statement& head);

 private:
  llvm::Constant* first_value(const RegisterScopes& scopes, const Declaration& declared, llvm::StringRef text);
  llvm::Constant* element(const RegisterScopes& scopes, const Declaration& declared, llvm::StringRef text);
  [[nodiscard]] llvm::FunctionType* type_of(const Statement& head) const;

  llvm::Module& module_;
  Lines& lines_;
  llvm::StringMap<llvm::GlobalObject*> linked_;
};

}  // namespace simgpu::ptx
