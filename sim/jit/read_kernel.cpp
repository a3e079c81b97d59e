#include "jit/read_kernel.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir.hpp"

namespace simgpu::sim {
namespace {

bool names_function(const llvm::Value* value) {
  if (llvm::isa<llvm::GlobalValue>(value)) return !llvm::isa<llvm::GlobalVariable>(value);
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant != nullptr && llvm::any_of(constant->operands(), names_function);
}

/// Returns false if the whole module is needed. A function's address is its number among all whose addresses are taken.
bool read_callees(llvm::Function* kernel) {
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (llvm::errorToBool(reached[i]->materialize())) return false;
    for (llvm::Instruction& instruction : llvm::instructions(*reached[i])) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (llvm::any_of(call != nullptr ? call->args() : instruction.operands(), names_function)) return false;
      if (call == nullptr || call->isInlineAsm()) continue;
      if (call->getCalledFunction() == nullptr) return false;
      reached.insert(call->getCalledFunction());
    }
  }
  return true;
}

}  // namespace

std::unique_ptr<llvm::Module> read_kernel(std::string_view bitcode, llvm::StringRef symbol,
                                          llvm::LLVMContext& context) {
  auto lazy = llvm::expectedToOptional(llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, "program"), context));
  if (lazy && read_callees((*lazy)->getFunction(symbol))) {
    for (llvm::Function& function : **lazy) {
      if (!function.isMaterializable()) continue;
      function.deleteBody();
      function.setComdat(nullptr);
    }
    if (!llvm::errorToBool((*lazy)->materializeAll())) return std::move(*lazy);
  }
  return compiler::read_bitcode(bitcode, context);
}

}  // namespace simgpu::sim
