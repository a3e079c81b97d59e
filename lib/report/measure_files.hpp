/// The folder through which processes hand their measures to the command.
///
/// A `MeasureMap` and its counts are two files, named by the map's digest. Every process that builds that kernel maps
/// the same counts and adds to them, so they are right however a process ends.
#pragma once

#include <atomic>
#include <memory>

#include "report/measures.hpp"

namespace simgpu::report {

/// Each has the folder's path, if that measure is wanted.
inline constexpr const char *coverage_variable = "SIMGPU_COVERAGE_FOLDER", *traffic_variable = "SIMGPU_TRAFFIC_FOLDER";

using SharedCounts = std::shared_ptr<std::atomic<std::uint64_t>>;

/// `files` are the module's, with their text. Returns the first of the map's counts. Throws `Errc::unavailable`.
SharedCounts share_measures(const std::string& folder, const MeasureMap& map,
                            const std::map<std::string, std::string>& files);

/// Adds all that the folder has.
SIMGPU_API void collect_measures(const std::string& folder, Measures& into);

}  // namespace simgpu::report
