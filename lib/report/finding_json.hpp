/// Findings as the command's JSON has them.
#pragma once

#include <nlohmann/json.hpp>
#include <simgpu/finding.hpp>

#include <string>

namespace simgpu::report {

using Json = nlohmann::ordered_json;

SIMGPU_API Json finding_to_json(const Finding& finding);
/// Throws one of `Json`'s exceptions for anything else.
SIMGPU_API Finding finding_from_json(const Json& json);

SIMGPU_API Json steps_to_json(const std::vector<Finding::Step>& steps);
SIMGPU_API std::vector<Finding::Step> steps_from_json(const Json& json);

/// On one line, unless there is an `indent`. Bytes that are not UTF-8, which sources and file names may have, are
/// replaced.
SIMGPU_API std::string json_text(const Json& json, int indent = -1);

}  // namespace simgpu::report
