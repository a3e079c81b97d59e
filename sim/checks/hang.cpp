#include "checks/hang.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace simgpu::sim {

namespace {

constexpr std::uint64_t usual_first_steps = 1 << 26, impatient_first_steps = 1 << 16;
/// A watched iteration takes about a twentieth of the time of so many steps.
constexpr std::uint64_t steps_for_an_iteration = 1024;

std::uint64_t key_of(std::uint64_t group, ItemIndex item) { return group << 16U | item; }

}  // namespace

HangWatch::HangWatch(std::uint64_t max_steps, bool is_impatient)
    : max_steps_(std::min<std::uint64_t>(max_steps, INT64_MAX / 2)),
      first_steps_(std::min(max_steps_, is_impatient ? impatient_first_steps : usual_first_steps)),
      steps_(first_steps_) {}

void HangWatch::Course::add(std::uint64_t state) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  digest = (std::rotl(digest, 23) ^ state) * odd;
  has_strayed |= ++length > last_length && periods != 0;
  if (state != first) return;
  has_strayed |= periods++ != 0 && digest != last_digest;
  last_digest = std::exchange(digest, 0);
  last_length = std::exchange(length, 0);
}

void HangWatch::note_turn(std::uint64_t group, std::span<const ItemIndex> items) {
  ++turns_;
  for (const ItemIndex item : items) courses_.try_emplace(key_of(group, item));
}

void HangWatch::begin_half(unsigned half) {
  half_ = half;
  in_half_ = turns_ = 0;
  rounds_ = half;  // the second begins as a round does
}

void HangWatch::begin_watch() {
  spent_ += steps_;
  phase_ = spent_ < max_steps_ ? Phase::watching : Phase::blaming;
  courses_.clear();
  last_ = nullptr;
  any_yields_ = false;
  in_slice_ = 0;
  culprit_ = {};
  begin_half(0);
}

void HangWatch::start_again() {
  phase_ = Phase::counting;
  steps_ = first_steps_;
  spent_ = 0;
}

HangWatch::Verdict HangWatch::pass(const Report& report, const Iteration& iteration) {
  if (phase_ == Phase::counting) begin_watch();
  if (phase_ == Phase::blaming) return blame(report, iteration);
  const auto verdict = watch(report.site(iteration.site), iteration);
  if (!verdict) return Verdict::goes_on;
  phase_ = Phase::counting;
  if (verdict == Verdict::stalled) spent_ = 0;
  if (verdict == Verdict::goes_on) steps_ = std::min(2 * steps_, max_steps_ - spent_);
  return verdict == Verdict::goes_on && any_yields_ ? Verdict::polls_on : *verdict;
}

std::optional<HangWatch::Verdict> HangWatch::watch(const Site& site, const Iteration& iteration) {
  const std::uint64_t key = key_of(iteration.group, iteration.item);
  if (last_ == nullptr || last_->first != key) {
    last_ = &*courses_.try_emplace(key).first;
    in_a_row_ = 0;
  }
  Course& course = last_->second;
  const bool is_same_loop = iteration.site == course.site && !iteration.is_first;
  if (site.loop_depth < course.depth || (site.loop_depth == course.depth && !is_same_loop)) {
    const bool has_moved_on = site.loop_depth == course.depth;
    course = {.site = iteration.site,
              .depth = site.loop_depth,
              .first = iteration.state,
              .has_strayed = has_moved_on || site.flags == 0};
  } else if (is_same_loop) {
    course.add(iteration.state);
  }
  if (iteration.site == course.site) {
    course.is_in_half.at(half_) = true;
    if (course.is_cyclic()) culprit_ = iteration;
    if (course.is_cyclic() && (site.flags & ends_by_itself) != 0) return Verdict::endless;
  }
  any_yields_ |= (site.flags & yields) != 0;

  const std::uint64_t length = std::max<std::uint64_t>(steps_ / steps_for_an_iteration, 64);
  // Nobody else gets a turn.
  if (++in_a_row_ > length && !any_yields_) return course.is_cyclic() ? Verdict::stalled : Verdict::goes_on;
  constexpr std::uint64_t longest_polling_slice = 1 << 20;
  if (++in_slice_ > length + longest_polling_slice && any_yields_) return Verdict::goes_on;
  if (++in_half_ < length / 2 || (any_yields_ ? rounds_ : turns_) < 2) return std::nullopt;
  if (half_ == 0) {
    begin_half(1);
    return std::nullopt;
  }
  const bool all_repeat = std::ranges::all_of(courses_, [](const auto& entry) {
    return entry.second.is_cyclic() && entry.second.is_in_half == std::array{true, true};
  });
  return all_repeat ? Verdict::stalled : Verdict::goes_on;
}

// The steps usually run out in an inner loop that does end, so the launch goes on for a while, and the outermost loop
// that still repeats is the one to blame.
HangWatch::Verdict HangWatch::blame(const Report& report, const Iteration& iteration) {
  constexpr std::uint64_t iterations_to_watch = 1 << 21;
  if (in_half_ == 0 || report.site(iteration.site).loop_depth < report.site(culprit_.site).loop_depth)
    culprit_ = iteration;
  return ++in_half_ < std::min(iterations_to_watch, max_steps_ / 8) ? Verdict::goes_on : Verdict::out_of_steps;
}

void HangWatch::report(Report& report, const Occurrence& at, Verdict verdict) const {
  if (report.any_tainted()) return;
  const std::string_view work_item = report.terms().work_item;
  std::string message = "this loop never ends: it comes back to the same values";
  if (verdict == Verdict::stalled)
    message = fmt::format("this loop never ends: it waits for a change that no running {} will make", work_item);
  if (verdict == Verdict::out_of_steps) {
    message = fmt::format(
        "this {} is still running after {} steps in which no {} finished; if it does end, raise SIMGPU_MAX_STEPS",
        report.site(at.site).loop_depth == 0 ? "recursion or cycle" : "loop", max_steps_, work_item);
  }
  report.add(Finding::Kind::hang, at, message);
}

void report_deadlock(Report& report, const Occurrence& at, SiteId other) {
  if (report.any_tainted()) return;
  report.add(Finding::Kind::hang, at, 0, [&](Finding& finding) {
    finding.message =
        fmt::format("deadlock: this waits for {}s that are waiting for something else", report.terms().work_item);
    if (other != at.site) finding.other = report.site(other).frames.front();
  });
}

}  // namespace simgpu::sim
