#pragma once

#include <cstdint>

#include "abi/services.hpp"

namespace simgpu::sim {

/// What compiled code calls.
std::uintptr_t address_of(Service service);

}  // namespace simgpu::sim
