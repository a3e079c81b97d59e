/// PTX computes addresses as integers, and the checks want to know which array or argument each one comes from.
///
/// So each integer that is an address plus offsets gets a twin: the same sums, on a pointer. A variable's address, or
/// what `cvta` gives, is surely an address. A 64-bit argument or load may be one, and is taken for it where it is added
/// to something that cannot be. A wrong guess costs only time, since the twin always has the integer's value. Offsets
/// in shared memory have twins too, but only where they surely come from an array.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace simgpu::ptx {

/// The same integer, with a mark that says that it is an address.
llvm::Value* mark_as_pointer(llvm::IRBuilder<>& builder, llvm::Value* address);

/// For a function whose registers are in SSA form. It takes the marks away.
void recover_pointers(llvm::Function& function);

}  // namespace simgpu::ptx
