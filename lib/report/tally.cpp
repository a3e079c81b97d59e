#include "report/tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace simgpu::report {
namespace {

std::string identity_of(const SourceLocation& at) { return fmt::format("{}:{}:{}", at.file, at.line, at.column); }

std::string identity_of(const Finding& finding) {
  std::string first = identity_of(finding.where);
  std::string second = finding.other ? identity_of(*finding.other) : "";
  if (finding.kind == Finding::Kind::data_race && second < first) std::swap(first, second);
  // With no place, only the words can tell two defects apart. Their numbers are ids and sizes.
  std::string words = finding.where.line == 0 ? finding.message : "";
  std::erase_if(words, [](unsigned char c) { return std::isdigit(c) != 0; });
  std::string memory;
  if (const auto& target = finding.memory) memory = target->buffer_id != 0 ? target->parameter : target->label;
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", to_string(finding.kind), first, second, finding.kernel, memory, words);
}

}  // namespace

bool Tally::add(const Finding& finding) {
  const auto [known, is_new] = by_identity_.try_emplace(identity_of(finding), findings_.size());
  if (is_new) {
    findings_.push_back(finding);
  } else {
    findings_[known->second].count += finding.count;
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
