/// `simgpu toolkit`: a folder shaped like the CUDA Toolkit, so that a project's build files need no change.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "flags.hpp"

namespace simgpu::command {

/// The toolkit's libraries that the runtime stands for, as `-l` names them. Each may also end in `_static`.
inline constexpr std::array<std::string_view, 11> own_libraries{"nvrtc", "nvJitLink", "cudart",    "cudadevrt",
                                                                "cuda",  "culibos",   "cublas",    "curand",
                                                                "cufft", "cusparse",  "nvToolsExt"};

/// Makes the folder, or brings it up to date, and returns it. With no path, it is one in the cache's folder.
std::filesystem::path make_toolkit(std::filesystem::path folder);

/// Prints the lines of `nvcc -v` from which CMake learns of the toolkit.
void describe_toolkit(const std::string& folder, const CcFlags& flags);

}  // namespace simgpu::command
