#include "checks/traps.hpp"

#include <fmt/format.h>

namespace simgpu::sim {
namespace {

void add_unless_tainted(Report& report, Finding::Kind kind, const Occurrence& at, const std::string& message,
                        std::string_view condition = {}) {
  if (report.is_tainted(at.item)) return report.pass_over(at);
  report.add(kind, at, 0, [&](Finding& finding) {
    finding.message = message;
    finding.condition = condition;
  });
}

}  // namespace

void report_division_by_zero(Report& report, const Occurrence& at) {
  add_unless_tainted(report, Finding::Kind::division_by_zero, at, "an integer is divided by zero");
}

void report_failed_assertion(Report& report, const Occurrence& at, std::string_view condition) {
  add_unless_tainted(report, Finding::Kind::assertion, at, fmt::format("`{}` is false", condition), condition);
}

void report_failed_assumption(Report& report, const Occurrence& at) {
  add_unless_tainted(report, Finding::Kind::assertion, at, "what the compiler is told to assume here is false");
}

void report_non_finite(Report& report, const Occurrence& at, bool is_nan) {
  add_unless_tainted(report, Finding::Kind::non_finite, at,
                     is_nan ? "finite operands give a NaN" : "finite operands give an infinity");
}

void report_trap(Report& report, const Occurrence& at) {
  add_unless_tainted(report, Finding::Kind::assertion, at, "the kernel executed a trap");
}

void report_unreachable(Report& report, const Occurrence& at) {
  add_unless_tainted(report, Finding::Kind::assertion, at,
                     "control reached code that must be unreachable, such as the end of a function with no `return`");
}

}  // namespace simgpu::sim
