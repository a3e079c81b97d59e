#pragma once

#include <simgpu/device.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace simgpu::opencl {

/// `which` is what follows the colon in a device's name, or empty. Throws `Errc::unavailable`.
Device open_device(std::string_view which);

/// Empty on a machine with no driver.
std::vector<std::string> device_names();

}  // namespace simgpu::opencl
