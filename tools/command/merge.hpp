#pragma once

#include "verdict.hpp"

namespace simgpu::command {

/// The command line of `simgpu report`.
struct MergeOptions {
  std::vector<std::string> reports;
  ReportFiles files;
};

/// Adds the JSON report in that file. Throws `UsageError` if it is none.
void add_report(Verdict& verdict, const std::string& name);

/// Returns the exit status that one run of them all would have.
int merge(const MergeOptions& options);

}  // namespace simgpu::command
