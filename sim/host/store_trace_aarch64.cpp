// A program cannot single-step itself on this processor, so no function is followed.
#include "host/own_work.hpp"
#include "host/store_trace.hpp"

namespace simgpu::sim::store_trace {

std::optional<Effects> follow(const std::function<void()>& function) {
  const ProgramsWork work;
  function();
  return std::nullopt;
}

std::uint64_t progress() { return 0; }
bool pause() { return false; }
bool may_resume() { return false; }
void resume() {}

}  // namespace simgpu::sim::store_trace
