#pragma once

#include <filesystem>

#include "report/measures.hpp"

namespace simgpu::command {

/// In lcov's format. Its readers need each source as a file, so one that is nowhere under the current folder is written
/// to the folder `FILE.sources`.
void write_tracefile(const std::filesystem::path& file, const report::Measures& measures);

}  // namespace simgpu::command
