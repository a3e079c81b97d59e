#include <llvm/IR/Constants.h>

#include "compiler/ir.hpp"
#include "compiler/passes/passes.hpp"

namespace simgpu::compiler {

void add_group_scratch(llvm::Module& module) {
  constexpr unsigned most_sub_groups = 128;
  const auto calls = calls_of(module, "__simgpu_group_scratch");
  if (calls.empty()) return;
  llvm::Type* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), most_sub_groups);
  auto* scratch =
      new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(type),
                               "simgpu_group_scratch", nullptr, llvm::GlobalValue::NotThreadLocal, local_space);
  scratch->setAlignment(llvm::Align(sizeof(std::uint64_t)));
  for (llvm::CallInst* call : calls) replace(call, scratch);
}

}  // namespace simgpu::compiler
