#pragma once

#include <simgpu/info.hpp>

#include <memory>

namespace simgpu {

namespace detail {
struct EventState;
}  // namespace detail

/// A point in a queue: it is reached when everything queued before it has run.
class SIMGPU_API Event : public detail::Queryable<Event, detail::of_event> {
 public:
  /// Blocks until the point is reached. Throws `Fault` if a kernel had a defect.
  void wait() const;
  /// Whether the point has been reached. Polling makes progress and reports no finding. Once it gives true, that counts
  /// as a wait.
  [[nodiscard]] bool done() const;
  /// Waits for both events, and gives the device's time between them. The simulator's clock is a deterministic model.
  [[nodiscard]] double seconds_since(const Event& earlier) const;

 private:
  friend detail::Access;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}
  std::shared_ptr<detail::EventState> state_;
};

}  // namespace simgpu
