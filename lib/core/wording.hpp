#pragma once

#include <simgpu/finding.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace simgpu {

/// Every kind, in the order of their numbers.
SIMGPU_API std::vector<Finding::Kind> finding_kinds();

/// What a language calls the parts of a launch.
struct Terms {
  std::string_view work_item, group, local_memory;
};

constexpr Terms terms_of(Language language) {
  return language == Language::cuda ? Terms{"thread", "block", "shared"} : Terms{"work-item", "group", "local"};
}

struct WorkItem {
  std::array<std::uint64_t, 3> id{}, group{}, local_id{};
};

/// Such as "work-item 71 of group 1", with the global id, or "thread 7 of block 1", with `threadIdx`.
SIMGPU_API std::string describe_work_item(const WorkItem& item, Language language);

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
