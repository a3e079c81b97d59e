#pragma once

#include <cstdint>
#include <string>

namespace llvm {
class Module;
}  // namespace llvm

namespace simgpu::sim {

/// Readies LLVM to make and to load code for this machine.
void initialize_host_target();

/// The processor and the LLVM that `compile_for_host`'s results depend on.
std::string host_identity();

enum class Effort : std::uint8_t { none, brief, full };

/// Returns an object file.
std::string compile_for_host(llvm::Module& module, Effort effort);

}  // namespace simgpu::sim
