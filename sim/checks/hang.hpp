/// The `hang` check. Time cannot tell a long kernel from an endless one, so it looks for a state that repeats.
///
/// When no work-item has ended for some steps, each turn of a loop is watched for a while, with a hash of the values
/// that bear on the loop's end. A work-item is *cyclic* if its outermost running loop goes through the same hashes
/// again and again. If those are its own values alone, it never ends. If it reads others', the launch never ends once
/// every work-item that runs is cyclic, through two halves of the watch in each of which every group has had a turn.
/// Otherwise the launch goes on, and both the steps and the watch are doubled, which finds a cycle of any length as
/// Brent's algorithm does, at a fixed share of the time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>

#include "abi/abi.hpp"
#include "checks/report.hpp"

namespace simgpu::sim {

class HangWatch {
 public:
  enum class Verdict : std::uint8_t {
    goes_on,
    polls_on,     ///< So it does, after a watch that has seen it poll and has proven nothing.
    endless,      ///< One work-item's loop never ends.
    stalled,      ///< All wait for a change that none of them will make.
    out_of_steps  ///< Nothing is proven, and the limit is reached.
  };

  /// One turn of a loop.
  struct Iteration {
    std::uint64_t group;
    ItemIndex item;
    SiteId site;
    std::uint64_t state;
    bool is_first;  ///< Since the loop was entered. Only a function that is not inlined tells.
  };

  /// With `is_impatient`, it looks much sooner.
  HangWatch(std::uint64_t max_steps, bool is_impatient);

  [[nodiscard]] std::int64_t first_steps() const { return static_cast<std::int64_t>(first_steps_); }

  /// A work-item has ended.
  void start_again();
  /// For when the kernel's steps are below 0.
  Verdict pass(const Report& report, const Iteration& iteration);
  /// Before it calls again.
  [[nodiscard]] std::int64_t steps_to_run() const {
    return phase_ == Phase::counting ? static_cast<std::int64_t>(steps_) : -1;
  }
  /// Since a work-item has last ended.
  [[nodiscard]] std::uint64_t steps_spent() const { return spent_; }
  /// The work-item and the loop that a verdict is about.
  [[nodiscard]] const Iteration& culprit() const { return culprit_; }
  void report(Report& report, const Occurrence& at, Verdict verdict) const;

  /// The scheduler turns to a group. With `begins_round`, that is the first of those that wait.
  void begin_slice(bool begins_round) {
    in_slice_ = 0;
    rounds_ += begins_round ? 1 : 0;
  }
  /// These work-items of the group are about to run.
  void begin_turn(const Context& context, std::uint64_t group, std::span<const ItemIndex> items) {
    if (phase_ == Phase::watching && !context.has_progressed) note_turn(group, items);
  }

 private:
  enum class Phase : std::uint8_t { counting, watching, blaming };

  /// One work-item in its outermost loop. A period runs from one return of the first state to the next.
  struct Course {
    void add(std::uint64_t state);
    [[nodiscard]] bool is_cyclic() const { return periods >= 2 && !has_strayed; }

    SiteId site = 0;
    std::uint32_t depth = UINT32_MAX;
    std::uint64_t first = 0, digest = 0, last_digest = 0;
    std::uint64_t length = 0, last_length = 0, periods = 0;
    bool has_strayed = false;
    std::array<bool, 2> is_in_half{};
  };

  void note_turn(std::uint64_t group, std::span<const ItemIndex> items);
  void begin_watch();
  void begin_half(unsigned half);
  /// Nothing while it must see more.
  std::optional<Verdict> watch(const Site& site, const Iteration& iteration);
  Verdict blame(const Report& report, const Iteration& iteration);

  std::uint64_t max_steps_, first_steps_;
  std::uint64_t steps_, spent_ = 0;
  Phase phase_ = Phase::counting;
  std::unordered_map<std::uint64_t, Course> courses_;  // by group and work-item
  std::pair<const std::uint64_t, Course>* last_ = nullptr;
  unsigned half_ = 0;
  std::uint64_t in_half_ = 0, in_slice_ = 0, in_a_row_ = 0, turns_ = 0, rounds_ = 0;
  bool any_yields_ = false;
  Iteration culprit_{};
};

/// Every work-item of a group waits, and for different things.
void report_deadlock(Report& report, const Occurrence& at, SiteId other);

}  // namespace simgpu::sim
