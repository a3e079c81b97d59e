#pragma once

#include <string>
#include <vector>

#include "report/finding_json.hpp"

namespace simgpu::command {

/// A SARIF 2.1.0 log, whose files are relative to the current folder where they lie in it.
report::Json sarif_of(const std::vector<Finding>& findings, const std::vector<std::string>& problems,
                      const std::string& program);

}  // namespace simgpu::command
