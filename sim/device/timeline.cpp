#include "device/timeline.hpp"

#include <algorithm>

#include "host/tripwire.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t queue_capacity = 1024;

}  // namespace

std::shared_ptr<Stream> Timeline::make_stream(std::uint64_t id) {
  ++streams_made_;
  return std::make_shared<Stream>(Stream{id});
}

const VectorClock& Timeline::host() {
  shared.hear(host_);
  notifications.hear(host_);
  return host_;
}

void Timeline::tell_host(const VectorClock& ended) {
  if (host().knows(ended)) return;
  host_.learn(ended);
  shared.after_running(false);
}

void Timeline::before_callback(VectorClock ended, std::shared_ptr<FlagWatch> watch) {
  if (paused_ != nullptr) tripwire::note_lapse();  // it may read and set the launch's flags
  transfers.hand_over(ended);
  ended.learn(notifications.all());
  notifications.add(std::move(ended), std::move(watch));
  transfers.deliver(host());
  transfers.limit_guards(notifications);
}

CommandInfo Timeline::next_command(Stream& stream) {
  if (std::exchange(stream.epoch, epoch_) != epoch_) stream.clock = {};
  stream.clock.learn(host());
  return {stream.id, stream.submitted() + 1, stream.clock};
}

void Timeline::submit(const std::shared_ptr<Stream>& stream, Task task) {
  if (stream->pending.size() >= queue_capacity) run_until(*stream, stream->completed + 1, Pace::may_pause);
  task.sequence = ++submitted_;
  if (stream->pending.empty()) busy_.emplace(task.sequence, stream);
  const Task& queued = stream->pending.emplace_back(std::move(task));
  shared.after_queueing(queued.command, std::holds_alternative<commands::HostCall>(queued.work));
}

bool Timeline::run_until(Stream& stream, std::uint64_t count, Pace pace) {
  while (stream.completed < count) {
    if (keeps_order) run_earlier(stream.pending.front().sequence);
    if (!run_next(stream, pace)) return false;
  }
  return true;
}

bool Timeline::run_next(Stream& stream, Pace pace) {
  Task& task = stream.pending.front();
  const bool is_launch = std::holds_alternative<QueuedLaunch>(task.work);
  // The device has room for one launch's state.
  if (is_launch && paused_ != nullptr && paused_ != &stream && !run_next(*paused_, pace)) return false;
  tripwire::end_rest();
  bool has_ended = true;
  // A failed command stops no other: a later one may hold a pointer that is good only until this wait returns.
  try {
    has_ended = run_command(task.work, {task.command, task.progress, pace, machine_, *this});
  } catch (...) {
    machine_.findings.keep(std::current_exception());
  }
  must_advance_ |= paused_ != nullptr && has_ended;
  if (is_launch) paused_ = has_ended ? nullptr : &stream;
  if (!has_ended) return false;
  constexpr std::uint64_t nanoseconds_for_a_fault = 32;
  tripwire::earn((task.nanoseconds - std::min(task.nanoseconds, nanoseconds_to_start)) / nanoseconds_for_a_fault);
  nanoseconds_ += task.nanoseconds;
  for (const auto& time : task.end_times) *time = nanoseconds_;
  auto entry = busy_.extract(task.sequence);
  stream.pending.pop_front();
  ran_.learn(stream.id, ++stream.completed);
  if (!stream.pending.empty()) busy_.emplace(stream.pending.front().sequence, std::move(entry.mapped()));
  return true;
}

void Timeline::run_earlier(std::uint64_t sequence) {
  const auto can_run = [&](const auto& entry) {
    const Work& next = entry.second->pending.front().work;
    return !may_block(next) && (paused_ == nullptr || !std::holds_alternative<QueuedLaunch>(next));
  };
  while (true) {
    const auto end = busy_.lower_bound(sequence);
    const auto oldest = std::find_if(busy_.begin(), end, can_run);
    if (oldest == end) return;
    run_next(*oldest->second, Pace::may_pause);
  }
}

void Timeline::run_all(Pace pace) {
  std::deque<std::shared_ptr<Stream>> going;
  for (const auto& [sequence, stream] : busy_) going.push_back(stream);
  while (!going.empty()) {
    const auto next = going.begin() + static_cast<std::ptrdiff_t>(policy_.next_stream(going.size()));
    Stream& stream = **next;
    if (stream.pending.empty() || !run_until(stream, stream.completed + 1, pace) || stream.pending.empty())
      going.erase(next);
  }
}

void Timeline::advance() {
  if (busy_.empty()) return;
  must_advance_ = true;
  catch_up();
  shared.after_running(false);
}

void Timeline::catch_up() {
  while (std::exchange(must_advance_, false)) run_all(Pace::may_pause);
}

void Timeline::poll(Stream& stream) {
  run_until(stream, stream.completed + 1, Pace::may_pause);
  catch_up();
  shared.after_running(false);
}

void Timeline::wait_until(Stream& stream, std::uint64_t count, const VectorClock& clock) {
  host_waits_ = true;
  run_until(stream, count, Pace::to_the_end);
  host_.learn(clock);
  host_.learn(stream.id, count);
  end_wait();
}

void Timeline::wait_for_all() {
  host_waits_ = true;
  run_all(Pace::to_the_end);
  host_.learn(ran_);
  end_wait();
}

void Timeline::end_wait() {
  constexpr std::uint64_t faults_for_a_wait = 2;
  host_waits_ = false;
  catch_up();
  transfers.deliver(host());
  tripwire::earn(faults_for_a_wait);
  const bool is_settled = busy_.empty() && host_.knows(ran_);
  shared.after_running(is_settled);
  if (!is_settled) return;
  notifications.clear();
  host_ = ran_ = {};
  ++epoch_;
}

bool Timeline::has_blocked_work() const {
  const auto touches_memory = [](const Task& task) {
    return !std::holds_alternative<commands::HostCall>(task.work) &&
           !std::holds_alternative<commands::WaitFor>(task.work);
  };
  return std::ranges::any_of(busy_, [&](const auto& entry) {
    const std::deque<Task>& pending = entry.second->pending;
    return may_block(pending.front().work) && std::ranges::any_of(pending, touches_memory);
  });
}

std::vector<const QueuedLaunch*> Timeline::queued_launches() const {
  std::vector<const QueuedLaunch*> launches;
  for (const auto& [sequence, stream] : busy_) {
    for (const Task& task : stream->pending) {
      if (const auto* launch = std::get_if<QueuedLaunch>(&task.work)) launches.push_back(launch);
    }
  }
  return launches;
}

bool Timeline::is_alone(const CommandInfo& command) const {
  return command.mapped.empty() && host_waits_ && busy_.size() == 1 && command.clock.knows(ran_, command.queue);
}

}  // namespace simgpu::sim
