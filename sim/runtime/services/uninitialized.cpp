// The services for uninitialised bits, which compiled code calls when it meets some.
#include <cstring>

#include "runtime/services/call.hpp"

namespace simgpu::sim {

void service::read_undefined(Call& call, std::uint64_t address, std::uint64_t size) {
  const std::byte* host = call.job().memory.translate({address, size}, call.item);
  call.worker.uninitialized.note_read(call.at(), {address, size}, host);
}

void service::shuffle_undefined(Call& call) {
  const Mailbox& box = call.worker.context().mailboxes[call.item];
  if (box.source_is_absent) call.worker.uninitialized.note_absent_lane(call.at(), box.operand % warp_size);
}

void service::use_undefined(Call& call) {
  call.worker.uninitialized.report_use(call.at());
  call.ends_launch = call.report().is_flooded();
}

void service::store_undefined(Call& call, std::uint64_t address, std::uint64_t size) {
  const AddressSpace& memory = call.job().memory;
  std::byte* host = memory.translate({address, size}, call.item);
  if (host == nullptr) return;
  const std::size_t slot = memory.slot_of(address);
  if (memory.allocation_in(slot) == nullptr || (call.report().site(call.site).traits & copies) != 0) {
    return call.worker.uninitialized.note_store(call.at(), host);
  }
  use_undefined(call);
  std::memset(host + memory.regions()[slot].shadow_offset, 0, size);  // once is enough
}

}  // namespace simgpu::sim
