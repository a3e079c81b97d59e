#pragma once

#include <simgpu/finding.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "abi/site.hpp"
#include "checks/selection.hpp"
#include "checks/suppression.hpp"
#include "core/wording.hpp"

namespace simgpu::sim {

/// One time that a work-item came to a site.
struct Occurrence {
  SiteId site = 0;
  WorkItem item;
  SiteId other = 0;  ///< The second party or the origin, or 0.
};

struct ReportSettings {
  Checks checks{};
  std::vector<Suppression> suppressions{};
  bool stops_in_debugger = false;

  /// Whether its check is off, or a suppression matches it.
  [[nodiscard]] bool hides(const Finding& finding) const;
};

/// Gathers one launch's findings, and keeps one defect from setting off others.
class Report {
 public:
  /// It gets each finding that the user wants, as soon as that is made. Unless it is certain, `take` may leave it out.
  using Listener = std::function<void(const Finding&, bool is_certain)>;

  /// Gives the user's line of a launch that has none of its own.
  using CallerFinder = std::function<std::optional<SourceLocation>()>;

  /// `common` has what all of the launch's findings share.
  Report(std::span<const Site> sites, Finding common, const ReportSettings& settings, const Listener& listener,
         CallerFinder find_caller = {})
      : sites_(sites),
        common_(std::move(common)),
        settings_(settings),
        listener_(listener),
        find_caller_(std::move(find_caller)) {}

  [[nodiscard]] const Site& site(SiteId id) const { return sites_[id]; }
  [[nodiscard]] const Checks& checks() const { return settings_.checks; }
  [[nodiscard]] Language language() const { return common_.language; }
  [[nodiscard]] Terms terms() const { return terms_of(language()); }
  [[nodiscard]] std::string describe(const WorkItem& item) const { return describe_work_item(item, language()); }

  /// Counts the occurrence. If it is the first of its kind at its place for `object`, `complete` words its finding.
  void add(Finding::Kind kind, const Occurrence& at, std::uint64_t object,
           const std::function<void(Finding&)>& complete);
  void add(Finding::Kind kind, const Occurrence& at, const std::string& message);
  /// For a defect that the launch cannot go on from. Like an assertion, it cannot be hidden.
  void add_fatal(Finding::Kind kind, const Occurrence& at, const std::string& message);

  /// Keeps it with the race that was added last, if that has few. Its first side is the access `at`.
  void add_conflict(SiteId at, Finding::Conflict conflict);

  /// The read has missed the write, as it could in no schedule. The findings that may follow from that tell of it.
  void note_weak_outcome(SiteId read, SiteId write) { weak_outcome_ = {read, write}; }

  /// Counts an occurrence that only follows from an earlier finding.
  void pass_over(const Occurrence& at);

  /// Notes that the work-item has used a value that simgpu made up, so that what follows from it is no new defect.
  void taint(const WorkItem& item);
  [[nodiscard]] bool is_tainted(const WorkItem& item) const;
  [[nodiscard]] bool any_tainted() const { return !tainted_.empty(); }

  /// Whether there is a finding that nothing hides.
  [[nodiscard]] bool has_wanted() const { return has_wanted_; }

  /// Whether findings come so fast that the launch is probably in an endless loop of them.
  [[nodiscard]] bool is_flooded() const;

  /// The findings that the user wants.
  std::vector<Finding> take();

 private:
  struct Entry {
    Finding finding;
    std::uint64_t object = 0;
    bool wanted = true;
    SiteId site = 0;  ///< Of its first occurrence.
  };

  void count_in_a_row(const Occurrence& at);
  [[nodiscard]] bool follows_from_another(const Entry& entry) const;

  std::span<const Site> sites_;
  Finding common_;
  const ReportSettings& settings_;
  const Listener& listener_;
  CallerFinder find_caller_;
  std::vector<Entry> entries_;
  std::size_t last_entry_ = 0;
  std::map<std::tuple<Finding::Kind, SiteId, SiteId, std::uint64_t>, std::size_t> by_sites_;
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> by_identity_;
  std::multimap<std::uint64_t, std::size_t> causes_;  // the wanted overruns and races, by object
  std::set<std::array<std::uint64_t, 3>> tainted_;
  std::optional<std::pair<SiteId, SiteId>> weak_outcome_;
  bool has_wanted_ = false;
  bool is_out_of_step_ = false;
  std::array<std::uint64_t, 3> last_item_{};
  std::uint64_t by_last_item_ = 0;
  std::uint64_t occurrences_ = 0;
};

}  // namespace simgpu::sim
