#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace simgpu {

/// Such as "work-item 7 of group 1".
std::string describe_work_item(const std::array<std::uint64_t, 3>& id, const std::array<std::uint64_t, 3>& group);

}  // namespace simgpu
