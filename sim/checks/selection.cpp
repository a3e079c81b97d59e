#include "checks/selection.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/fail.hpp"
#include "core/source.hpp"
#include "core/wording.hpp"

namespace simgpu::sim {
namespace {

using Kind = Finding::Kind;

struct NamedCheck {
  std::string_view name;
  bool Checks::* flag;
  bool is_in_all = true;
};

constexpr std::array named_checks{
    NamedCheck{"bounds", &Checks::bounds},
    NamedCheck{"uninit", &Checks::uninit},
    NamedCheck{"race", &Checks::race},
    NamedCheck{"sync", &Checks::sync},
    NamedCheck{"non-finite", &Checks::non_finite, false},
    NamedCheck{"leak", &Checks::leak, false},
};

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

/// Leaves out empty parts. A separator in a template's angle brackets is none.
std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && separator == ',')
      depth += static_cast<int>(text[i] == '<') - static_cast<int>(text[i] == '>');
    if (i < text.size() && (text[i] != separator || depth > 0)) continue;
    if (const auto part = trimmed(text.substr(start, i - start)); !part.empty()) parts.push_back(part);
    start = i + 1;
  }
  return parts;
}

/// These end the launch, so hiding one would leave wrong results without a word.
bool is_fatal(Kind kind) { return kind == Kind::assertion || kind == Kind::hang; }

bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

Checks Checks::parse(std::string_view list) {
  Checks checks;
  if (trimmed(list) == "none") return checks;
  for (std::string_view name : split(list, ',')) {
    const bool on = !name.starts_with('-');
    if (!on) name.remove_prefix(1);
    bool known = false;
    for (const NamedCheck& check : named_checks) {
      if (name != check.name && (name != "all" || !check.is_in_all)) continue;
      checks.*check.flag = on;
      known = true;
    }
    if (!known) {
      fail(Errc::invalid_argument, "\"{}\" is not a check; write none, or a list of all, {}", name,
           listed(named_checks, [](const NamedCheck& check) { return check.name; }));
    }
  }
  if (!checks.any())
    fail(Errc::invalid_argument, "\"{}\" leaves no check on; write none, or a list such as all,-race", list);
  return checks;
}

std::string Checks::names() const {
  std::string list;
  for (const NamedCheck& check : named_checks) {
    if (this->*check.flag) list += fmt::format("{},", check.name);
  }
  return list;
}

bool Checks::reports(Kind kind) const {
  switch (kind) {
    case Kind::missing_wait:
    case Kind::data_race: return race;
    case Kind::leak: return true;
    case Kind::uninitialized: return uninit;
    case Kind::barrier_divergence:
    case Kind::warp_sync: return sync;
    case Kind::non_finite: return non_finite;
    default: return bounds || is_fatal(kind);
  }
}

std::vector<Suppression> Suppression::parse(std::string_view rules) {
  if (rules.starts_with(byte_order_mark)) rules.remove_prefix(byte_order_mark.size());
  std::string text(rules);
  std::ranges::replace(text, '\r', '\n');
  std::vector<Suppression> all;
  for (const std::string_view line : split(text, '\n')) {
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
  for (auto kind = Kind{}; to_string(kind) != "unknown"; kind = static_cast<Kind>(static_cast<int>(kind) + 1)) {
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
