#include "devices.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "output.hpp"

namespace simgpu::command {
namespace {

using report::Json;

Json to_json(const std::string& name, const Device& device) {
  const DeviceProperties& is = device.properties();
  return {{"device", name},
          {"backend", to_string(device.backend())},
          {"name", is.name},
          {"vendor", is.vendor},
          {"compute_units", is.compute_units},
          {"global_memory_bytes", is.global_memory_bytes},
          {"max_allocation_bytes", is.max_allocation_bytes},
          {"constant_memory_bytes", is.constant_memory_bytes},
          {"local_memory_bytes", is.local_memory_bytes},
          {"shared_memory_bytes", is.shared_memory_bytes},
          {"private_memory_bytes", is.private_memory_bytes},
          {"max_group_size", is.max_group_size},
          {"max_group_shape", is.max_group_shape},
          {"max_grid_shape", is.max_grid_shape},
          {"resident_items_per_unit", is.resident_items_per_unit},
          {"resident_groups_per_unit", is.resident_groups_per_unit},
          {"base_alignment", is.base_alignment},
          {"has_doubles", is.has_doubles},
          {"architecture", is.architecture}};
}

}  // namespace

void list_devices(bool json) {
  Json devices = Json::array();
  for (const std::string& name : Device::available()) {
    std::optional<Device> device;
    try {
      device = Device::open(name);
    } catch (const Error& error) {
      fmt::print(stderr, "simgpu: cannot open {}: {}\n", name, error.what());
      continue;
    }
    const DeviceProperties& is = device->properties();
    devices.push_back(to_json(name, *device));
    if (json) continue;
    fmt::print("{:<10}{} ({} compute units, {:.0f} GiB, groups of up to {})\n", name, is.name, is.compute_units,
               static_cast<double>(is.global_memory_bytes) / (1 << 30), is.max_group_size);
  }
  if (json) print_json(STDOUT_FILENO, {{"format", 1}, {"devices", devices}});
}

}  // namespace simgpu::command
