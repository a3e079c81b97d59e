/// How an OpenCL C kernel in PTX is launched. Modules hold such PTX, so this is part of their format.
///
/// A `local` pointer is a 32-bit offset into dynamic shared memory. After the kernel's own parameters comes one more,
/// a `GridDetails`.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace simgpu {

/// What OpenCL's work-item functions need beyond CUDA's registers.
struct GridDetails {
  std::array<std::uint64_t, 3> offset{};
  std::uint64_t dimensions = 1;
  /// Along y and z, CUDA allows fewer groups than OpenCL, so a launch may come in parts.
  std::array<std::uint64_t, 2> first_group{}, groups{};
};

/// What the start of dynamic shared memory is a multiple of: the size of the widest vector.
inline constexpr unsigned local_memory_alignment = 128;

/// Begins each of the PTX's first lines that has the symbol of a kernel that must not be launched, and the cause.
inline constexpr std::string_view refusal_mark = "// refused ";

/// The cause for each such symbol.
inline std::map<std::string, std::string> refused_kernels(std::string_view ptx) {
  std::map<std::string, std::string> causes;
  while (ptx.starts_with(refusal_mark)) {
    ptx.remove_prefix(refusal_mark.size());
    const std::string_view line = ptx.substr(0, ptx.find('\n'));
    causes.emplace(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
    ptx = ptx.substr(ptx.find('\n') + 1);
  }
  return causes;
}

}  // namespace simgpu
