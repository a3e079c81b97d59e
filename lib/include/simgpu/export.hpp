#pragma once

/// Marks what the shared library exports. Every other symbol is hidden.
#define SIMGPU_API __attribute__((visibility("default")))

/// Names in `detail` are no part of the interface and may change in any release.
namespace simgpu::detail {
struct Access;
}  // namespace simgpu::detail
