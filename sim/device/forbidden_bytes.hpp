#pragma once

#include "device/machine.hpp"
#include "host/guard.hpp"

namespace simgpu::sim {

/// Bytes of the host's that it must leave alone, in the words of the finding that it gets if it does not.
struct ForbiddenBytes {
  Finding::Kind kind = Finding::Kind::missing_wait;
  std::uintptr_t start = 0;  ///< From which the message counts bytes.
  std::string what{};        ///< It follows "the host reads byte 4 of".
  std::string subject{};
  std::shared_ptr<const CommandInfo> command{};  ///< The other party, if there is one.

  [[nodiscard]] Finding finding(const Guard::Touch& touch) const;
  /// For a guard, which must not outlive the machine.
  [[nodiscard]] Guard::Listener listener(Machine& machine) &&;
};

}  // namespace simgpu::sim
