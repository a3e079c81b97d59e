#pragma once

#include <simgpu/finding.hpp>

namespace simgpu::sim {

/// Throws a `Fault` for a wait that the program has asked for. A handler that names that very type has taken the
/// findings on purpose. After any other, or none, they go to `simgpu check`.
[[noreturn]] void throw_awaited_fault(std::vector<Finding> findings, const void* drafts_owner);

}  // namespace simgpu::sim
