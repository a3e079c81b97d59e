#include "measuring.hpp"

#include <cstdlib>

#include "report/measure_files.hpp"
#include "usage_error.hpp"

namespace simgpu::command {

Measuring::Measuring(const SimulatorFlags& flags)
    : covers_(flags.files.coverage || flags.files.html), counts_(flags.counters) {
  if (counts_ && flags.all_checks() == "none") throw UsageError("--counters needs a check; try --checks bounds");
  if (!covers_ && !counts_) return;
  const std::string folder = workspace_.emplace().path("");
  if (covers_) ::setenv(report::coverage_variable, folder.c_str(), 1);
  if (counts_) ::setenv(report::traffic_variable, folder.c_str(), 1);
}

report::Measures Measuring::collect() const {
  report::Measures measures{.has_coverage = covers_, .has_traffic = counts_};
  if (!workspace_) return measures;
  for (const char* variable : {report::coverage_variable, report::traffic_variable}) ::unsetenv(variable);
  report::collect_measures(workspace_->path(""), measures);
  return measures;
}

}  // namespace simgpu::command
