#pragma once

#include <simgpu/export.hpp>

#include <cstdint>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>

namespace simgpu {

/// Why a call failed. Later releases may add codes.
enum class Errc : std::uint8_t {
  invalid_argument,  ///< A value does not suit the call or the kernel's parameter.
  invalid_launch,    ///< A launch's shape or memory does not suit the kernel or the device.
  size_mismatch,     ///< The two sides of a copy differ in length.
  not_found,         ///< No such file, kernel or variable.
  compile_failed,    ///< The source has errors. The message holds the compiler's log.
  unsupported,       ///< Valid input that this backend cannot run.
  unavailable,       ///< A backend, device or tool is missing or broken.
  out_of_memory,     ///< The device or the host has no room.
  fault,             ///< A kernel has a defect. The exception is a `Fault`.
  internal,          ///< A defect in simgpu itself.
  device_lost,       ///< A kernel crashed or the hardware failed, and the device can do no more.
  driver_failed,     ///< A driver refused a call for another cause. The message has its code.
  invalid_module,    ///< A module is damaged, or of a later format.
};

/// The enumerator's name, such as "invalid_launch".
SIMGPU_API std::string_view to_string(Errc code) noexcept;
/// Prints `to_string(code)`.
SIMGPU_API std::ostream& operator<<(std::ostream& out, Errc code);

/// What simgpu throws. `what()` names the cause and, where there is one, the way out.
class SIMGPU_API Error : public std::runtime_error {
 public:
  Error(Errc code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// The class of failure.
  [[nodiscard]] Errc code() const noexcept { return code_; }

 private:
  Errc code_;
};

}  // namespace simgpu
