#pragma once

#include "dropin/cuda/objects/capture.hpp"

namespace simgpu::cudart {

struct Event {
  unsigned flags = cudaEventDefault;
  std::shared_ptr<backend::Event> recorded{};  ///< One that was never recorded counts as having happened.
  CapturePoint point{};                        ///< In its place, if it was last recorded in a capture.
};

cudaEvent_t make_event(unsigned flags);
Event& event_of(cudaEvent_t handle);
/// What the host can wait for, which may be null.
std::shared_ptr<backend::Event> awaited_in(cudaEvent_t handle);
/// What it has recorded, if that has a time.
backend::Event& timed(cudaEvent_t handle);
void destroy_event(cudaEvent_t handle);
/// The same, if it has not been destroyed yet.
void forget_event(cudaEvent_t handle);
void destroy_all_events();

}  // namespace simgpu::cudart
