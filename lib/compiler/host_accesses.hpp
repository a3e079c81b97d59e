/// Has the host's code tell the runtime of its accesses, as module/host_watch.hpp describes.
#pragma once

#include <simgpu/export.hpp>

#include <string>
#include <string_view>

namespace simgpu::compiler {

/// For before the optimiser, which must not load what the source would not have.
SIMGPU_API std::string forbid_speculation(std::string_view bitcode);
/// For after it, so that loops are still vectorised.
SIMGPU_API std::string instrument_host_accesses(std::string_view bitcode);

}  // namespace simgpu::compiler
