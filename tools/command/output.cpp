#include "output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "core/wording.hpp"
#include "measure_words.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

namespace simgpu::command {
namespace {

using report::finding_to_json;
using report::Json;

Json to_json(const std::vector<Difference>& all) {
  Json differences = Json::array();
  for (const Difference& each : all) {
    differences.push_back({{"argument", each.argument},
                           {"elements", each.elements},
                           {"count", each.count},
                           {"first", each.first},
                           {"worst", each.worst},
                           {"ulp", each.ulp},
                           {"simulated", each.simulated},
                           {"other", each.other}});
  }
  return differences;
}

/// `ours` and `theirs` say where each side's value came from.
void print(const std::vector<Difference>& differences, std::string_view ours, std::string_view theirs) {
  for (const Difference& each : differences) {
    const std::string apart =
        each.is_real && each.ulp == UINT64_MAX ? "a NaN" : fmt::format("{}{}", each.ulp, each.is_real ? " ULP" : "");
    fmt::print(
        stderr,
        "argument {}: {} of {} elements differ, the first at index {}; the most is {} at index {}: {} {}, {} {}\n",
        each.argument, each.count, each.elements, each.first, apart, each.worst, each.simulated, ours, each.other,
        theirs);
  }
}

}  // namespace

void print_json(int file, const Json& json) {
  if (!write_all(file, report::json_text(json, 2) + '\n'))
    throw std::system_error(errno, std::generic_category(), "cannot write the report");
}

Output::Output(bool json) : json_(json), real_output_(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
  if (json_) ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

Output::~Output() {
  std::fflush(stdout);
  ::dup2(real_output_, STDOUT_FILENO);
  ::close(real_output_);
}

void Output::report(const Outcome& outcome) const {
  if (json_) {
    Json findings = Json::array();
    for (const Finding& finding : outcome.findings) findings.push_back(finding_to_json(finding));
    Json report{{"findings", findings},
                {"seed", outcome.seed},
                {"is_checked", outcome.is_checked},
                {"compile_seconds", outcome.compile_seconds},
                {"kernel_seconds", outcome.kernel_seconds}};
    if (outcome.comparison) {
      report["comparison"] = {{"device", outcome.comparison->device},
                              {"differences", to_json(outcome.comparison->differences)}};
    }
    if (const auto& other = outcome.order_dependence) {
      report["order_dependence"] = {{"seed", other->seed}, {"differences", to_json(other->differences)}};
    }
    if (outcome.differs) report["differs"] = true;
    outcome.measures.write_to(report);
    print_json(real_output_, report);
    return;
  }
  for (const Finding& finding : outcome.findings) fmt::print(stderr, "{}\n", to_string_for_stderr(finding));
  fmt::print(stderr, "{}", summary_of(outcome.measures));
  const std::size_t count = outcome.findings.size();
  const char* none = outcome.is_checked ? "no findings" : "nothing was checked";
  fmt::print(stderr, "{} (compiled in {:.2f} s, ran in {:.3g} ms){}\n",
             count == 0 ? none : fmt::format("{} finding{}", count, count == 1 ? "" : "s"), outcome.compile_seconds,
             outcome.kernel_seconds * 1e3, is_on("SIMGPU_QUICK") ? " in the first and the last group" : "");
  if (const auto& other = outcome.order_dependence) {
    fmt::print(stderr, "the results depend on the order; --seed {} replays the other one\n", other->seed);
    print(other->differences, fmt::format("with seed {}", outcome.seed), fmt::format("with seed {}", other->seed));
  }
  if (const auto& other = outcome.comparison) {
    if (other->differences.empty()) fmt::print(stderr, "every buffer is the same on {}\n", other->device);
    print(other->differences, "on the simulator", "on " + other->device);
  }
}

}  // namespace simgpu::command
