/// Who waits for a device, which decides what becomes of the findings that the wait throws.
#pragma once

#include <simgpu/export.hpp>

#include <cstdint>

namespace simgpu::backend {

enum class Waiter : std::uint8_t {
  transfer,  ///< A call that blocks for another purpose.
  program,   ///< `Device::wait`, `Queue::wait` or `Event::wait`.
  drop_in,
};

/// Sets this thread's waiter, for as long as this lasts.
class SIMGPU_API Waiting {
 public:
  explicit Waiting(Waiter waiter);
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting();

  static Waiter current();

 private:
  Waiter before_;
};

}  // namespace simgpu::backend
