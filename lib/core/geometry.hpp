#pragma once

#include <optional>

#include "core/state.hpp"

namespace simgpu {

/// What the checks of a launch throw. The cause is for the drop-ins, whose interfaces have a code for each.
class SIMGPU_API LaunchError : public Error {
 public:
  enum class Cause : std::uint8_t { group_size, group_shape, global_size, offset, local_memory, cluster };

  LaunchError(Cause cause, const std::string& message) : Error(Errc::invalid_launch, message), cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// The first one, two or three of the sizes, or none if they are null.
SIMGPU_API Range range_of(std::size_t dimensions, const std::size_t* sizes);

/// Picks the group size if it was left out, and checks the shape against the kernel and the device.
SIMGPU_API backend::Geometry settle_geometry(const detail::KernelState& kernel, const Launch& shape);

/// With more than the portable number, a kernel of a CUDA program must have asked for it.
inline constexpr std::size_t portable_blocks_in_a_cluster = 8, most_blocks_in_a_cluster = 16;
/// Throws a `LaunchError` unless the grid can be cut into clusters of that size.
SIMGPU_API void form_clusters(const detail::KernelState& kernel, const std::array<std::size_t, 3>& size,
                              backend::Geometry& geometry);

/// Checks a group's local memory, from the source, the arguments and the launch together, against the device.
SIMGPU_API void check_local_memory(const detail::KernelState& kernel, const backend::Launch& launch);

/// If a buffer of `bytes` is too large for the parameter, the words that say so after the buffer's name.
SIMGPU_API std::optional<std::string> excess_constant_memory(const detail::KernelState& kernel,
                                                             const Parameter& parameter, std::size_t bytes);

}  // namespace simgpu
