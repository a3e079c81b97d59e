#include <simgpu/buffer.hpp>

#include "core/state.hpp"

namespace simgpu::detail {
namespace {

std::shared_ptr<BufferState> allocate(const std::shared_ptr<DeviceState>& device, ElementType type, std::size_t count,
                                      BufferOptions options) {
  auto& [label, flags] = options;
  if (flags != MemoryFlags::read_write && flags != MemoryFlags::read_only && flags != MemoryFlags::write_only) {
    fail(Errc::invalid_argument, "a buffer's flags must be one of read_write, read_only and write_only");
  }
  const std::size_t limit = device->backend->properties().max_allocation_bytes;
  if (count > limit / type.size) {
    fail(Errc::out_of_memory, "cannot allocate {} elements of {} bytes{}: the device's largest buffer is {} bytes",
         count, type.size, label.empty() ? "" : " for \"" + label + '"', limit);
  }
  const std::scoped_lock lock(device->allocating);
  const std::uint64_t id = device->last_buffer_id + 1;
  auto memory = device->backend->allocate({id, count * type.size, label, flags});
  device->last_buffer_id = id;
  return std::make_shared<BufferState>(
      BufferState{device, std::move(memory), type, count, id, std::move(label), true, flags});
}

void check_length(const BufferState* buffer, std::string_view verb, std::size_t count) {
  const std::size_t size = buffer != nullptr ? buffer->count : 0;
  if (count == size) return;
  fail(Errc::size_mismatch, "cannot {} {}: it has {} elements, and the host's range has {}", verb,
       buffer != nullptr ? buffer->description() : "an empty buffer", size, count);
}

void check_writable(const BufferState& buffer) {
  if (buffer.writable) return;
  fail(Errc::invalid_argument, "cannot write {}: it is const, so kernels may not see a new value; remove the const",
       buffer.description());
}

}  // namespace

std::string BufferState::description() const {
  if (id == 0) return fmt::format("variable `{}`", label);
  return label.empty() ? fmt::format("buffer {}", id) : fmt::format("\"{}\" (buffer {})", label, id);
}

RawBuffer::RawBuffer(const Device& device, ElementType type, std::size_t count, BufferOptions options)
    : state_(allocate(Access::state(device), type, count, std::move(options))) {}

RawBuffer::RawBuffer(const RawBuffer& other) {
  if (!other.state_) return;
  const BufferState& source = *other.state_;
  state_ = allocate(source.device, source.type, source.count, {source.label, source.flags});
  backend::Queue& queue = *source.device->default_queue;
  if (source.count != 0) queue.copy(state_->memory, source.memory, source.bytes());
  queue.wait();
}

RawBuffer& RawBuffer::operator=(const RawBuffer& other) {
  if (this != &other) *this = RawBuffer(other);
  return *this;
}

std::size_t RawBuffer::size() const noexcept { return state_ ? state_->count : 0; }
std::uint64_t RawBuffer::id() const noexcept { return state_ ? state_->id : 0; }
std::string RawBuffer::label() const { return state_ ? state_->label : std::string(); }

MemoryFlags RawBuffer::flags() const noexcept { return state_ ? state_->flags : MemoryFlags::read_write; }

void RawBuffer::load(void* target, std::size_t count) const {
  check_length(state_.get(), "load from", count);
  if (!state_) return;
  backend::Queue& queue = *state_->device->default_queue;
  if (count != 0) queue.read(state_->memory, {static_cast<std::byte*>(target), state_->bytes()});
  queue.wait();
}

void RawBuffer::store(const void* source, std::size_t count) {
  check_length(state_.get(), "store to", count);
  if (!state_) return;
  check_writable(*state_);
  backend::Queue& queue = *state_->device->default_queue;
  if (count != 0) queue.write(state_->memory, {static_cast<const std::byte*>(source), state_->bytes()});
  queue.wait();
}

void RawBuffer::fill(const void* element) {
  if (!state_) return;
  check_writable(*state_);
  backend::Queue& queue = *state_->device->default_queue;
  const std::span pattern(static_cast<const std::byte*>(element), state_->type.size);
  if (state_->count != 0) queue.fill(state_->memory, pattern, state_->count);
  queue.wait();
}

}  // namespace simgpu::detail
