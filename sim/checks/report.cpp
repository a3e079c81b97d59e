#include "checks/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <utility>

#include "core/finding_identity.hpp"
#include "core/wording.hpp"

namespace simgpu::sim {
namespace {

using Kind = Finding::Kind;

constexpr std::uint64_t flood_by_one_item = 1 << 20;
constexpr std::uint64_t flood_in_all = 1 << 25;
/// Beyond this many, every work-item counts as tainted.
constexpr std::size_t max_tainted = 1 << 16;
/// The object of a fatal finding, which keeps it apart from a hidden one of its kind at its place.
constexpr std::uint64_t whole_launch = UINT64_MAX;

bool on_one_line(const SourceLocation& a, const SourceLocation& b) { return a.line == b.line && a.file == b.file; }

}  // namespace

bool ReportSettings::hides(const Finding& finding) const {
  return !checks.reports(finding.kind) ||
         std::ranges::any_of(suppressions, [&](const Suppression& rule) { return rule.hides(finding); });
}

void Report::add(Kind kind, const Occurrence& at, std::uint64_t object, const std::function<void(Finding&)>& complete) {
  count_in_a_row(at);
  // A large launch may have these in every work-item and still end.
  if (kind != Kind::data_race && kind != Kind::aliasing && kind != Kind::uninitialized && kind != Kind::non_finite)
    ++occurrences_;
  const auto [known, is_new] = by_sites_.try_emplace({kind, at.site, at.other, object}, 0);
  if (!is_new) {
    ++entries_[last_entry_ = known->second].finding.count;
    return;
  }
  if (find_caller_) common_.launched_at = std::exchange(find_caller_, {})().value_or(SourceLocation{});
  Finding placed = common_;
  const auto& frames = site(at.site).frames;
  placed.kind = kind;
  placed.where = frames.front();
  placed.callers.assign(frames.begin() + 1, frames.end());
  // In a kernel that is all a library's, only the launch can be the user's.
  if (site(at.site).is_in_library && common_.launched_at.line != 0) {
    placed.where = common_.launched_at;
    placed.callers.assign(frames.begin(), frames.begin() + 1);
  }
  if (at.other != 0) placed.other = site(at.other).frames.front();
  placed.work_item = at.item.id;
  placed.group = at.item.group;
  placed.local_id = at.item.local_id;
  known->second =
      by_identity_.try_emplace({identity_of(placed, Among::one_launch), object}, entries_.size()).first->second;
  last_entry_ = known->second;
  if (known->second < entries_.size()) {
    ++entries_[known->second].finding.count;
    return;
  }
  Entry& entry = entries_.emplace_back(Entry{.finding = std::move(placed), .object = object, .site = at.site});
  Finding& finding = entry.finding;
  complete(finding);
  if (weak_outcome_ && (kind == Kind::data_race || kind == Kind::assertion || kind == Kind::hang)) {
    finding.message +=
        fmt::format("; before that, the read on line {} missed the write on line {}, which no fence had made visible",
                    site(weak_outcome_->first).frames.front().line, site(weak_outcome_->second).frames.front().line);
  }

  // Once work-items have parted at a barrier, their order and what they read mean nothing.
  const bool follows =
      is_out_of_step_ && (kind == Kind::data_race || kind == Kind::uninitialized || kind == Kind::barrier_divergence);
  entry.wanted = object == whole_launch || (!follows && !settings_.hides(finding));
  if (!entry.wanted) return;
  if (object != 0 && (kind == Kind::out_of_bounds || kind == Kind::data_race)) causes_.emplace(object, last_entry_);
  if (!follows_from_another(entry)) listener_(finding, kind != Kind::uninitialized || !finding.other || object == 0);
  is_out_of_step_ |= kind == Kind::barrier_divergence;
  if (std::exchange(has_wanted_, true) || !settings_.stops_in_debugger) return;
  std::fprintf(stderr, "%s\n", to_string_for_stderr(finding).c_str());
  std::raise(SIGTRAP);
}

void Report::add(Kind kind, const Occurrence& at, const std::string& message) {
  add(kind, at, 0, [&](Finding& finding) { finding.message = message; });
}

void Report::add_fatal(Kind kind, const Occurrence& at, const std::string& message) {
  add(kind, at, whole_launch, [&](Finding& finding) { finding.message = message; });
}

void Report::add_conflict(SiteId at, Finding::Conflict conflict) {
  constexpr std::size_t most_conflicts = 32;
  Entry& entry = entries_[last_entry_];
  if (entry.finding.conflicts.size() == most_conflicts) return;
  // Either party may come first.
  const Site& first = site(entry.site);
  if (site(at).access != first.access || !on_one_line(site(at).frames.front(), first.frames.front()))
    std::swap(conflict.sides[0], conflict.sides[1]);
  entry.finding.conflicts.push_back(conflict);
}

void Report::pass_over(const Occurrence& at) {
  ++occurrences_;
  count_in_a_row(at);
}

void Report::count_in_a_row(const Occurrence& at) {
  by_last_item_ = at.item.id == last_item_ ? by_last_item_ + 1 : 1;
  last_item_ = at.item.id;
}

// A finding that is hidden excuses nothing.
void Report::taint(const WorkItem& item) {
  if (has_wanted_ && tainted_.size() < max_tainted) tainted_.insert(item.id);
}

bool Report::is_tainted(const WorkItem& item) const {
  return !tainted_.empty() && (tainted_.size() == max_tainted || tainted_.contains(item.id));
}

bool Report::is_flooded() const {
  return has_wanted_ && (by_last_item_ > flood_by_one_item || occurrences_ > flood_in_all);
}

/// Memory seems uninitialised to a reader that has overtaken its writer, or whose writer missed it.
bool Report::follows_from_another(const Entry& entry) const {
  const auto& origin = entry.finding.other;
  if (entry.finding.kind != Kind::uninitialized || !origin) return false;
  const auto [first, end] = causes_.equal_range(entry.object);
  return std::any_of(first, end, [&](const auto& cause) {
    const Finding& found = entries_[cause.second].finding;
    return found.kind == Kind::out_of_bounds || on_one_line(found.where, *origin) ||
           (found.other && on_one_line(*found.other, *origin));
  });
}

std::vector<Finding> Report::take() {
  std::vector<Finding> findings;
  for (const Entry& entry : entries_) {
    if (entry.wanted && !follows_from_another(entry)) findings.push_back(entry.finding);
  }
  return findings;
}

}  // namespace simgpu::sim
