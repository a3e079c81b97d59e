#pragma once

#include <array>
#include <string_view>

#include "core/simulator.hpp"

namespace simgpu::sim {

/// The failures that a test has asked for. Its user locks it.
class Injector {
 public:
  using Call = backend::Simulator::Call;

  void arm(Call call, Failure when);
  /// Counts a call, which `action` describes, and throws if it is to fail.
  void pass(Call call, std::string_view action);
  /// Throws if the device is lost.
  void check_device();
  [[nodiscard]] std::uint64_t injected() const { return injected_; }

 private:
  bool is_due(Call call);

  static constexpr Failure never{0, 0};
  std::array<Failure, 6> armed_{never, never, never, never, never, never};
  std::uint64_t injected_ = 0;
  bool is_lost_ = false;
};

}  // namespace simgpu::sim
