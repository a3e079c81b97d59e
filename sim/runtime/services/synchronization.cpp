// The services that tell the race check of synchronisation for which no work-item waits.
#include "checks/synchronization.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {

void service::fence(Call& call, std::uint32_t spaces) {
  call.worker.races.fence(call.item, spaces, call.report().site(call.site));
}

void service::order_totally(Call& call) { call.worker.races.order_totally(call.item); }

std::uint64_t service::begin_copy(Call& call, std::uint64_t event) {
  return call.worker.races.begin_copy(call.item, event);
}

void service::await_copy(Call& call, std::uint64_t event) { call.worker.races.await_copy(call.item, event); }

void service::commit_copies(Call& call) { call.worker.races.commit_copies(call.item); }

void service::wait_for_copies(Call& call, std::uint32_t batches_left) {
  call.worker.races.wait_for_copies(call.item, batches_left);
}

void service::split_sub_group(Call& call, std::uint32_t present, std::uint32_t all) {
  if (call.job().memory.checked()) report_split_sub_group(call.report(), call.at(), present, all);
}

}  // namespace simgpu::sim
