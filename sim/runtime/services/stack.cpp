// The services for the stack of the calls that are not inlined.
#include <bit>

#include "checks/bounds.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {
namespace {

void overflow_stack(Call& call) {
  report_stack_overflow(call.report(), call.at(), call.worker.memory.call_depth(),
                        call.job().device.private_memory_bytes);
  call.ends_launch = true;
}

}  // namespace

void service::enter_call(Call& call) {
  if (!call.worker.memory.enter_call()) overflow_stack(call);
}

void* service::push(Call& call, std::uint32_t variable) {
  const auto address = call.worker.memory.push(variable);
  if (!address) overflow_stack(call);
  return std::bit_cast<void*>(address.value_or(0));
}

void service::use_gpu_stack(Call& call, std::int64_t bytes) {
  const std::size_t limit = call.job().launch.stack_bytes;
  call.worker.gpu_stack_bytes += bytes;
  if (call.worker.gpu_stack_bytes <= limit) return;
  report_gpu_stack_overflow(call.report(), call.at(), call.worker.memory.call_depth(), limit);
  call.ends_launch = call.report().has_wanted();
}

void service::leave_call(Call& call) { call.worker.memory.leave_call(); }

}  // namespace simgpu::sim
