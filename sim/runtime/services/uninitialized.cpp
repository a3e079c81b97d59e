// The services for uninitialised bits, which compiled code calls when it meets some.
#include <algorithm>
#include <cstring>

#include "runtime/services/call.hpp"

namespace simgpu::sim {

void service::read_undefined(Call& call, std::uint64_t address, std::uint64_t size) {
  const std::byte* host = call.job().memory.translate({address, size}, call.item);
  call.worker.uninitialized.note_read(call.at(), {address, size}, host);
}

void service::shuffle_undefined(Call& call) {
  const Mailbox& box = call.worker.context().mailboxes[call.item];
  if (box.source_is_absent) call.worker.uninitialized.note_absent_lane(call.at(), box.operand);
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
  const Allocation* allocation = memory.allocation_in(slot);
  if (allocation == nullptr || allocation->kind == Target::Kind::local ||
      (call.report().site(call.site).traits & copies) != 0) {
    return call.worker.uninitialized.note_store(call.at(), host);
  }
  use_undefined(call);
  std::memset(host + memory.regions()[slot].shadow_offset, 0, size);  // once is enough
}

/// An integer that was loaded is stored unchanged, and neither access names a member. That copies a struct word by word
/// if either side holds structs, or if some of its bytes have a value.
void service::move_undefined(Call& call, std::uint64_t address, std::uint64_t size) {
  const AddressSpace& memory = call.job().memory;
  const std::byte* host = memory.translate({address, size}, call.item);
  if (host == nullptr) return;
  const std::span shadow(host + memory.regions()[memory.slot_of(address)].shadow_offset, size);
  const auto holds_structs = [](const Target& target) {
    return target.element != nullptr && target.element->size != 0 &&
           target.element->scalar.kind == ElementType::Kind::opaque;
  };
  if (std::ranges::count(shadow, std::byte{0}) != 0 || holds_structs(call.worker.target_at(address)) ||
      holds_structs(call.worker.uninitialized.source_of(call.at()))) {
    return call.worker.uninitialized.note_store(call.at(), host);
  }
  store_undefined(call, address, size);
}

}  // namespace simgpu::sim
