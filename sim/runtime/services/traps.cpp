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

/// Returns the steps that the kernel has from now on.
std::int64_t service::out_of_steps(Call& call, std::uint32_t has_progressed, std::uint64_t state,
                                   std::uint32_t is_first) {
  HangWatch& watch = call.worker.hang_watch;
  if (has_progressed != 0) watch.start_again();
  const auto verdict =
      watch.pass(call.report(), {call.launch().ordering.group().index, call.item, call.site, state, is_first != 0});
  const LaunchObserver& observer = call.job().observer;
  using enum HangWatch::Verdict;
  if (verdict != goes_on) call.worker.races.show_all_writes();  // the host or a transfer may come between
  if (verdict == polls_on && observer.yields_to_host && observer.offer_turn(watch.steps_spent())) watch.start_again();
  call.ends_launch = verdict == stalled ? !observer.await_host() : verdict != goes_on && verdict != polls_on;
  if (!call.ends_launch) return watch.steps_to_run();
  const HangWatch::Iteration& culprit = watch.culprit();
  watch.report(call.report(), {culprit.site, call.worker.work_item(culprit.group, culprit.item)}, verdict);
  return 0;
}

}  // namespace simgpu::sim
