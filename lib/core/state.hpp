/// What the public handles point to. Each names its device first, so that the device is destroyed last.
#pragma once

#include <simgpu/simgpu.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/backend.hpp"
#include "core/fail.hpp"

namespace simgpu::detail {

struct DeviceState {
  std::unique_ptr<backend::Device> backend;
  std::shared_ptr<backend::Queue> default_queue;
  std::mutex allocating;
  std::uint64_t last_buffer_id = 0;
};

struct BufferState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Memory> memory;
  ElementType type;
  std::size_t count = 0;
  std::uint64_t id = 0;
  std::string label;
  bool writable = true;
  MemoryFlags flags = MemoryFlags::read_write;

  [[nodiscard]] std::size_t bytes() const { return count * type.size; }
  /// Such as `"image" (buffer 3)`.
  [[nodiscard]] std::string description() const;
};

struct QueueState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Queue> backend;
};

struct EventState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Event> backend;
};

struct KernelState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Kernel> backend;
  Signature signature;
  Language language = Language::opencl;
};

struct ProgramState {
  std::shared_ptr<DeviceState> device;
  std::shared_ptr<backend::Program> backend;
  Source source;
  std::mutex building;
  std::map<std::string, std::shared_ptr<KernelState>, std::less<>> kernels;
};

/// The way past the handles' private parts.
struct Access {
  template <class Handle, class State>
  static Handle make(std::shared_ptr<State> state) {
    return Handle(std::move(state));
  }

  template <class Handle>
  static const auto& state(const Handle& handle) {
    if (!handle.state_) fail(Errc::invalid_argument, "a simgpu handle was used after it was moved from");
    return handle.state_;
  }

  static const std::shared_ptr<BufferState>& state_or_null(const RawBuffer& buffer) { return buffer.state_; }
  static const ArgumentData& data(const Argument& argument) { return argument.data_; }
};

}  // namespace simgpu::detail

namespace simgpu {

Program build_program(const Device& device, Source source);

/// The kernel that `name` is a spelling of, or null.
const Signature* find_kernel(const Interface& interface, std::string_view name);

}  // namespace simgpu
