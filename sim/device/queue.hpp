#pragma once

#include <memory>

#include "core/cuda_runtime.hpp"
#include "device/machine.hpp"
#include "device/timeline.hpp"

namespace simgpu::sim {

std::shared_ptr<backend::Queue> make_queue(Machine& machine, Timeline& timeline, std::uint64_t id);

// `LowLevel` describes these.
void call_on_host(backend::Queue& queue, std::function<void()> function);
std::shared_ptr<FlagWatch> reach_for_callback(backend::Event& event);
void compute(backend::Queue& queue, const std::string& name, std::function<void(backend::ComputeMemory&)> work);
void claim(backend::Queue& queue, const backend::Place& place, const backend::Box& box, std::string name);
void set_allocated(backend::Queue& queue, std::shared_ptr<backend::Memory> memory, bool is_allocated);
void peek(backend::Queue& queue, const backend::Place& place, std::span<std::byte> bytes);

}  // namespace simgpu::sim
