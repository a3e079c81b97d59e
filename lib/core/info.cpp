#include <simgpu/info.hpp>

#include <algorithm>
#include <cstring>

#include "core/buffer_state.hpp"

namespace simgpu::detail {
namespace {

/// Takes every answer that an object has, and keeps the one that was asked for.
struct Reply {
  std::string_view key;
  std::span<std::byte> room;
  std::size_t length = 0;

  template <class T, unsigned subjects>
  void operator()(Query<T, subjects> query, const std::type_identity_t<T>& value) {
    if (query.key != key) return;
    const void* bytes = &value;
    length = sizeof value;
    if constexpr (std::is_same_v<T, std::string>) {
      bytes = value.data();
      length = value.size();
    }
    if (length == room.size() && length != 0) std::memcpy(room.data(), bytes, length);
  }
};

void reply_for(Reply& reply, const DeviceState& device) {
  const DeviceProperties& is = device.backend->properties();
  reply(info::name, is.name);
  reply(info::backend, device.backend->backend());
  reply(info::vendor, is.vendor);
  reply(info::architecture, is.architecture);
  reply(info::compute_units, is.compute_units);
  reply(info::global_memory_bytes, is.global_memory_bytes);
  reply(info::max_allocation_bytes, is.max_allocation_bytes);
  reply(info::constant_memory_bytes, is.constant_memory_bytes);
  reply(info::local_memory_bytes, is.local_memory_bytes);
  reply(info::shared_memory_bytes, is.shared_memory_bytes);
  reply(info::base_alignment, is.base_alignment);
  reply(info::max_group_size, is.max_group_size);
  reply(info::max_group_shape, is.max_group_shape);
  reply(info::has_doubles, is.has_doubles);
}

void reply_for(Reply& reply, const RawBuffer& buffer) {
  const auto& state = Access::state_or_null(buffer);
  const std::string none;
  reply(info::id, buffer.id());
  reply(info::label, state ? state->label : none);
  reply(info::flags, buffer.flags());
  reply(info::size_bytes, cells_in(buffer.window().extent) * Access::type(buffer).size);
  reply(info::allocated_bytes, state ? state->allocated_bytes() : 0);
  reply(info::element_bytes, Access::type(buffer).size);
}

void reply_for(Reply& reply, const ProgramState& program) {
  reply(info::name, program.source.options.name);
  reply(info::backend, program.device->backend->backend());
  reply(info::source, program.source.text);
  reply(info::log, program.backend->interface().log);
  reply(info::kernel_count, program.backend->interface().kernels.size());
}

void reply_for(Reply& reply, const KernelState& kernel) {
  const Signature& signature = kernel.signature;
  const std::size_t required = cells_in(signature.required_group);
  reply(info::name, signature.name);
  reply(info::backend, kernel.device->backend->backend());
  reply(info::parameter_count, kernel.argument_count);
  reply(info::local_memory_bytes, kernel.backend->static_local_bytes());
  reply(info::required_group_shape, signature.required_group);
  reply(info::max_group_size, std::min({kernel.device->backend->properties().max_group_size,
                                        required != 0 ? required : kernel.backend->safe_group_size(),
                                        signature.max_group_size != 0 ? signature.max_group_size : SIZE_MAX}));
}

void reply_for(Reply& reply, const QueueState& queue) {
  reply(info::id, queue.id);
  reply(info::backend, queue.device->backend->backend());
}

void reply_for(Reply& reply, const EventState& event) {
  reply(info::backend, event.device->backend->backend());
  if (reply.key == info::done.key) reply(info::done, !reply.room.empty() && event.backend->done());
}

template <class Handle>
const auto& state_behind(const void* handle) {
  return *Access::state(*static_cast<const Handle*>(handle));
}

}  // namespace

std::size_t answer(Subject subject, const void* object, std::string_view key, std::span<std::byte> room) {
  Reply reply{key, room};
  switch (subject) {
    case of_device: reply_for(reply, state_behind<Device>(object)); break;
    case of_buffer: reply_for(reply, *static_cast<const RawBuffer*>(object)); break;
    case of_program: reply_for(reply, state_behind<Program>(object)); break;
    case of_kernel: reply_for(reply, state_behind<Kernel>(object)); break;
    case of_queue: reply_for(reply, state_behind<Queue>(object)); break;
    case of_event: reply_for(reply, state_behind<Event>(object)); break;
  }
  return reply.length;
}

}  // namespace simgpu::detail
