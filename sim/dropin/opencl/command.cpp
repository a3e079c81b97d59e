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
  StreamPool::Stream& chosen = command.streams->choose(after);
  step.stream = chosen.queue;
  backend::Queue& stream = *step.stream;
  for (const auto& other : after) {
    if (other->status == CL_SUBMITTED && other->stream != step.stream) stream.wait_for(*other->end);
  }
  if (command.is_timed) step.start = stream.record();
  queue_work(command.work, stream);
  step.end = stream.record();
  step.status = CL_SUBMITTED;
  step.stand_ins = Steps();
  chosen.tail = command.step;  // only now, since a wait for a command that was refused covers none before it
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

StreamPool::Stream& StreamPool::choose(const Steps& after) {
  const auto stream = std::ranges::find_if(streams_, [&](const Stream& each) {
    return each.tail->status == CL_COMPLETE || std::ranges::count(after, each.tail) != 0;
  });
  if (stream != streams_.end()) return *stream;
  if (streams_.size() == most_) return streams_[turn_++ % most_];
  return streams_.emplace_back(Stream{simulation().make_queue(), std::make_shared<Step>(Step{CL_COMPLETE})});
}

Steps StreamPool::tails() const {
  Steps steps(streams_.size());
  std::ranges::transform(streams_, steps.begin(), &Stream::tail);
  return steps;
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
