/// The seam between the handles and a backend. Core has validated everything that crosses it, so a backend only
/// executes. Every call may come from any thread. A `Device` outlives all that it made.
#pragma once

#include <simgpu/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <optional>
#include <simgpu/function.hpp>
#include "core/box.hpp"
#include "core/call_site.hpp"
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

struct Memory : Object {
  /// As kernels see it.
  [[nodiscard]] virtual std::uintptr_t address() const { return native(); }

  // Only the simulator needs these, and they do not fail.
  /// The buffer's cells now end here.
  virtual void set_size(std::size_t /*bytes*/) {}
  /// These bytes are uninitialised again.
  virtual void discard(std::size_t /*offset*/, Pitches /*pitches*/, const Box& /*box*/) {}
  /// The user has taken the address of a view of these bytes.
  virtual void expose(std::size_t /*offset*/, std::size_t /*bytes*/) {}
  /// The user has let go of it. Queued commands may still hold it.
  virtual void release() {}
  [[nodiscard]] virtual bool is_released() const { return false; }
};

struct Place {
  std::shared_ptr<Memory> memory;
  std::size_t offset = 0;
  Pitches pitches{};
};

struct HostPlace {
  /// Whose the bytes are while a transfer that is not awaited is under way. Only the simulator needs it.
  enum class Use : std::uint8_t {
    lent,     ///< The program must leave them alone.
    staged,   ///< A write has taken them when its call returns.
    mapping,  ///< The same, for the write that ends a mapping.
  };

  std::byte* data = nullptr;
  Pitches pitches{};
  std::shared_ptr<const void> keeper{};  ///< If set, the backend holds it for as long as it needs `data`.
  bool is_awaited = true;                ///< Whether the caller waits for the queue at once.
  Use use = Use::lent;
};

/// A box in the host's memory, with the pitches that it has on the device.
struct Mapping : Object {
  /// Blocks until the device has what the host wrote. It throws no finding.
  virtual void unmap() = 0;
  std::byte* data = nullptr;
};

struct MemoryRequest {
  std::uint64_t id = 0;
  std::size_t bytes = 0;  ///< May be 0.
  std::string label{};
  MemoryFlags flags = MemoryFlags::read_write;
  std::byte* host = nullptr;   ///< For `use_host_ptr`. Core uploads it too.
  std::uintptr_t alias = 0;    ///< For the simulator, with checks: an address of the host's at which kernels see it.
  bool is_attachment = false;  ///< Whether it is no leak to outlive the user's buffers.
  bool is_new = false;         ///< Whether `host` has pages that were just mapped, which the simulator may poison.

  /// Such as `allocating 64 bytes for "image"`.
  [[nodiscard]] std::string description() const {
    return "allocating " + std::to_string(bytes) + " bytes" + (label.empty() ? "" : " for \"" + label + '"');
  }
};

struct Kernel : Object {
  /// The local (shared) memory that the kernel's source declares.
  [[nodiscard]] virtual std::size_t static_local_bytes() const = 0;
  /// For each work-item, or 0 if it is not known.
  [[nodiscard]] virtual std::size_t private_bytes() const { return 0; }
  /// The largest group that simgpu may pick, where the kernel's registers allow less than the device does.
  [[nodiscard]] virtual std::size_t safe_group_size() const { return SIZE_MAX; }
};

struct Program : Object {
  [[nodiscard]] virtual const Interface& interface() const = 0;
  virtual std::shared_ptr<Kernel> kernel(const Signature& signature) = 0;
  virtual std::shared_ptr<Memory> variable(const DeviceVariable& variable) = 0;
};

/// The argument for one parameter, in which all that does not apply is empty, as all is for a null pointer.
struct Argument {
  std::string_view value{};  ///< With `memory` too, it is a viewer, which begins with the address.
  const std::shared_ptr<Memory>* memory = nullptr;
  std::size_t offset = 0, bytes = 0;  ///< The part of `memory` that is passed.
  std::size_t local_bytes = 0;
  // Only the simulator needs these.
  std::optional<Rows> rows{};  ///< If that part has gaps.
  bool is_const = false;
};

struct Geometry {
  unsigned dimensions = 1;
  std::array<std::size_t, 3> groups{}, group_size{}, offset{};
  std::array<std::size_t, 3> shortfall{};            ///< How many work-items the last group on each axis lacks.
  std::array<std::size_t, 3> cluster_size{1, 1, 1};  ///< In groups.
  std::size_t shared_bytes = 0;
  std::uintptr_t grid_barrier = 0;  ///< Of a cooperative launch on the simulator: the address of a word that is 0.
};

/// It owns nothing, so that a launch costs little more than the driver's. A backend keeps the kernel and the memory
/// alive until the launch ends, and may use `arguments` as scratch space.
struct Launch {
  const std::shared_ptr<Kernel>& kernel;
  Geometry geometry;
  std::span<Argument> arguments;
  CallSite where;
};

struct Event : Object {
  virtual void wait() = 0;
  virtual bool done() = 0;
  /// Both have been waited for.
  virtual double seconds_since(const Event& earlier) = 0;
  /// Its time on the simulator's clock.
  [[nodiscard]] virtual std::uint64_t nanoseconds() const { return 0; }
};

/// In order. Every call but `map` and `wait` may return before its command runs, and host memory must stay valid until
/// it has.
struct Queue : Object {
  virtual void write(const Place& target, const HostPlace& source, const Box& box) = 0;
  virtual void read(const HostPlace& target, const Place& source, const Box& box) = 0;
  /// Neither side has a byte between the other's first and last.
  virtual void copy(const Place& target, const Place& source, const Box& box) = 0;
  /// The pattern is good only during the call.
  virtual void fill(const Place& target, std::span<const std::byte> pattern, const Box& box) = 0;
  /// The queue outlives the mapping.
  virtual std::unique_ptr<Mapping> map(const Place& place, const Box& box, bool writes) = 0;
  virtual void launch(const Launch& launch) = 0;
  virtual std::shared_ptr<Event> record() = 0;
  virtual void wait_for(const Event& event) = 0;
  virtual void wait() = 0;
};

struct RuntimeSupport;

struct Device : Object {
  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual const DeviceProperties& properties() const = 0;
  virtual std::shared_ptr<Memory> allocate(const MemoryRequest& request) = 0;
  virtual std::shared_ptr<Program> build(const Source& source) = 0;
  virtual std::shared_ptr<Queue> make_queue(std::uint64_t id) = 0;
  virtual void wait() = 0;
  /// Null if it cannot run CUDA C++.
  virtual RuntimeSupport* runtime_support() { return nullptr; }
};

/// A device that can take on objects that the user made with its driver.
struct HardwareDevice : Device {
  virtual std::shared_ptr<Memory> adopt_memory(std::uintptr_t handle, std::size_t bytes) = 0;
  virtual std::shared_ptr<Queue> adopt_queue(std::uintptr_t handle) = 0;
  /// A function that nvcc compiled, which only the CUDA backend can have. It gives the signature its name.
  virtual std::shared_ptr<Kernel> adopt_function(const detail::GlobalFunction& /*function*/, Signature& /*signature*/) {
    return nullptr;
  }
};

/// Whether the two sides of a copy share a byte.
SIMGPU_API bool overlap(const Place& a, const Place& b, const Box& box);

/// Fills a box whose first `bytes` have the pattern, by copies that double.
void repeat_start(Queue& queue, const Place& place, std::size_t bytes, const Box& box);

/// Puts the public handle around a backend's device.
simgpu::Device wrap(std::unique_ptr<Device> device);

}  // namespace simgpu::backend
