/// All that differs between LLVM 19 and LLVM 22. The rest of simgpu is written for what they share.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace llvm {
class DIBuilder;
}

namespace simgpu::compiler {

inline constexpr unsigned llvm_major = LLVM_VERSION_MAJOR;

/// What Clang needs for OpenCL C, so that it accesses three lanes of a vector of three.
[[nodiscard]] std::vector<std::string> opencl_version_flags();

/// The file of libclc's to link, given the path of its nvptx64--nvidiacl.bc.
[[nodiscard]] std::string usable_libclc(const std::string& path);

/// Gives a module that was just read the form that the passes expect, whichever Clang wrote it. Its functions must be
/// materialised. In that form a kernel is one function, with C's calling convention, that `is_kernel` knows.
void normalize(llvm::Module& module);

[[nodiscard]] bool is_kernel(const llvm::Function& function);
/// What `__launch_bounds__` allows, or 0.
[[nodiscard]] std::size_t max_group_size(const llvm::Function& kernel);
/// `required_group` is zeros if any size will do.
void mark_kernel(llvm::Function& function, const std::array<std::size_t, 3>& required_group = {});
void unmark_kernels(llvm::Module& module);
/// Marks the kernels as NVPTX's code generator wants them. It undoes a part of `normalize`.
void expose_kernels(llvm::Module& module);

/// Has each barrier call the intrinsic that is named after its instruction in PTX, or `barrier0` for `__syncthreads`.
void name_barriers(llvm::Module& module);

void set_triple(llvm::Module& module, llvm::StringRef triple);
/// Also sets NVPTX's data layout.
void set_nvptx_target(llvm::Module& module, llvm::StringRef triple);

/// `name` begins with "llvm.".
[[nodiscard]] llvm::Intrinsic::ID intrinsic_named(llvm::StringRef name);
[[nodiscard]] llvm::Function* declare_intrinsic(llvm::Module& module, llvm::Intrinsic::ID id,
                                                llvm::ArrayRef<llvm::Type*> types = {});

void mark_not_captured(llvm::Argument& pointer);

[[nodiscard]] bool is_opencl(const llvm::DICompileUnit& unit);

/// Tells a debugger where the variable is, from `before` on.
void declare_variable(llvm::DIBuilder& builder, llvm::Value* storage, llvm::DILocalVariable* variable,
                      llvm::DIExpression* expression, const llvm::DILocation* at, llvm::Instruction* before);

}  // namespace simgpu::compiler
