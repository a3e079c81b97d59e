#include "algorithms/workshop.hpp"

#include <simgpu/algorithms.hpp>

#include <algorithm>

namespace simgpu::algorithms {

std::optional<Program> Workshop::program_for(const Recipe& recipe) {
  const std::scoped_lock lock(mutex_);
  const std::string key = recipe.key();
  if (const auto known = programs_.find(key); known != programs_.end()) return known->second;
  const std::string text = recipe.text();
  if (wanted) {
    wanted->insert(text);
    return std::nullopt;
  }
  const auto module = device.backend() == Backend::cuda ? precompiled_module(text) : std::nullopt;
  try {
    return programs_
        .emplace(key, module ? Program::from_module(device, *module)
                             : Program::opencl(device, text, {.name = recipe.name()}))
        .first->second;
  } catch (const Error& error) {
    if (error.code() != Errc::unavailable) throw;
    throw Error(error.code(), recipe.name() +
                                  " needs the compiler for an expression, and for all else unless a `simgpu` of this "
                                  "version was on the path when the library was built: " +
                                  error.what());
  }
}

std::shared_ptr<Scratch> Workshop::scratch_for(const Queue& queue) {
  constexpr std::size_t most_queues = 8;
  const std::scoped_lock lock(mutex_);
  const std::uint64_t id = queue.info(info::id);
  const auto known = std::ranges::find(scratch_, id, [](const auto& entry) { return entry.first; });
  if (known != scratch_.end()) {
    scratch_.splice(scratch_.begin(), scratch_, known);
  } else {
    scratch_.emplace_front(id, std::make_shared<Scratch>());
    if (scratch_.size() > most_queues) scratch_.pop_back();
  }
  return scratch_.front().second;
}

void Workshop::release_scratch() {
  const std::scoped_lock lock(mutex_);
  scratch_.clear();
}

}  // namespace simgpu::algorithms

void simgpu::release_scratch(const Device& device) { device.attached<algorithms::Workshop>().release_scratch(); }
