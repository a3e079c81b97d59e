#pragma once

#include <unistd.h>

#include <array>
#include <cstdint>
#include <string>

#include "core/environment.hpp"

namespace simgpu {

/// Such as "work-item 7 of group 1".
std::string describe_work_item(const std::array<std::uint64_t, 3>& id, const std::array<std::uint64_t, 3>& group);

/// Whether findings on standard error should be in colour.
inline bool wants_color() {
  return ::isatty(STDERR_FILENO) != 0 && !environment("NO_COLOR") && environment("TERM") != "dumb";
}

}  // namespace simgpu
