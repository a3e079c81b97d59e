#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <string_view>

namespace simgpu::compiler {

/// On a library function whose result has the bits of its first arguments, moved about. The value is their number.
inline constexpr llvm::StringLiteral moves_bits_attribute = "simgpu-moves-bits";
/// On one in which each lane of the result depends on every lane of the arguments.
inline constexpr llvm::StringLiteral mixes_lanes_attribute = "simgpu-mixes-lanes";
/// On one whose accesses are an asynchronous copy's.
inline constexpr llvm::StringLiteral asynchronous_attribute = "simgpu-asynchronous";

/// As metadata on the address of a vector's lane whose index may be outside it. It holds the number of lanes.
inline constexpr llvm::StringLiteral lanes_note = "simgpu-lanes";
/// On a function, or as metadata on a load, that reads through the read-only cache.
inline constexpr llvm::StringLiteral read_only_note = "simgpu-read-only";
/// As metadata on a store of PTX: it stores what was loaded, unchanged. With the second, that is a part of a struct's
/// copy.
inline constexpr llvm::StringLiteral moves_note = "simgpu-moves", copies_note = "simgpu-copies";
/// On a function that is one PTX instruction.
inline constexpr llvm::StringLiteral instruction_attribute = "simgpu-instruction";

/// On a declaration that stands for something that the simulator cannot run. Its value says what.
inline constexpr llvm::StringLiteral refusal_attribute = "simgpu-refusal";

/// Turns simgpu's `annotate` attributes into those above. Their list would otherwise keep every function on it.
void take_notes(llvm::Module& module);

/// `SIMGPU_LIBCLC`, or else the file that simgpu was built with.
std::string libclc_path();

/// Defines the built-in functions that the module calls: from simgpu's library where it has them, else from libclc.
void link_device_library(llvm::Module& module);

/// Opens a library so that only what is later linked gets read. `bitcode` must outlive the result.
std::unique_ptr<llvm::Module> open_library(std::string_view bitcode, llvm::LLVMContext& context);

/// Defines what the module declares and `library` has, as internal library code.
void link_library(llvm::Module& module, std::unique_ptr<llvm::Module> library);

/// Whether the function or variable came from a library, not from the user's source.
bool is_library(const llvm::GlobalObject& object);

}  // namespace simgpu::compiler
