/// Runs Clang as a child process, so that a crash on bad source stays outside the user's program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/source.hpp"

namespace simgpu::compiler {

/// Where Clang sees the files that are on no disk.
inline constexpr std::string_view virtual_folder = "/simgpu";
/// Entry N of `BuildOptions::kernels` becomes a variable with this prefix and N, which holds the kernel's address.
inline constexpr std::string_view name_expression_prefix = "__simgpu_kernel_";

struct ClangOutput {
  std::string bitcode;
  std::string log;
  std::vector<std::string> headers;  ///< The files on disk that the source included.
};

/// `SIMGPU_CLANG`, or else the Clang that simgpu was built with, or else one of that version on the path.
SIMGPU_API std::string find_clang();

/// The latest that Clang knows and that `wanted` can run.
SIMGPU_API std::string known_architecture(const std::string& wanted);

ClangOutput run_clang(const std::string& clang, const Source& source);

inline constexpr const char* ptx_triple = "nvptx64-nvidia-cuda";

enum class IrStep : std::uint8_t { optimize, emit_ptx };

/// Gives optimised bitcode, or PTX.
std::string run_clang_on_ir(IrStep step, std::string_view bitcode, const std::string& architecture);

}  // namespace simgpu::compiler
