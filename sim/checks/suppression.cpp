#include "checks/suppression.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "checks/selection.hpp"
#include "core/wording.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"

namespace simgpu::sim {
namespace {

bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::vector<Suppression> Suppression::parse(std::string_view rules) {
  std::vector<Suppression> all;
  for (const std::string_view whole : lines_of(rules)) {
    const std::string_view line = trimmed(without_line_end(whole));
    for (const std::string_view rule : split(line.starts_with('#') ? "" : line.substr(0, line.find(" #")), ';')) {
      const auto parts = split(rule, ',');
      if (parts.empty()) continue;
      Suppression& suppression = all.emplace_back();
      for (const std::string_view part : parts) {
        const std::size_t equals = std::min(part.find('='), part.size() - 1);
        suppression.set(trimmed(part.substr(0, equals)), std::string(trimmed(part.substr(equals + 1))), rule);
      }
    }
  }
  return all;
}

void Suppression::set(std::string_view key, const std::string& value, std::string_view rule) {
  const auto refuse = [&](std::string_view cause) {
    fail(Errc::invalid_argument, "in the suppression \"{}\", {}", rule, cause);
  };
  if (value.empty() || (key != "kind" && key != "kernel" && key != "file" && key != "line")) {
    refuse("each part must be kind=KIND, kernel=PATTERN, file=PATTERN or line=N");
  }
  if (key == "kernel") kernel_ = without_spaces(value);
  if (key == "file") file_ = value;
  const char* end = value.data() + value.size();
  if (key == "line" && (std::from_chars(value.data(), end, line_).ptr != end || line_ == 0))
    refuse("the line must be a number from 1");
  if (key != "kind") return;
  std::vector<std::string_view> names;
  for (const Finding::Kind kind : finding_kinds()) {
    if (is_fatal(kind)) continue;
    names.push_back(to_string(kind));
    if (names.back() != value) continue;
    kind_ = kind;
    return;
  }
  refuse(fmt::format("the kind must be one of {}", fmt::join(names, ", ")));
}

bool Suppression::is_at(const SourceLocation& place) const {
  return (line_ == 0 || line_ == place.line) && (matches(file_, place.file) || matches("*/" + file_, place.file));
}

bool Suppression::hides(const Finding& finding) const {
  if (is_fatal(finding.kind) || kind_.value_or(finding.kind) != finding.kind) return false;
  return matches(kernel_, without_spaces(finding.kernel)) &&
         (is_at(finding.where) || (finding.other && is_at(*finding.other)) ||
          std::ranges::any_of(finding.callers, [&](const SourceLocation& caller) { return is_at(caller); }));
}

}  // namespace simgpu::sim
