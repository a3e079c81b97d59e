/// The findings that need no state: operations that the kernel itself, or its language, forbids.
#pragma once

#include <string_view>

#include "checks/report.hpp"

namespace simgpu::sim {

void report_division_by_zero(Report& report, const Occurrence& at);
void report_failed_assertion(Report& report, const Occurrence& at, std::string_view condition);
void report_failed_assumption(Report& report, const Occurrence& at);
void report_non_finite(Report& report, const Occurrence& at, bool is_nan);
void report_trap(Report& report, const Occurrence& at);
void report_unreachable(Report& report, const Occurrence& at);

}  // namespace simgpu::sim
