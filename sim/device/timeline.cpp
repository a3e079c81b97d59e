#include "device/timeline.hpp"

#include <algorithm>
#include <cstdio>

#include "core/finding_identity.hpp"
#include "core/wording.hpp"
#include "support/limits.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t queue_capacity = 1024;
constexpr std::size_t max_errors_kept = 16;

}  // namespace

std::shared_ptr<Stream> Timeline::make_stream(std::uint64_t id) {
  ++streams_made_;
  return std::make_shared<Stream>(Stream{id});
}

CommandInfo Timeline::next_command(Stream& stream) {
  if (std::exchange(stream.epoch, epoch_) != epoch_) stream.clock = {};
  stream.clock.learn(host_, stream.id);
  return {stream.id, stream.submitted() + 1, stream.clock};
}

void Timeline::submit(const std::shared_ptr<Stream>& stream, Task task) {
  if (stream->pending.size() == queue_capacity) run_until(*stream, stream->completed + 1);
  if (stream->pending.empty()) busy_.push_back(stream);
  task.sequence = ++submitted_;
  stream->pending.push_back(std::move(task));
}

void Timeline::run_until(Stream& stream, std::uint64_t count) {
  while (stream.completed < count) {
    if (keeps_order) run_earlier(stream.pending.front().sequence);
    run_next(stream);
  }
}

void Timeline::run_next(Stream& stream) {
  // A failed command stops no other: a later one may hold a pointer that is good only until this wait returns.
  try {
    run_command(stream.pending.front().work, stream.pending.front().command, machine_, *this);
  } catch (...) {
    if (errors_.size() < max_errors_kept) errors_.push_back(std::current_exception());
  }
  nanoseconds_ += stream.pending.front().nanoseconds;
  for (const auto& time : stream.pending.front().end_times) *time = nanoseconds_;
  stream.pending.pop_front();
  ran_.learn(stream.id, ++stream.completed);
  if (stream.pending.empty()) std::erase_if(busy_, [&](const auto& other) { return other.get() == &stream; });
}

void Timeline::run_earlier(std::uint64_t sequence) {
  while (true) {
    std::shared_ptr<Stream> oldest;
    for (const auto& stream : busy_) {
      const Task& next = stream->pending.front();
      if (next.sequence < (oldest ? oldest->pending.front().sequence : sequence) && !may_block(next.work))
        oldest = stream;
    }
    if (!oldest) return;
    run_next(*oldest);
  }
}

void Timeline::tell_host(const CommandInfo& command) {
  host_.learn(command.clock);
  host_.learn(command.queue, command.number);
}

void Timeline::run_all() {
  while (!busy_.empty()) {
    const std::shared_ptr<Stream> stream = busy_[policy_.next_stream(busy_.size())];
    run_until(*stream, stream->completed + 1);
  }
}

void Timeline::wait_until(Stream& stream, std::uint64_t count, const VectorClock& clock) {
  host_waits_ = true;
  run_until(stream, count);
  host_.learn(clock);
  host_.learn(stream.id, count);
  end_wait();
}

void Timeline::wait_for_all() {
  host_waits_ = true;
  run_all();
  host_.learn(ran_);
  end_wait();
}

void Timeline::end_wait() {
  host_waits_ = false;
  downloads.deliver(host_);
  if (!busy_.empty() || !host_.knows(ran_)) return;
  host_ = ran_ = {};
  ++epoch_;
}

bool Timeline::is_alone(const CommandInfo& command) const {
  if (!command.mapped.empty()) return false;
  return streams_made_ == 1 || (host_waits_ && busy_.size() == 1 && command.clock.knows(ran_, command.queue));
}

void Timeline::keep(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    std::string identity = identity_of(finding, Among::one_wait);
    if (const auto first = kept_.find(identity); first != kept_.end()) {
      findings_[first->second].count += finding.count;
    } else if (findings_.size() < machine_.settings.max_findings) {
      kept_.emplace(std::move(identity), findings_.size());
      findings_.push_back(std::move(finding));
    } else {
      ++findings_dropped_;
    }
  }
}

void Timeline::raise() {
  if (const std::uint64_t dropped = std::exchange(findings_dropped_, 0); dropped != 0) {
    std::fprintf(stderr, "simgpu: after %zu findings with no wait, %zu more were not kept (%s)\n", findings_.size(),
                 dropped, limit::findings.variable);
  }
  kept_.clear();
  if (!findings_.empty()) throw Fault(std::exchange(findings_, {}));
  if (errors_.empty()) return;
  const std::exception_ptr error = errors_.front();
  errors_.pop_front();
  std::rethrow_exception(error);
}

void Timeline::print_unraised() noexcept {
  while (true) {
    try {
      raise();
      return;
    } catch (const Fault& fault) {
      std::fputs("simgpu: the device closed before anything waited for this:\n", stderr);
      for (const Finding& finding : fault.findings()) {
        std::fprintf(stderr, "%s\n", to_string_for_stderr(finding).c_str());
      }
    } catch (const std::exception& error) {
      std::fprintf(stderr, "simgpu: the device closed before anything waited for this:\n%s\n", error.what());
    }
  }
}

}  // namespace simgpu::sim
