/// The host as a device that has memory and runs each transfer at once, so that buffers are the same code there.
#pragma once

#include "core/state.hpp"

namespace simgpu {

const std::shared_ptr<detail::DeviceState>& host_device();

struct FreeBytes {
  void operator()(std::byte* bytes) const;
};
using HostBytes = std::unique_ptr<std::byte, FreeBytes>;

/// Uninitialised, and aligned for any element. Throws `Errc::out_of_memory`.
HostBytes allocate_on_host(std::size_t bytes);

}  // namespace simgpu
