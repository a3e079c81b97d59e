#pragma once

#include <memory>

#include "core/backend.hpp"
#include "device/machine.hpp"
#include "device/timeline.hpp"

namespace simgpu::sim {

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline, std::uint64_t id);

/// Queues a command that calls the function, on the thread that happens to run it.
void call_on_host(backend::Queue& queue, std::function<void()> function);

/// Queues a command that stands for freeing the memory.
void retire(backend::Queue& queue, std::shared_ptr<backend::Memory> memory);

/// Has the bytes count as mapped until the result is dropped. The caller holds the machine's lock.
std::shared_ptr<void> mark_mapped(Machine& machine, const backend::Place& place, const backend::Box& box, bool writes);

}  // namespace simgpu::sim
