/// The way that findings take out of a process, and what they make of its exit status.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "report/journal.hpp"
#include "report/tally.hpp"

namespace simgpu::report {

/// Under `simgpu check` everything goes to its journal, and the command gives the verdict. Otherwise it goes to
/// standard error, and a process that would have succeeded exits with 1 after a finding, or else with 2 after a
/// problem. Any thread may call.
class SIMGPU_API Outbox {
 public:
  /// A child that `fork` makes gets an empty one.
  static Outbox& get();

  [[nodiscard]] bool has_journal() const { return journal_.has_value(); }
  [[nodiscard]] LaunchCounts& launches() { return shared_counts_ != nullptr ? *shared_counts_ : own_counts_; }

  /// Sends a finding's first occurrence, while its launch goes on. `publish` must follow, with its whole count.
  void announce(const Finding& finding);
  /// Each defect is sent once. The counts of its repeats follow at exit.
  void publish(Finding finding);
  /// Each text is sent once.
  void tell(const Message& message);
  /// Sends a `Draft`, if there is a journal.
  void draft(const void* owner, const Finding& finding);
  void withdraw_drafts(const void* owner);
  /// Sends a `Timeline`, if there is a journal and no other owner has sent one.
  void chart(const void* owner, const std::vector<Finding::Step>& steps);
  /// For a finding that has been printed in another way, and that nothing caught.
  void fail();

  /// Sends what is left, and ends the process unless `status` is its right exit status.
  void finish(int status);
  /// Ends the process at once, after a finding that it cannot go on from.
  [[noreturn]] void abandon_process();

 private:
  Outbox(std::optional<std::string> journal, std::shared_ptr<LaunchCounts> counts)
      : journal_(std::move(journal)), shared_counts_(std::move(counts)) {}
  static Outbox*& instance();
  /// Returns false if the journal has not taken it.
  bool send(const Entry& entry);

  const std::optional<std::string> journal_;
  const std::shared_ptr<LaunchCounts> shared_counts_;
  LaunchCounts own_counts_{};
  std::recursive_mutex mutex_;
  Tally seen_, repeats_;
  std::set<std::string> announced_, told_;
  std::set<const void*> drafting_;
  const void* charting_ = nullptr;
  std::size_t charted_ = 0;
  bool has_printed_ = false, has_failed_ = false, has_problem_ = false;
};

}  // namespace simgpu::report
