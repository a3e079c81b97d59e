#pragma once

#include <memory>

#include "core/backend.hpp"
#include "device/machine.hpp"
#include "device/timeline.hpp"

namespace simgpu::sim {

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline, std::uint64_t id);

}  // namespace simgpu::sim
