#pragma once

#include <llvm/IR/Module.h>

#include <vector>

namespace simgpu::sim {

/// The module's defined functions, each after those that it calls. Those in a cycle get `recursive_attribute`.
std::vector<llvm::Function*> callees_first(llvm::Module& module);

}  // namespace simgpu::sim
