#include "checks/bounds.hpp"

#include <fmt/format.h>

namespace simgpu::sim {

void report_out_of_bounds(Report& report, const Occurrence& at, const Access& access, const Target& target) {
  const AccessKind kind = report.site(at.site).access;
  // A pointer that a bad read made up is null.
  if (target.kind == Target::Kind::null && report.is_tainted(at.item)) return report.pass_over(at);
  report.add(Finding::Kind::out_of_bounds, at, target.exists() ? target.base : 0, [&](Finding& finding) {
    finding.message = describe_access(kind, access, target);
    attach_target(finding, access, target);
  });
  if (kind != AccessKind::write) report.taint(at.item);
}

void report_misaligned(Report& report, const Occurrence& at, const Access& access, const Target& target) {
  const Site& site = report.site(at.site);
  report.add(Finding::Kind::misaligned, at, target.base, [&](Finding& finding) {
    finding.message = fmt::format("{} needs an address that is a multiple of {}",
                                  describe_access(site.access, access, target), site.alignment);
    attach_target(finding, access, target);
  });
}

void report_forbidden_access(Report& report, const Occurrence& at, const Access& access, const Target& target,
                             bool may_read) {
  report.add(Finding::Kind::access_flags, at, target.base, [&](Finding& finding) {
    finding.message =
        fmt::format("{}, which is {} for kernels", describe_access(report.site(at.site).access, access, target),
                    may_read ? "read-only" : "write-only");
    attach_target(finding, access, target);
  });
}

void report_stack_overflow(Report& report, const Occurrence& at, std::size_t depth, std::size_t limit_bytes) {
  if (report.is_tainted(at.item)) return;
  report.add(
      Finding::Kind::out_of_bounds, at,
      fmt::format("calls nested {} deep overflow the work-item's {} bytes of private memory", depth, limit_bytes));
}

void report_wild_call(Report& report, const Occurrence& at, std::uint64_t address) {
  if (report.is_tainted(at.item)) return;
  report.add(Finding::Kind::out_of_bounds, at,
             fmt::format("call through the pointer {:#x}, which is no function of this type", address));
}

}  // namespace simgpu::sim
