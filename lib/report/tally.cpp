#include "report/tally.hpp"

#include <fmt/format.h>

#include "core/finding_identity.hpp"

namespace simgpu::report {

bool Tally::add(const Finding& finding) {
  const auto [known, is_new] = by_identity_.try_emplace(identity_of(finding, Among::one_run), findings_.size());
  if (is_new) {
    findings_.push_back(finding);
  } else {
    Finding& first = findings_[known->second];
    first.count += finding.count;
    // A race is announced with its first conflict, and its launch then finds more.
    if (first.conflicts.size() == 1 && finding.conflicts.size() > 1 && first.memory == finding.memory)
      first.conflicts = finding.conflicts;
  }
  return is_new;
}

std::string Tally::summary() const {
  if (findings_.empty()) return "no findings";
  std::map<std::string_view, std::size_t> counts;
  for (const Finding& finding : findings_) ++counts[to_string(finding.kind)];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) parts.push_back(fmt::format("{} {}", count, kind));
  return fmt::format("{} finding{} ({})", findings_.size(), findings_.size() == 1 ? "" : "s", fmt::join(parts, ", "));
}

}  // namespace simgpu::report
