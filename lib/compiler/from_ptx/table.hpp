#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <span>

namespace simgpu::ptx {

/// The instructions and special registers that are defined as functions, by the OpenCL C in `table/`.
class Table {
 public:
  explicit Table(llvm::Module& module);

  /// Declares the entry of that name in the module. Null if there is none.
  llvm::Function* find(const llvm::Twine& name);
  /// The entry for an opcode and its modifiers, without those that change nothing here.
  llvm::Function* find(std::span<const std::string> words, std::size_t inputs);

  /// Defines what was found, and all that it calls.
  void link();

 private:
  llvm::Function* find_named(std::span<const std::string> words, std::size_t inputs);

  llvm::Module& module_;
  std::unique_ptr<llvm::Module> entries_;
};

}  // namespace simgpu::ptx
