// The services for operations that a kernel must not do.
#include "checks/traps.hpp"
#include "checks/bounds.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {

void service::non_finite(Call& call, std::uint32_t is_nan) { report_non_finite(call.report(), call.at(), is_nan != 0); }

void service::divide_by_zero(Call& call) {
  report_division_by_zero(call.report(), call.at());
  call.ends_launch = call.report().is_flooded();
}

// These end the launch, as they do on hardware.
void service::fail_assertion(Call& call, std::uint64_t condition) {
  report_failed_assertion(call.report(), call.at(), read_text(call, condition));
  call.ends_launch = true;
}

void service::fail_assumption(Call& call) {
  report_failed_assumption(call.report(), call.at());
  call.ends_launch = true;
}

void service::trap(Call& call) {
  report_trap(call.report(), call.at());
  call.ends_launch = true;
}

void service::unreachable(Call& call) {
  report_unreachable(call.report(), call.at());
  call.ends_launch = true;
}

void service::wild_call(Call& call, std::uint64_t address) {
  report_wild_call(call.report(), call.at(), address);
  call.ends_launch = true;
}

void service::out_of_steps(Call& call) { call.ends_launch = call.worker.hang_watch.overrun(call.report(), call.at()); }

}  // namespace simgpu::sim
