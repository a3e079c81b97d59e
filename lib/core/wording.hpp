#pragma once

#include <simgpu/finding.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace simgpu {

/// Every kind, in the order of their numbers.
SIMGPU_API std::vector<Finding::Kind> finding_kinds();

/// Such as "work-item 7 of group 1".
std::string describe_work_item(const std::array<std::uint64_t, 3>& id, const std::array<std::uint64_t, 3>& group);

/// `to_string(finding)`, in colour if standard error is a terminal and `NO_COLOR` is not set.
SIMGPU_API std::string to_string_for_stderr(const Finding& finding);

/// Such as "a, b and c".
template <class Items, class Name>
std::string listed(const Items& items, const Name& name_of) {
  std::string text;
  std::size_t left = std::size(items);
  for (const auto& item : items) {
    text += name_of(item);
    if (--left > 0) text += left > 1 ? ", " : " and ";
  }
  return text;
}

}  // namespace simgpu
