/// How a program's functions and variables are identified. A kernel's code and the variables' first values must agree.
#pragma once

#include <llvm/IR/Module.h>

#include <utility>
#include <vector>

#include "abi/image.hpp"

namespace simgpu::sim {

/// Replaces each function's address, wherever it is not being called, by a number. Returns those functions and numbers.
/// Before that, it replaces each alias by the function or variable that it names.
std::vector<std::pair<llvm::Function*, std::uint64_t>> number_functions(llvm::Module& module);

/// A global's name, element type and size.
Variable describe_global(const llvm::GlobalVariable& global);

/// The `Variable::skew` of an array.
std::uint32_t skew_for(llvm::Align declared);

}  // namespace simgpu::sim
