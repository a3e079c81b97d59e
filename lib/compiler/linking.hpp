#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "module/module.hpp"

namespace simgpu::compiler {

/// LLVM's linker, with `flags` of `llvm::Linker::Flags`. Gives its errors, if it fails.
std::optional<std::string> link_into(llvm::Module& module, std::unique_ptr<llvm::Module> other, unsigned flags);

/// In relocatable code, a name with internal linkage ends in its unit's id.
std::string without_unit_id(const std::string& symbol);

/// The units as one module. Throws `Errc::compile_failed` for a name that two define.
std::unique_ptr<llvm::Module> join_units(std::span<const TranslationUnit> units, llvm::LLVMContext& context);

/// Throws `Errc::compile_failed` if the module, which has its libraries, uses a name of the user's that none defines.
void require_definitions(const llvm::Module& module, std::span<const TranslationUnit> units);

}  // namespace simgpu::compiler
