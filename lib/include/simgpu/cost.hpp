/// What a piece of work asks of a device, counted by the simulator.
#pragma once

#include <simgpu/device.hpp>

#include <cstdint>
#include <functional>
#include <iosfwd>

namespace simgpu::sim {

/// Counts that are the same on every host. None of them is a time.
///
/// A request is one load or store by one warp. Global memory serves it in sectors of 32 bytes. Local (shared) memory
/// serves it in passes, and needs another pass for each further word that the request has in one of its 32 banks.
struct Cost {
  std::uint64_t launches = 0;
  std::uint64_t allocations = 0;
  std::uint64_t uploaded_bytes = 0;
  std::uint64_t downloaded_bytes = 0;
  std::uint64_t host_waits = 0;  ///< For the device, a queue or an event, and in transfers that block.

  std::uint64_t global_load_requests = 0;
  std::uint64_t global_load_sectors = 0;
  std::uint64_t global_store_requests = 0;
  std::uint64_t global_store_sectors = 0;
  std::uint64_t local_load_requests = 0;
  std::uint64_t local_load_passes = 0;
  std::uint64_t local_store_requests = 0;
  std::uint64_t local_store_passes = 0;
  std::uint64_t active_lanes = 0;  ///< In all those requests together. A whole warp has 32.

  bool operator==(const Cost&) const = default;
};

/// Prints the counts that are not 0, on one line.
SIMGPU_API std::ostream& operator<<(std::ostream& out, const Cost& cost);

/// Waits for the device, calls `work`, waits again, and returns what was asked of the device between the two waits.
///
/// The waits throw findings as any wait does. A device of another backend, or one with no checks, is
/// `Errc::invalid_argument`. A kernel whose traffic cannot be counted is `Errc::unsupported`.
[[nodiscard]] SIMGPU_API Cost cost_of(const Device& device, const std::function<void()>& work);

}  // namespace simgpu::sim
