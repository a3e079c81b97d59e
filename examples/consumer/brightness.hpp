#pragma once

#include <simgpu/simgpu.hpp>

#include <cstdint>

/// The number of pixels above `threshold`, in an image on a device.
std::uint32_t count_bright(const simgpu::View2D<const std::uint8_t>& image, std::uint8_t threshold);
