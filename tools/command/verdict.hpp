/// All that one run has shown, or several together, and the files that it is written to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/measures.hpp"
#include "report/tally.hpp"

namespace simgpu::command {

struct Verdict {
  std::string program{};
  report::Tally tally{};
  std::vector<std::string> problems{};
  std::int64_t launches = 0;
  std::uint64_t seed = 0;
  int program_status = 0;
  bool is_checked = true;
  std::vector<std::vector<Finding::Step>> timelines{};  ///< Of the first few processes.
  report::Measures measures{};

  static constexpr std::size_t most_timelines = 4;

  [[nodiscard]] int exit_status() const;
  /// Such as "3 launches checked".
  [[nodiscard]] std::string describe_launches() const;
  [[nodiscard]] report::Json to_json() const;
  /// Adds the JSON report of `simgpu check` or `simgpu run`. Throws, with the cause, if it is none.
  void add(const report::Json& report);
};

/// In each name, %p stands for the process id.
struct ReportFiles {
  std::optional<std::string> json, sarif, coverage, html;

  /// A long run must not end in a report that has nowhere to go. Throws `UsageError`.
  void check_writable() const;
  void write(const Verdict& verdict) const;
};

std::string with_process_id(std::string name);
/// Such as "1 launch" and "2 launches".
std::string count_of_launches(std::int64_t count);

}  // namespace simgpu::command
