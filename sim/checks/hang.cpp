#include "checks/hang.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simgpu::sim {

bool HangWatch::overrun(Report& report, const Occurrence& at) {
  constexpr std::uint64_t iterations_to_watch = 1 << 21;
  if (!outermost_ || report.site(at.site).loop_depth < report.site(outermost_->site).loop_depth) outermost_ = at;
  if (++iterations_ < std::min(iterations_to_watch, max_steps_ / 8)) return false;
  if (report.any_tainted()) return true;
  report.add(Finding::Kind::hang, *outermost_,
             fmt::format("this {} is still running after {} steps in which no {} finished; if it does end, "
                         "raise SIMGPU_MAX_STEPS",
                         report.site(outermost_->site).loop_depth == 0 ? "recursion" : "loop", max_steps_,
                         report.terms().work_item));
  return true;
}

void report_deadlock(Report& report, const Occurrence& at, SiteId other) {
  if (report.any_tainted()) return;
  report.add(Finding::Kind::hang, at, 0, [&](Finding& finding) {
    finding.message =
        fmt::format("deadlock: this waits for {}s that are waiting for something else", report.terms().work_item);
    if (other != at.site) finding.other = report.site(other).frames.front();
  });
}

}  // namespace simgpu::sim
