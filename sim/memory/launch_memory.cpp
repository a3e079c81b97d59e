#include "memory/launch_memory.hpp"

#include <algorithm>
#include <cstring>

namespace simgpu::sim {

LaunchMemory::LaunchMemory(const Job& job)
    : job_(job),
      arguments_(job.image.argument_bytes),
      placements_(job.image.variables.size()),
      bounds_(job.buffers.size()) {
  place_variables();
  pack_arguments();
  for (const HeldPointer& held : job.image.held_pointers) bounds_.push_back(bounds_of(held));
}

void LaunchMemory::place_variables() {
  local_bytes_ = job_.image.local_bytes;
  for (std::size_t i = 0; i < placements_.size(); ++i) {
    const Variable& variable = job_.image.variables[i];
    addresses_.push_back(variable.kind == Variable::Kind::program ? job_.variables[i]->address
                                                                  : base_of(first_launch_slot + i) + variable.skew);
    placements_[i] = {variable.offset, variable.size};
    if (variable.kind == Variable::Kind::dynamic_local || variable.kind == Variable::Kind::local_argument) {
      const std::size_t size = variable.kind == Variable::Kind::dynamic_local
                                   ? job_.launch.geometry.shared_bytes
                                   : job_.launch.arguments[variable.index].local_bytes;
      placements_[i] = {round_up(local_bytes_, base_alignment), size};
      local_bytes_ = placements_[i].offset + size;
    }
  }
}

void LaunchMemory::pack_arguments() {
  for (std::size_t i = 0; i < job_.launch.arguments.size(); ++i) {
    std::byte* target = arguments_.data() + job_.image.argument_offsets[i];
    const QueuedLaunch::Argument& argument = job_.launch.arguments[i];
    std::memcpy(target, argument.value.data(), argument.value.size());
    const Allocation* buffer = job_.buffers[i];
    if (buffer == nullptr) continue;
    bounds_[i] = {buffer->address + argument.offset, argument.memory ? argument.bytes : buffer->size};
    if (argument.rows || argument.is_const) bounds_[i].write_size = 0;
    if (argument.memory) std::memcpy(target, &bounds_[i].start, sizeof(std::uint64_t));
  }
}

// A pointer does not say which view it came from, so it may reach all that it can have come from.
Bounds LaunchMemory::bounds_of(const HeldPointer& held) const {
  if (job_.buffers[held.parameter] != nullptr) return bounds_[held.parameter];
  std::uint64_t address = 0;
  std::memcpy(&address, arguments_.data() + held.offset, sizeof address);
  const Allocation* buffer = job_.memory.allocation_in(job_.memory.slot_of(address));
  if (buffer == nullptr) return {};
  std::uint64_t first = buffer->size;
  std::uint64_t end = 0;
  for (const auto& [from, to] : buffer->exposed) {
    if (address - buffer->address < from || address - buffer->address > to) continue;
    first = std::min(first, from);
    end = std::max(end, std::min<std::uint64_t>(to, buffer->size));
  }
  return first < end ? Bounds{buffer->address + first, end - first} : Bounds{buffer->address, buffer->size};
}

std::optional<std::size_t> LaunchMemory::guarded_argument(const Access& access, std::uint32_t parameter) const {
  if (parameter == 0) return std::nullopt;
  const auto [start, size, write_size] = bounds_[parameter - 1];
  if (write_size == size || access.address - start >= size || access.size > size - (access.address - start))
    return std::nullopt;
  return argument_of(parameter - 1);
}

std::size_t LaunchMemory::argument_of(std::size_t bounds) const {
  const std::size_t count = job_.buffers.size();
  return bounds < count ? bounds : job_.image.held_pointers[bounds - count].parameter;
}

Allocation* LaunchMemory::allocation_of(std::size_t bounds) const {
  if (Allocation* buffer = job_.buffers[argument_of(bounds)]) return buffer;
  return job_.memory.allocation_in(job_.memory.slot_of(bounds_[bounds].start));
}

std::map<Allocation*, Usage> LaunchMemory::named_allocations() const {
  std::map<Allocation*, Usage> named;
  for (std::size_t i = 0; i < bounds_.size(); ++i) named[allocation_of(i)] |= job_.image.argument_usage(i);
  for (std::size_t i = 0; i < job_.variables.size(); ++i) named[job_.variables[i]] |= job_.image.variables[i].usage;
  named.erase(nullptr);
  return named;
}

Target LaunchMemory::passed_as(std::size_t parameter) const {
  const Parameter& declared = job_.signature.parameters[parameter];
  Target target = job_.buffers[parameter]->target();
  target.parameter = declared.name;
  if (declared.kind == Parameter::Kind::untyped) return target;
  target.element = declared.viewer.rank != 0 ? &declared.viewer.element : &declared.type;
  return target;
}

std::optional<Target> LaunchMemory::view_left_by(const Access& access, std::uint32_t parameter) const {
  if (parameter == 0 || bounds_[parameter - 1].start == 0) return std::nullopt;
  const auto [start, size, write_size] = bounds_[parameter - 1];
  const std::uint64_t offset = access.address - start;
  if (job_.memory.slot_of(access.address) != job_.memory.slot_of(start) ||
      (offset < size && access.size <= size - offset))
    return std::nullopt;
  Target target = parameter <= job_.buffers.size() ? passed_as(parameter - 1)
                                                   : job_.memory.allocation_in(job_.memory.slot_of(start))->target();
  if (start != target.base || size != target.size) target.view = {start - target.base, size};
  return target;
}

}  // namespace simgpu::sim
