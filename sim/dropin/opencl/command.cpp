#include "dropin/opencl/command.hpp"

#include <algorithm>
#include <list>

namespace simgpu::icd {
namespace {

/// In the order in which they were queued, so that none waits for a later one.
std::list<Command>& held_commands() {
  static auto& all = *new std::list<Command>;
  return all;
}

/// A device with one queue is spared the search for missing waits, so the default queue is used when it is free.
std::shared_ptr<backend::Queue> new_lane() {
  const auto& usual = simulation().state()->default_queue;
  return usual.use_count() == 1 ? usual : simulation().make_queue();
}

bool has_failed(const Command& command) {
  return std::ranges::any_of(command.awaited, [](const auto& step) { return step->status < 0; });
}

bool is_free_to_go(const Command& command) {
  return std::ranges::all_of(command.earlier, &Step::is_under_way) &&
         (has_failed(command) || std::ranges::all_of(command.awaited, &Step::is_under_way));
}

void issue(const Command& command) {
  Step& step = *command.step;
  step.status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  if (has_failed(command)) return;
  Steps after = command.awaited;
  after.insert(after.end(), command.earlier.begin(), command.earlier.end());
  step.lane = command.lanes->choose(command.step, after);
  backend::Queue& lane = *step.lane;
  for (const auto& other : after) {
    if (other->status == CL_SUBMITTED && other->lane != step.lane) lane.wait_for(*other->end);
  }
  if (command.is_timed) step.start = lane.record();
  if (command.work) command.work(lane);
  step.end = lane.record();
  step.status = CL_SUBMITTED;
}

}  // namespace

void Step::poll() {
  if (status == CL_SUBMITTED && end && end->done()) wait();
}

void Step::wait() {
  block_until([&] { return is_under_way(); });
  if (status <= CL_COMPLETE) return;
  simulation().absorb([&] { end->wait(); });
  status = CL_COMPLETE;
}

std::shared_ptr<backend::Queue> Lanes::choose(const std::shared_ptr<Step>& step, const Steps& after) {
  auto lane = std::ranges::find_if(lanes_, [&](const Lane& each) {
    return each.tail->status == CL_COMPLETE || std::ranges::count(after, each.tail) != 0;
  });
  if (lane == lanes_.end()) {
    lane = lanes_.size() < most_ ? lanes_.insert(lane, {new_lane(), {}})
                                 : lanes_.begin() + static_cast<std::ptrdiff_t>(turn_++ % most_);
  }
  lane->tail = step;
  return lane->queue;
}

Steps Lanes::tails() const {
  Steps steps(lanes_.size());
  std::ranges::transform(lanes_, steps.begin(), &Lane::tail);
  return steps;
}

void submit(Command command) {
  if (is_free_to_go(command)) return issue(command);
  held_commands().push_back(std::move(command));
}

Steps held_steps(const Lanes& lanes) {
  Steps steps;
  for (const Command& command : held_commands()) {
    if (command.lanes.get() == &lanes) steps.push_back(command.step);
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
