/// The seam between the handles and a backend. Core has validated everything that crosses it, so a backend only
/// executes. Every call may come from any thread. A `Device` outlives all that it made.
#pragma once

#include <simgpu/buffer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <source_location>
#include <span>
#include <string>
#include <vector>

#include "core/signature.hpp"
#include "core/source.hpp"

namespace simgpu::backend {

struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  /// The driver's own handle, where there is one.
  [[nodiscard]] virtual std::uintptr_t native() const { return 0; }
};

struct Memory : Object {};

struct MemoryRequest {
  std::uint64_t id = 0;
  std::size_t bytes = 0;  ///< May be 0.
  std::string label;
  MemoryFlags flags = MemoryFlags::read_write;

  /// Such as `allocating 64 bytes for "image"`.
  [[nodiscard]] std::string description() const {
    return "allocating " + std::to_string(bytes) + " bytes" + (label.empty() ? "" : " for \"" + label + '"');
  }
};

struct Kernel : Object {
  /// The local (shared) memory that the kernel's source declares.
  [[nodiscard]] virtual std::size_t static_local_bytes() const = 0;
  /// The largest group that simgpu may pick, where the kernel's registers allow less than the device does.
  [[nodiscard]] virtual std::size_t safe_group_size() const { return SIZE_MAX; }
};

struct Program : Object {
  [[nodiscard]] virtual const Interface& interface() const = 0;
  virtual std::shared_ptr<Kernel> kernel(const Signature& signature) = 0;
  virtual std::shared_ptr<Memory> variable(const DeviceVariable& variable) = 0;
};

/// The argument for one parameter, whose kind says which member counts.
struct Argument {
  std::string_view value{};
  const std::shared_ptr<Memory>* memory = nullptr;  ///< Null for a null pointer.
  std::size_t local_bytes = 0;
};

struct Geometry {
  unsigned dimensions = 1;
  std::array<std::size_t, 3> groups{}, group_size{}, offset{};
  std::size_t shared_bytes = 0;
};

/// It owns nothing, so that a launch costs little more than the driver's. A backend keeps the kernel and the memory
/// alive until the launch ends, and may use `arguments` as scratch space.
struct Launch {
  const std::shared_ptr<Kernel>& kernel;
  Geometry geometry;
  std::span<Argument> arguments;
  std::source_location where;
};

struct Event : Object {
  virtual void wait() = 0;
  virtual bool done() = 0;
  /// Both have been waited for.
  virtual double seconds_since(const Event& earlier) = 0;
};

/// In order. Every call but `wait` may return before its command runs, and host memory must stay valid until it has.
struct Queue : Object {
  virtual void write(std::shared_ptr<Memory> target, std::span<const std::byte> source) = 0;
  virtual void read(std::shared_ptr<Memory> source, std::span<std::byte> target) = 0;
  virtual void copy(std::shared_ptr<Memory> target, std::shared_ptr<Memory> source, std::size_t bytes) = 0;
  virtual void fill(std::shared_ptr<Memory> target, std::span<const std::byte> pattern, std::size_t count) = 0;
  virtual void launch(const Launch& launch) = 0;
  virtual std::shared_ptr<Event> record() = 0;
  virtual void wait_for(const Event& event) = 0;
  virtual void wait() = 0;
};

struct Device : Object {
  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual const DeviceProperties& properties() const = 0;
  virtual std::shared_ptr<Memory> allocate(const MemoryRequest& request) = 0;
  virtual std::shared_ptr<Program> build(const Source& source) = 0;
  virtual std::shared_ptr<Queue> make_queue() = 0;
  virtual void wait() = 0;
};

/// A device that can take on objects that the user made with its driver.
struct HardwareDevice : Device {
  virtual std::shared_ptr<Memory> adopt_memory(std::uintptr_t handle, std::size_t bytes) = 0;
  virtual std::shared_ptr<Queue> adopt_queue(std::uintptr_t handle) = 0;
};

/// Puts the public handle around a backend's device.
simgpu::Device wrap(std::unique_ptr<Device> device);

}  // namespace simgpu::backend
