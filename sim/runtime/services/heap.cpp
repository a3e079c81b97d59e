// The services behind `malloc` and `free`.
#include "memory/heap.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "runtime/prepare_allocations.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {
namespace {

void report_bad_free(Call& call, std::uint64_t address, const Target& target) {
  Finding::Kind kind = Finding::Kind::address_space;
  std::string what = target.exists() ? name_of(target) + ", which is not from the heap"
                                     : fmt::format("the address {:#x}, which is not from the heap", address);
  if (target.has_ended) {
    kind = Finding::Kind::use_after_free;
    what = name_of(target) + " already";
  } else if (target.kind == Target::Kind::heap) {
    kind = Finding::Kind::out_of_bounds;
    what = fmt::format("byte {} of {}, and not its start", static_cast<std::int64_t>(address - target.base),
                       name_of(target));
  }
  call.report().add(kind, call.at(), target.base, [&](Finding& finding) {
    finding.message = "`free` or `delete` is given " + what;
    attach_target(finding, {address, 0}, target);
  });
  call.ends_launch = call.report().is_flooded();
}

}  // namespace

void* service::allocate(Call& call, std::uint64_t bytes) {
  Allocation* block = call.job().heap.allocate(bytes, call.report().site(call.site).frames.front());
  if (block == nullptr) return nullptr;
  prepare_pooled(call.job(), *block);
  return std::bit_cast<void*>(block->address);
}

/// It counts as a write, so that it races with an access that only happened to come first. The zeros that it leaves end
/// a faulty walk along a list with no further finding.
void service::free(Call& call, std::uint64_t address) {
  const Job& job = call.job();
  if (address == 0) return;
  if (job.memory.checked()) {
    Allocation* block = job.memory.allocation_in(job.memory.slot_of(address));
    if (block == nullptr || block->kind != Target::Kind::heap || block->has_ended || block->address != address)
      return report_bad_free(call, address, call.worker.target_at(address));
    prepare_reached(job, *block);
    if (block->size != 0) record_access(call, &block->race_shadow, 0, block->size);
    std::memset(block->pages.data(), 0, block->size);
    std::memset(block->definedness.prepare(block->pages.size(), true), 0, block->size);
  }
  job.heap.free(address);
}

}  // namespace simgpu::sim
