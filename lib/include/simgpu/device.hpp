#pragma once

#include <simgpu/export.hpp>
#include <simgpu/info.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

namespace simgpu {

class Queue;

namespace detail {
struct DeviceState;
}  // namespace detail

/// What runs a device's kernels.
enum class Backend : std::uint8_t { sim, opencl, cuda };

/// "sim", "opencl" or "cuda".
SIMGPU_API std::string_view to_string(Backend backend) noexcept;
/// Prints `to_string(backend)`.
SIMGPU_API std::ostream& operator<<(std::ostream& out, Backend backend);

/// A device's name and the limits that allocations and launches are checked against.
struct DeviceProperties {
  std::string name{};
  std::string vendor{};
  std::size_t compute_units = 0;
  std::size_t global_memory_bytes = 0;
  std::size_t max_allocation_bytes = 0;
  std::size_t constant_memory_bytes = 0;
  std::size_t local_memory_bytes = 0;    ///< For an OpenCL group, and for a CUDA block's static shared memory.
  std::size_t shared_memory_bytes = 0;   ///< For a CUDA block, static and dynamic together.
  std::size_t private_memory_bytes = 0;  ///< For one work-item.
  std::size_t max_group_size = 0;
  std::array<std::size_t, 3> max_group_shape{};
  std::array<std::size_t, 3> max_grid_shape{};  ///< In blocks, for CUDA kernels.
  std::size_t resident_items_per_unit = 0;      ///< Work-items that one compute unit keeps live at once.
  std::size_t resident_groups_per_unit = 0;     ///< Groups that one compute unit keeps live at once.
  std::size_t base_alignment = 0;               ///< What every buffer's address is a multiple of, in bytes.
  bool has_doubles = true;
  std::string architecture{};  ///< Such as "sm_90", on an NVIDIA GPU. Otherwise it is empty.

  bool operator==(const DeviceProperties&) const = default;
};

/// A handle to an open device. Copies share it, and it closes when its last handle of any type goes.
class SIMGPU_API Device : public detail::Queryable<Device, detail::of_device> {
 public:
  /// Opens the backend that `SIMGPU_BACKEND` names, or else the build's `default_backend`.
  ///
  /// In a program that `simgpu cc` has built, that is the CUDA runtime's own device, unless the backend is OpenCL.
  [[nodiscard]] static Device open();
  /// Opens "sim", "cuda", "cuda:N", "opencl", "opencl:N", or "opencl:" and a type ("gpu", "cpu", "accelerator") or part
  /// of a device's or vendor's name. A missing one is `Errc::unavailable`, never a fall-back.
  [[nodiscard]] static Device open(std::string_view name);
  /// The names that `open` accepts on this machine, one for each device.
  [[nodiscard]] static std::vector<std::string> available();

  /// The backend behind this device.
  [[nodiscard]] Backend backend() const;
  /// Valid for as long as the device is open.
  [[nodiscard]] const DeviceProperties& properties() const;

  /// The queue that `Kernel::launch` and the blocking buffer calls use.
  [[nodiscard]] Queue default_queue() const;
  /// A new in-order queue. Only events order it against other queues.
  [[nodiscard]] Queue make_queue() const;
  /// Waits for every queue. Throws `Fault` if a kernel had a defect.
  void wait() const;

  /// The device's one `T`, such as a library's cache of kernels, made as `T(device)` on first use.
  ///
  /// The handles that `T` makes from that argument do not keep the device open, and its buffers are no leak. It is
  /// destroyed when the last other handle goes, and before those that were made earlier. Threads may share it, so it
  /// must lock itself.
  template <class T>
  [[nodiscard]] T& attached() const {
    return *static_cast<T*>(
        attach(typeid(T), [](const Device& own) -> std::shared_ptr<void> { return std::make_shared<T>(own); }));
  }

  /// Whether both handles refer to one open device.
  bool operator==(const Device& other) const noexcept { return state_ == other.state_; }

 private:
  friend detail::Access;
  explicit Device(std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {}
  void* attach(const std::type_info& key, std::shared_ptr<void> (*make)(const Device&)) const;
  std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace simgpu
