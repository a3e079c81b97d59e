/// Which slots the process's open devices have. No two have the same, so a pointer from one means nothing to another.
#pragma once

#include <cstddef>
#include <optional>

namespace simgpu::sim::slot_registry {

/// The first free one among the first `count` of that arena.
std::optional<std::size_t> take(std::size_t arena, std::size_t count);
void give_back(std::size_t slot);
bool is_taken(std::size_t slot);

}  // namespace simgpu::sim::slot_registry
