#pragma once

namespace simgpu::cudart {

/// Turns the host's crash on the device's memory, or on freed memory, into a finding. Any other crash goes on to the
/// handler that was there before.
void catch_host_faults();

}  // namespace simgpu::cudart
