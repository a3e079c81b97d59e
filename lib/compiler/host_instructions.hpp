#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace simgpu::compiler {

struct HostInstruction {
  std::string text;  ///< In Intel's syntax on x86-64. A prefix such as `lock` may be an instruction of its own.
  std::size_t bytes = 0;
};

/// Reads one instruction of this process. The caller keeps other threads out.
std::optional<HostInstruction> disassemble(const void* code);

}  // namespace simgpu::compiler
