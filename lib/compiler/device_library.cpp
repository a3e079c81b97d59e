#include "compiler/device_library.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/IRSymtab.h>
#include <llvm/Support/MemoryBuffer.h>

#include <array>
#include <set>

#include <llvm/Analysis/ValueTracking.h>
#include "compiler/ir.hpp"
#include "compiler/linking.hpp"
#include "compiler/llvm_version.hpp"
#include "config.hpp"
#include "module/embedded.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

constexpr llvm::StringLiteral library_mark = "simgpu.library";

/// simgpu's library calls libclc's own version of a function that it replaces by this and the function's symbol.
constexpr llvm::StringLiteral original_prefix = "__clc_original";

/// libclc's sources cannot carry notes, so those of its built-in functions stand here, for all of their overloads.
void add_libclc_notes(llvm::Function& function) {
  struct Note {
    llvm::StringRef mangled_name, attribute, value;
  };
  static constexpr std::array notes{
      Note{"_Z6select", moves_bits_attribute, "2"},         Note{"_Z9bitselect", moves_bits_attribute, "2"},
      Note{"_Z7shuffle", moves_bits_attribute, "1"},        Note{"_Z8shuffle2", moves_bits_attribute, "2"},
      Note{"_Z6rotate", moves_bits_attribute, "1"},         Note{"_Z9normalize", mixes_lanes_attribute, ""},
      Note{"_Z14fast_normalize", mixes_lanes_attribute, ""}};
  for (const Note& note : notes) {
    if (function.getName().starts_with(note.mangled_name)) function.addFnAttr(note.attribute, note.value);
  }
}

bool needs_libclc(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    const bool builtin = function.getName().starts_with("_Z") || function.getName().starts_with("__clc_");
    return builtin && function.isDeclaration() && !function.use_empty();
  });
}

/// Opening a library takes as long as compiling a small kernel, and reading its symbols next to no time.
bool may_define_any(std::string_view library, const llvm::Module& module) {
  const auto contents = llvm::cantFail(llvm::getBitcodeFileContents(llvm::MemoryBufferRef(library, "library")));
  if (contents.Symtab.empty()) return true;
  const llvm::irsymtab::Reader symbols(contents.Symtab, contents.StrtabForSymtab);
  return llvm::any_of(symbols.module_symbols(0), [&](const auto& symbol) {
    const llvm::GlobalValue* own = symbol.isUndefined() ? nullptr : module.getNamedValue(symbol.getIRName());
    return own != nullptr && own->isDeclaration();
  });
}

void link_libclc(llvm::Module& module) {
  const std::string path = libclc_path();
  const auto file = llvm::MemoryBuffer::getFile(path, false, false);
  if (!file) {
    fail(Errc::unavailable,
         "cannot read libclc's built-in functions at {}: {}; install it (Debian: apt install libclc-{}) or set "
         "SIMGPU_LIBCLC to its nvptx64--nvidiacl.bc",
         path, file.getError().message(), llvm_major);
  }
  if (const unsigned writer = llvm_major_of((*file)->getBuffer()); writer > llvm_major) {
    fail(Errc::unavailable,
         "{0} is of libclc {1}, which simgpu's LLVM {2} cannot read; install libclc-{2}, or set SIMGPU_LIBCLC to its "
         "nvptx64--nvidiacl.bc",
         path, writer, llvm_major);
  }
  auto libclc = open_library((*file)->getBuffer(), module.getContext());
  for (const llvm::Function& function : module) {
    llvm::StringRef name = function.getName();
    llvm::Function* original = name.consume_front(original_prefix) ? libclc->getFunction(name) : nullptr;
    if (original != nullptr) original->setName(function.getName());
  }
  link_library(module, std::move(libclc));
  for (llvm::Function& function : module) {
    if (is_library(function)) add_libclc_notes(function);
  }
}

}  // namespace

void take_notes(llvm::Module& module) {
  llvm::GlobalVariable* notes = module.getNamedGlobal("llvm.global.annotations");
  if (notes == nullptr) return;
  for (const llvm::Use& entry : notes->getInitializer()->operands()) {
    auto* note = llvm::cast<llvm::ConstantStruct>(entry);
    llvm::StringRef text;
    llvm::getConstantStringInfo(note->getOperand(1), text);
    const auto [name, value] = text.split('=');
    auto* function = llvm::dyn_cast<llvm::Function>(note->getOperand(0)->stripPointerCasts());
    if (function != nullptr && name.starts_with("simgpu-")) function->addFnAttr(name, value);
  }
  notes->eraseFromParent();
}

std::string libclc_path() { return usable_libclc(environment("SIMGPU_LIBCLC").value_or(SIMGPU_LIBCLC_PATH)); }

std::unique_ptr<llvm::Module> open_library(std::string_view bitcode, llvm::LLVMContext& context) {
  auto library = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, "library"), context);
  if (!library) {
    fail(Errc::unavailable, "cannot read a library of built-in functions: {}; check that libclc is version {}",
         llvm::toString(library.takeError()), llvm_major);
  }
  take_notes(**library);
  return std::move(*library);
}

void link_library(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  std::set<const llvm::GlobalObject*> present;
  for (const llvm::GlobalObject& object : module.global_objects()) {
    if (!object.isDeclaration()) present.insert(&object);
  }
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  llvm::LLVMContext& context = module.getContext();
  if (const auto errors = link_into(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    fail_internally("cannot link the built-in functions: " + *errors);
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration() || present.contains(&object)) continue;
    object.setComdat(nullptr);
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
    object.setMetadata(library_mark, llvm::MDNode::get(context, {}));
  }
}

void link_device_library(llvm::Module& module) {
  const std::string_view library = embedded::device_library().front().contents;
  if (may_define_any(library, module)) link_library(module, open_library(library, module.getContext()));
  if (needs_libclc(module)) link_libclc(module);
}

bool is_library(const llvm::GlobalObject& object) { return object.getMetadata(library_mark) != nullptr; }

}  // namespace simgpu::compiler
