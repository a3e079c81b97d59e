#pragma once

#include <memory>

#include "core/backend.hpp"
#include "device/machine.hpp"
#include "device/timeline.hpp"

namespace simgpu::sim {

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline, std::uint64_t id);

/// Has the bytes count as mapped until the result is dropped. The caller holds the machine's lock.
std::shared_ptr<void> mark_mapped(Machine& machine, const backend::Place& place, const backend::Box& box, bool writes);

}  // namespace simgpu::sim
