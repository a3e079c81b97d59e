#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/from_ptx/inline_asm.hpp"
#include "compiler/from_ptx/instructions.hpp"
#include "compiler/ir.hpp"
#include "compiler/llvm_version.hpp"
#include "passes/passes.hpp"
#include "passes/unit.hpp"

namespace simgpu::sim {
namespace {

/// An intrinsic's name is nearly its instruction's.
llvm::Function* entry_for(const llvm::Function& intrinsic, ptx::Table& table) {
  llvm::StringRef name = intrinsic.getName();
  if (name == "llvm.trap" || name == "llvm.debugtrap") return table.find("trap");
  if (name == "llvm.nvvm.rsqrt.approx.ftz.f") return table.find("flushed_rsqrt");
  if (!name.consume_front("llvm.nvvm.") || name.contains("ftz")) return nullptr;
  name.consume_front("read.ptx.");
  std::vector<std::string> words;
  for (const llvm::StringRef word : llvm::split(name, '.')) words.push_back(word.str());
  if (words.back() == "f") words.back() = "f32";
  if (words.back() == "d") words.back() = "f64";
  if (name == "prmt") words.emplace_back("b32");
  llvm::Function* entry = table.find(words, intrinsic.arg_size());
  return entry != nullptr && entry->getFunctionType() == intrinsic.getFunctionType() ? entry : nullptr;
}

}  // namespace

void translate_ptx(Unit& unit) {
  compiler::name_barriers(unit.ir);
  ptx::Table table(unit.ir);
  llvm::DenseMap<const llvm::Function*, ptx::RegisterScopes> scopes;
  for (auto* call : compiler::collect<llvm::CallInst>(unit.ir)) {
    if (!call->isInlineAsm()) {
      llvm::Function* entry =
          call->getCalledFunction()->isIntrinsic() ? entry_for(*call->getCalledFunction(), table) : nullptr;
      if (entry != nullptr) call->setCalledFunction(entry);
      continue;
    }
    try {
      ptx::translate_inline_asm(call, table, scopes[call->getFunction()]);
    } catch (const ptx::Unsupported& obstacle) {
      Builder builder(call);
      ptx::defer_refusal(builder, obstacle.what());
      compiler::replace(call, call->use_empty() ? nullptr : llvm::Constant::getNullValue(call->getType()));
    }
  }
  table.link();
}

}  // namespace simgpu::sim
