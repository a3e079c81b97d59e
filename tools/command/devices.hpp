#pragma once

namespace simgpu::command {

/// `simgpu devices`. Its JSON is what `sim::Profile::load` reads.
void list_devices(bool json);

}  // namespace simgpu::command
