/// How an OpenCL C kernel in PTX is launched. Modules hold such PTX, so this is part of their format.
///
/// A `local` pointer is a 32-bit offset into dynamic shared memory. After the kernel's own parameters comes one more,
/// a `GridDetails`.
#pragma once

#include <array>
#include <cstdint>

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

}  // namespace simgpu
