#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace simgpu::sim {

/// A function that compiled kernels call, by its name after `service_prefix`.
struct Service {
  std::string_view name;
  std::uintptr_t address;
};

std::vector<Service> services();

}  // namespace simgpu::sim
