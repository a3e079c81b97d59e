#include "compiler/linking.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Linker/Linker.h>

#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

/// Without a handler of its own, LLVM ends the process at an error.
void keep_errors(const llvm::DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

/// Whether the target that runs the code defines it, or refuses it with a cause of its own.
bool is_from_the_target(const llvm::GlobalObject& object) {
  const llvm::StringRef name = object.getName();
  return name.starts_with("llvm.") || name.starts_with("__") || name.contains("__simgpu_") || name == "vprintf" ||
         name == "cudaGraphSetConditional" || allocates(name) || frees(name) || object.getAddressSpace() == local_space;
}

/// Such as "blur.cl:14", or else `otherwise`.
std::string place_of_use(const llvm::GlobalObject& object, const std::string& otherwise) {
  for (const llvm::User* user : object.users()) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
    if (const llvm::DILocation* at = instruction != nullptr ? instruction->getDebugLoc().get() : nullptr)
      return fmt::format("{}:{}", at->getFilename().str(), at->getLine());
  }
  return otherwise;
}

/// In relocatable code, Clang gives a static variable a suffix once it sees the host use it. The device's functions
/// that came before that still use the plain name.
std::unique_ptr<llvm::Module> read_unit(const TranslationUnit& unit, llvm::LLVMContext& context) {
  if (const unsigned writer = llvm_major_of(unit.bitcode); writer > llvm_major) {
    fail(
        Errc::invalid_module,
        "{} was compiled by a simgpu with LLVM {}, and this one has LLVM {}, which cannot read that; compile it again, "
        "or use a simgpu with LLVM {}",
        unit.name, writer, llvm_major, writer);
  }
  auto module = read_bitcode(unit.bitcode, context);
  // Units may differ in this flag, which the linker would refuse. Each function has it as an attribute too.
  module->setModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz", 0U);
  for (llvm::GlobalVariable& variable : module->globals()) {
    llvm::GlobalVariable* plain = module->getNamedGlobal(without_unit_id(variable.getName().str()));
    if (plain != nullptr && plain != &variable) plain->replaceAllUsesWith(&variable);
  }
  return module;
}

}  // namespace

std::string without_unit_id(const std::string& symbol) {
  return symbol.substr(0, std::min(symbol.find("__intern__"), symbol.find("__static__")));
}

std::optional<std::string> link_into(llvm::Module& module, std::unique_ptr<llvm::Module> other, unsigned flags) {
  std::string errors;
  module.getContext().setDiagnosticHandlerCallBack(keep_errors, &errors);
  const bool failed = llvm::Linker::linkModules(module, std::move(other), flags);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  return failed ? std::optional(errors) : std::nullopt;
}

std::unique_ptr<llvm::Module> join_units(std::span<const TranslationUnit> units, llvm::LLVMContext& context) {
  auto module = read_unit(units.front(), context);
  for (const TranslationUnit& unit : units.subspan(1)) {
    if (const auto errors = link_into(*module, read_unit(unit, context), llvm::Linker::None))
      fail(Errc::compile_failed, "cannot link {}: error: {}", unit.name, *errors);
  }
  return module;
}

void require_definitions(const llvm::Module& module, std::span<const TranslationUnit> units) {
  std::string log;
  for (const llvm::GlobalObject& object : module.global_objects()) {
    if (!object.isDeclaration() || object.use_empty() || is_from_the_target(object)) continue;
    log += fmt::format("\n{}: error: `{}` has no definition in this program", place_of_use(object, units.front().name),
                       llvm::demangle(object.getName()));
  }
  if (!log.empty()) fail(Errc::compile_failed, "cannot link {}:{}", units.front().name, log);
}

}  // namespace simgpu::compiler
