#pragma once

#include <simgpu/finding.hpp>

#include "markup.hpp"

namespace simgpu::command {

/// Which work-items of each party touched which cells. It is empty for a finding with no conflicts.
Markup picture_of_race(const Finding& finding);

/// A row for the host and for each queue. It is empty if there are no steps.
Markup picture_of_timeline(const std::vector<Finding::Step>& steps);

}  // namespace simgpu::command
