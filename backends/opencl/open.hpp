#pragma once

#include <simgpu/device.hpp>

#include <simgpu/opencl.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace simgpu::opencl {

/// `which` is what follows the colon in a device's name, or empty. Throws `Errc::unavailable`.
Device open_device(std::string_view which);

/// Empty on a machine with no driver.
std::vector<std::string> device_names();

/// The two calls of `OpenclQuery`.
std::size_t query_length(const detail::OpenclQuery& asked);
void read_query(const detail::OpenclQuery& asked, std::span<std::byte> room, bool measured);

}  // namespace simgpu::opencl
