#pragma once

#include <set>
#include <string>
#include <string_view>

namespace simgpu::algorithms {

/// Throws `Errc::compile_failed` for a `*` or `/` between complex numbers. OpenCL C has only vectors for them, whose
/// product would silently be another.
void refuse_lane_products(std::string_view text, const std::set<std::string>& complex_names);

}  // namespace simgpu::algorithms
