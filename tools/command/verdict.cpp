#include "verdict.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "lcov.hpp"
#include "page/page.hpp"
#include "sarif.hpp"
#include "support/files.hpp"
#include "usage_error.hpp"
#include "write_output.hpp"

namespace simgpu::command {

using report::Json;

std::string with_process_id(std::string name) {
  for (auto at = name.find("%p"); at != std::string::npos; at = name.find("%p"))
    name.replace(at, 2, std::to_string(::getpid()));
  return name;
}

std::string count_of_launches(std::int64_t count) { return fmt::format("{} launch{}", count, count == 1 ? "" : "es"); }

int Verdict::exit_status() const {
  if (program_status != 0) return program_status;
  if (!tally.findings().empty()) return 1;
  return problems.empty() ? 0 : 2;
}

std::string Verdict::describe_launches() const {
  return fmt::format("{} {}", count_of_launches(launches), is_checked ? "checked" : "run with no checks");
}

Json Verdict::to_json() const {
  Json json{{"findings", Json::array()},        {"problems", problems}, {"launches", launches},    {"seed", seed},
            {"program_status", program_status}, {"program", program},   {"is_checked", is_checked}};
  for (const Finding& finding : tally.findings()) json["findings"].push_back(report::finding_to_json(finding));
  for (const auto& steps : timelines) json["timelines"].push_back(report::steps_to_json(steps));
  measures.write_to(json);
  return json;
}

void Verdict::add(const Json& report) {
  for (const Json& each : report.at("findings").get_ref<const Json::array_t&>()) {
    const Finding finding = report::finding_from_json(each);
    if (to_string(finding.kind) == "unknown")
      throw UsageError(fmt::format("it has a finding of the unknown kind {}", each["kind"].dump()));
    tally.add(finding);
  }
  for (const std::string& problem : report.value("problems", std::vector<std::string>())) {
    if (std::ranges::count(problems, problem) == 0) problems.push_back(problem);
  }
  const bool is_of_run = report.contains("kernel_seconds");
  const int status =
      is_of_run ? static_cast<int>(report.value("differs", false)) : report.at("program_status").get<int>();
  if (status < 0 || status > UINT8_MAX) throw UsageError(fmt::format("it has the exit status {}", status));
  if (program_status == 0) program_status = status;
  if (program.empty()) {
    program = report.value("program", "a program");
    seed = report.at("seed");
  }
  launches += is_of_run ? 1 : report.value("launches", std::uint32_t{0});
  is_checked &= report.value("is_checked", true);
  for (const Json& steps : report.value("timelines", Json::array_t())) {
    if (timelines.size() < most_timelines) timelines.push_back(report::steps_from_json(steps));
  }
  measures.add_from(report);
}

void ReportFiles::check_writable() const {
  for (const auto& name : {json, sarif, coverage, html}) {
    if (!name) continue;
    const auto file = std::filesystem::absolute(with_process_id(*name));
    const auto holder = is_written_through(file) && std::filesystem::exists(file) ? file : file.parent_path();
    const bool is_folder = std::filesystem::is_directory(file);
    if (is_folder || ::access(holder.c_str(), W_OK) != 0)
      throw UsageError(fmt::format("cannot write {}: {}", *name, is_folder ? "it is a folder" : last_system_error()));
  }
}

void ReportFiles::write(const Verdict& verdict) const {
  const auto write_json = [](const std::string& name, const Json& contents) {
    write_output(with_process_id(name), {report::json_text(contents, 2), "\n"});
  };
  if (json) write_json(*json, verdict.to_json());
  if (sarif) write_json(*sarif, sarif_of(verdict.tally.findings(), verdict.problems, verdict.program));
  if (coverage) write_tracefile(with_process_id(*coverage), verdict.measures);
  if (html) write_output(with_process_id(*html), {page_of(verdict)});
}

}  // namespace simgpu::command
