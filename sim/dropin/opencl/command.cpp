#include "dropin/opencl/command.hpp"

#include <algorithm>
#include <list>
#include <ranges>

#include "dropin/opencl/callbacks.hpp"

namespace simgpu::icd {
namespace {

/// In the order in which they were queued, so that none waits for a later one.
std::list<Command>& held_commands() {
  static auto& all = *new std::list<Command>;
  return all;
}

bool has_failed(const Command& command) {
  return std::ranges::any_of(command.awaited, [](const auto& step) { return step->status < 0; });
}

bool is_free_to_go(const Command& command) {
  return std::ranges::all_of(command.earlier, &Step::is_under_way) &&
         (has_failed(command) || std::ranges::all_of(command.awaited, &Step::is_under_way));
}

Steps without_failures(const Steps& steps) {
  Steps sound;
  for (const auto& step : steps) {
    if (step->status >= 0) sound.push_back(step);
    sound.insert(sound.end(), step->stand_ins.begin(), step->stand_ins.end());
  }
  return sound;
}

void issue(const Command& command) {
  Step& step = *command.step;
  step.status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  step.stand_ins = without_failures(command.earlier);
  if (has_failed(command)) return;
  Steps after = command.awaited;
  after.insert(after.end(), step.stand_ins.begin(), step.stand_ins.end());
  step.stream = command.streams->choose(after);
  backend::Queue& stream = *step.stream;
  for (const auto& other : after) {
    if (other->status == CL_SUBMITTED && other->stream != step.stream) stream.wait_for(*other->end);
  }
  if (command.is_timed) step.start = stream.record();
  queue_work(command.work, stream);
  step.end = stream.record();
  step.status = CL_SUBMITTED;
  step.stand_ins = Steps();
  // Only now, since a wait for a command that was refused covers none before it.
  command.streams->add(command.step, after);
}

}  // namespace

cl_int Step::poll() {
  if (has_called_back && is_in_callback()) return CL_COMPLETE;
  if (status == CL_SUBMITTED && end && end->done()) wait();
  return status;
}

std::shared_ptr<sim::FlagWatch> Step::run_for_callback() {
  auto watch = simulation().device().reach_for_callback(*end);
  if (!watch) wait();
  has_called_back = true;
  return watch;
}

void Step::wait() {
  block_until([&] { return is_under_way(); });
  if (status <= CL_COMPLETE) return;
  simulation().absorb([&] { end->wait(); });
  status = CL_COMPLETE;
}

std::shared_ptr<backend::Queue> StreamPool::choose(const Steps& after) const {
  const auto tail = std::ranges::find_if(after, [&](const auto& step) { return tails_.contains(step->number); });
  return tail != after.end() ? (*tail)->stream : simulation().make_queue();
}

void StreamPool::add(const std::shared_ptr<Step>& step, const Steps& after) {
  static std::uint64_t steps_added = 0;
  for (const auto& earlier : after) tails_.erase(earlier->number);
  step->number = ++steps_added;
  tails_.emplace(step->number, step);
  if (tails_.size() <= 2 * tails_after_sweep_) return;
  std::erase_if(tails_, [](const auto& entry) { return entry.second->status == CL_COMPLETE; });
  tails_after_sweep_ = tails_.size();
}

Steps StreamPool::tails() const {
  const auto steps = std::views::values(tails_);
  return {steps.begin(), steps.end()};
}

void submit(Command command) {
  if (is_free_to_go(command)) return issue(command);
  held_commands().push_back(std::move(command));
}

Steps held_steps(const StreamPool& streams) {
  Steps steps;
  for (const Command& command : held_commands()) {
    if (command.streams.get() == &streams) steps.push_back(command.step);
  }
  return steps;
}

void release_held_commands() {
  held_commands().remove_if([](const Command& command) {
    if (!is_free_to_go(command)) return false;
    simulation().absorb([&] { issue(command); });
    return true;
  });
  wake_blocked();
}

}  // namespace simgpu::icd
