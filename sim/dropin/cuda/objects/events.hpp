#pragma once

#include "dropin/cuda/objects/api.hpp"

namespace simgpu::cudart {

struct Event {
  unsigned flags = cudaEventDefault;
  std::shared_ptr<backend::Event> recorded{};  ///< One that was never recorded counts as having happened.
};

cudaEvent_t make_event(unsigned flags);
Event& event_of(cudaEvent_t handle);
/// What it has recorded, if that has a time.
backend::Event& timed(cudaEvent_t handle);
void destroy_event(cudaEvent_t handle);
/// The same, if it has not been destroyed yet.
void forget_event(cudaEvent_t handle);
void destroy_all_events();

}  // namespace simgpu::cudart
