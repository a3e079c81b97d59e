#pragma once

#include <simgpu/export.hpp>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace simgpu {

/// How a buffer may be used, with OpenCL's meanings and numbers. Combine them with `|`, at most one of each group; a
/// contradictory set is `Errc::invalid_argument`. Later releases may add flags.
enum class MemoryFlags : std::uint32_t {  // NOLINT(performance-enum-size)
  // What kernels may do. On the simulator, one that does more has an `access-flags` finding.
  read_write = 1,
  write_only = 2,
  read_only = 4,

  /// The buffer stands on the mutable, contiguous range that it is made from, which must outlive it. That range is
  /// current only while the buffer is mapped. The buffer cannot outgrow it.
  use_host_ptr = 8,
  /// The buffer has memory that the host reaches quickly when it is mapped.
  alloc_host_ptr = 16,
  /// The buffer begins as a copy of the host's data, as one made from a range does anyway. It may join
  /// `alloc_host_ptr`.
  copy_host_ptr = 32,

  // What the host may do once the buffer is made. Filling, and copying within a device, are always allowed.
  host_write_only = 128,
  host_read_only = 256,
  host_no_access = 512,
};

/// The flags of either.
constexpr MemoryFlags operator|(MemoryFlags a, MemoryFlags b) noexcept {
  return static_cast<MemoryFlags>(static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b));
}

/// The flags of both.
constexpr MemoryFlags operator&(MemoryFlags a, MemoryFlags b) noexcept {
  return static_cast<MemoryFlags>(static_cast<std::uint32_t>(a) & static_cast<std::uint32_t>(b));
}

/// Every other flag.
constexpr MemoryFlags operator~(MemoryFlags flags) noexcept {
  return static_cast<MemoryFlags>(~static_cast<std::uint32_t>(flags));
}

/// Adds flags.
constexpr MemoryFlags& operator|=(MemoryFlags& a, MemoryFlags b) noexcept { return a = a | b; }

/// Whether `flags` has all of `wanted`.
constexpr bool has(MemoryFlags flags, MemoryFlags wanted) noexcept { return (flags & wanted) == wanted; }

/// Such as "read_only|host_no_access".
SIMGPU_API std::string to_string(MemoryFlags flags);
/// Prints `to_string(flags)`.
SIMGPU_API std::ostream& operator<<(std::ostream& out, MemoryFlags flags);

/// What a buffer is made with, beside its contents.
struct BufferOptions {
  std::string label{};  ///< Names the buffer in findings and errors.
  MemoryFlags flags = MemoryFlags::read_write;
};

}  // namespace simgpu
