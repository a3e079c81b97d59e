#include "merge.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"
#include "measure_words.hpp"
#include "support/files.hpp"
#include "usage_error.hpp"

namespace simgpu::command {

void add_report(Verdict& verdict, const std::string& name) {
  constexpr int deepest = 16;
  const auto text = read_file(name);
  if (!text) throw UsageError(fmt::format("cannot read {}: {}", name, last_system_error()));
  const auto limit_depth = [](int depth, auto /*event*/, const report::Json& /*value*/) {
    return depth <= deepest ? true : throw UsageError("it is nested too deeply");
  };
  try {
    verdict.add(report::Json::parse(*text, limit_depth));
  } catch (const std::exception& error) {
    std::string_view cause = error.what();
    if (cause.starts_with('[')) cause.remove_prefix(cause.find(' ') + 1);  // the JSON library's code
    throw UsageError(fmt::format("{} is damaged, or is no report of simgpu's: {:.300}", name, cause));
  }
}

int merge(const MergeOptions& options) {
  options.files.check_writable();
  Verdict verdict;
  for (const std::string& name : options.reports) add_report(verdict, name);
  if (options.files.coverage && !verdict.measures.has_coverage)
    throw UsageError("none of the reports has coverage; give each run --coverage as well as --json");
  for (const Finding& finding : verdict.tally.findings()) fmt::print(stderr, "{}\n", to_string_for_stderr(finding));
  for (const std::string& problem : verdict.problems) fmt::print(stderr, "simgpu: {}\n", problem);
  fmt::print(stderr, "{}simgpu: {}{}{}; {}\n", summary_of(verdict.measures), verdict.tally.summary(),
             verdict.problems.empty() ? "" : "; the run proves nothing",
             verdict.program_status == 0 ? "" : fmt::format("; a run failed with status {}", verdict.program_status),
             verdict.describe_launches());
  options.files.write(verdict);
  return verdict.exit_status();
}

}  // namespace simgpu::command
