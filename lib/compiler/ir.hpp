/// What every pass needs, for either target.
#pragma once

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::compiler {

/// NVPTX's address spaces, which the IR of both languages uses.
enum AddressSpace : std::uint8_t { generic_space = 0, global_space = 1, local_space = 3, constant_space = 4 };

/// The function's instructions of one class, as a list that stays valid while the function changes.
template <class T>
std::vector<T*> collect(llvm::Function& function) {
  std::vector<T*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<T>(&instruction)) found.push_back(match);
  }
  return found;
}

template <class T>
std::vector<T*> collect(llvm::Module& module) {
  std::vector<T*> found;
  for (llvm::Function& function : module) llvm::append_range(found, collect<T>(function));
  return found;
}

/// The direct calls of the function of that name, if there is one.
std::vector<llvm::CallInst*> calls_of(llvm::Module& module, llvm::StringRef name);

/// Whether it names `malloc` or an `operator new`.
inline bool allocates(llvm::StringRef name) {
  return name == "malloc" || name.starts_with("_Znw") || name.starts_with("_Zna");
}
/// Whether it names `free` or an `operator delete`.
inline bool frees(llvm::StringRef name) {
  return name == "free" || name.starts_with("_Zdl") || name.starts_with("_Zda");
}

/// Puts `value` in the instruction's place, and erases the instruction.
void replace(llvm::Instruction* instruction, llvm::Value* value);

/// Moves the function's name and body to a new one that has the `added` parameters last.
llvm::Function* with_more_parameters(llvm::Function& old, llvm::ArrayRef<llvm::Type*> added);

/// Erases `old`, and has its callers call `longer` and pass on their own last `count` parameters.
void redirect_calls(llvm::Function& old, llvm::Function& longer, unsigned count);

/// Erases the internal functions and variables that nothing external reaches.
void remove_unused(llvm::Module& module);

/// Throws `Errc::internal` if `step` has left the module malformed.
void verify(const llvm::Module& module, std::string_view step);

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context);
/// The version of the LLVM that wrote it, or 0 if it does not tell.
unsigned llvm_major_of(std::string_view bitcode);
std::string write_bitcode(const llvm::Module& module);

}  // namespace simgpu::compiler
