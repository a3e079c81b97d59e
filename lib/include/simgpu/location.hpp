#pragma once

#include <simgpu/device.hpp>
#include <simgpu/error.hpp>

#include <optional>

namespace simgpu {

/// Where a buffer lives: the host or a device.
class Location {
 public:
  /// A device stands for its own location.
  Location(const Device& device) : device_(device) {}

  /// The host's ordinary memory. No kernel can use a buffer there.
  [[nodiscard]] static Location host() noexcept { return {}; }

  /// Whether it is `host()`.
  [[nodiscard]] bool is_host() const noexcept { return !device_; }

  /// The device. The host is `Errc::invalid_argument`.
  [[nodiscard]] Device device() const {
    if (!device_) throw Error(Errc::invalid_argument, "this location is the host, and no device");
    return *device_;
  }

  /// Whether both are the host, or one open device.
  bool operator==(const Location&) const = default;

 private:
  Location() = default;
  std::optional<Device> device_;
};

}  // namespace simgpu
