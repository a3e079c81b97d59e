#pragma once

#include <simgpu/opencl.hpp>

namespace simgpu::sim {

/// Answers one of OpenCL's queries about an object of the library's on the simulator.
std::vector<std::byte> answer_query(const detail::OpenclQuery& asked);

}  // namespace simgpu::sim
