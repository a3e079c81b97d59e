#pragma once

#include "compiler/from_ptx/module/symbols.hpp"

namespace simgpu::ptx {

/// What the functions of one module share.
struct ModuleParts {
  Table& table;
  Lines& lines;
  Symbols& symbols;
  RegisterScopes scopes{};
  unsigned line = 0;  ///< Of the statement that is being translated.
};

/// `body` is what stands between the function's braces. Throws `Malformed`.
void translate_body(ModuleParts& parts, llvm::Function& function, const Statement& head,
                    std::span<const Statement> body);

}  // namespace simgpu::ptx
