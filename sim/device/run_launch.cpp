// A launch as a command: what it tells of its touches and findings, at each pause and at its end.
#include "device/commands.hpp"
#include "device/host_turns.hpp"
#include "device/program.hpp"
#include "device/resumer.hpp"
#include "device/timeline.hpp"
#include "report/outbox.hpp"
#include "runtime/children.hpp"

namespace simgpu::sim {
namespace {

class LaunchRun {
 public:
  LaunchRun(const QueuedLaunch& launch, const Running& running)
      : launch_(launch),
        kernel_(static_cast<const Kernel&>(*launch.kernel)),
        machine_(running.machine),
        is_watched_(running.is_watched()),
        may_signal_(is_watched_ && kernel_.may_signal() && running.timeline.shared.exists()),
        flag_watch_(may_signal_ ? running.timeline.shared.begin_flag_watch() : nullptr) {
    for (const QueuedLaunch::Argument& argument : launch.arguments) {
      Mirror* mirror = argument.memory ? Memory::of(*argument.memory).mirror() : nullptr;
      if (mirror != nullptr && mirror->may_have_changed(launch.work_items()))
        changed_arrays_.emplace(argument.memory->address(), mirror);
    }
  }

  void run() {
    const bool may_pause = turns_.can_pause();
    const LaunchObserver observer{
        [&](const Finding& finding, bool is_certain) { machine_.findings.foresee(finding, is_certain); },
        [&] { return turns_.await_host(); }, may_pause, [&](std::uint64_t steps) { return turns_.offer_turn(steps); }};
    const bool has_footprints = is_watched_ || may_pause || !changed_arrays_.empty();
    findings_ = kernel_.run(machine_, launch_, has_footprints ? &footprints_ : nullptr, observer);
  }

  /// Returns whether it has ended.
  bool resume(const Running& running) {
    if (turns_.has_paused() || !may_signal_) flag_watch_ = running.timeline.shared.begin_flag_watch();
    if (resumer_) resumer_->before_resuming();
    return turns_.resume([this] { run(); }, running.pace == Pace::may_pause);
  }

  void pause(const Running& running) {
    SharedMemory& shared = running.timeline.shared;
    if (!resumer_) {
      resumer_ = std::make_unique<Resumer>(machine_.mutex, [&timeline = running.timeline] { timeline.advance(); });
      shared.begin_exchange(running.command);
    }
    ByteRanges flags = tell_touches(running);
    shared.pause_exchange(all_flags(), flag_watch_);
    resumer_->after_pause(std::move(flags),
                          flag_watch_ ? turns_.reachable_bytes(kernel_.follows_pointers()) : ByteRanges(),
                          turns_.is_working());
  }

  void finish(const Running& running) {
    machine_.findings.keep(std::move(findings_));
    report::Outbox::get().launches().count_end(machine_.addresses.checked());
    ByteRanges flags = tell_touches(running);
    if (turns_.has_paused()) {
      running.timeline.shared.end_exchange(running.command, all_flags(), flag_watch_);
    } else if (may_signal_) {
      running.timeline.shared.announce_flags(running.command, std::move(flags), flag_watch_);
    }
  }

 private:
  /// Notes what it has touched since the last call, and returns the addresses of its flags in the host's memory.
  ByteRanges tell_touches(const Running& running) {
    auto touches = take_touches(footprints_);
    ByteRanges flags;
    for (auto& [allocation, touched] : touches) {
      check_array(running.command, *allocation, touched);
      if (!allocation->is_on_host) continue;
      ByteRanges& updated = touched.at(static_cast<std::size_t>(AccessKind::update));
      for (const auto [begin, end] : updated) {
        flags.append({allocation->address + begin, allocation->address + end});
        if (turns_.has_paused()) exchanged_flags_.add(AccessKind::update, allocation->address + begin, end - begin);
      }
      if (turns_.has_paused()) updated = {};  // the two sides use them at once, by design
    }
    if (!is_watched_) return flags;
    // A kernel that polls the host's flag follows whatever the host has waited for before it has set that.
    polls_host_ |= kernel_.polls() && !flags.empty();
    const VectorClock& host = running.timeline.host();  // which has heard of the earlier touches at most
    std::optional<CommandInfo> later;
    if (polls_host_) later.emplace(running.command).clock.learn(host);
    const CommandInfo& command = later ? *later : running.command;
    for (const auto& [allocation, touched] : touches) {
      Running{command, running.progress, running.pace, machine_, running.timeline}.visit(*allocation, touched);
      if (turns_.has_paused()) running.timeline.shared.note_exchange(command, *allocation);
    }
    return flags;
  }

  [[nodiscard]] ByteRanges all_flags() const { return of_kind(exchanged_flags_.ranges(), AccessKind::update); }

  void check_array(const CommandInfo& command, const Allocation& buffer, const Touched& touched) const {
    const auto changed = changed_arrays_.find(buffer.address);
    if (changed == changed_arrays_.end()) return;
    const auto missed = changed->second->first_change_read(touched);
    if (!missed) return;
    machine_.findings.add(missing_wait(command, false, *missed, buffer.target(), "a buffer's array",
                                       "which the host has changed in the buffer's array with no mapping"));
  }

  const QueuedLaunch& launch_;
  const Kernel& kernel_;
  Machine& machine_;
  bool is_watched_, may_signal_, polls_host_ = false;
  std::shared_ptr<FlagWatch> flag_watch_;
  std::map<std::uint64_t, Mirror*> changed_arrays_;  // by the buffer's address
  Footprints footprints_;
  std::vector<Finding> findings_;
  Footprint exchanged_flags_;  // of addresses
  HostTurns turns_{machine_, kernel_.name(), footprints_};
  std::unique_ptr<Resumer> resumer_;
};

/// While one kernel waits for the optimiser, the other cores take the queued kernels that would do so later.
void optimize_queued(const Kernel& first, const Running& running) {
  std::vector<const Kernel*> kernels{&first};
  for (const QueuedLaunch* launch : running.timeline.queued_launches()) {
    const auto* kernel = static_cast<const Kernel*>(launch->kernel.get());
    if (kernels.size() == running.machine.settings.threads) break;
    if (kernel->needs_optimizing(*launch) && std::ranges::count(kernels, kernel) == 0) kernels.push_back(kernel);
  }
  if (kernels.size() > 1) Kernel::optimize(kernels);
}

}  // namespace

bool run_launch(const QueuedLaunch& launch, const Running& running) {
  const auto& kernel = static_cast<const Kernel&>(*launch.kernel);
  if (kernel.needs_optimizing(launch)) optimize_queued(kernel, running);
  const bool may_await_host = running.timeline.shared.exists() && kernel.polls();
  if (may_await_host || kernel.may_signal()) running.timeline.shared.lift_guards();
  const HostWait wait(running.machine.mutex, may_await_host && running.pace == Pace::to_the_end);
  if (!running.progress && (!may_await_host || running.pace == Pace::to_the_end)) {
    LaunchRun own(launch, running);
    own.run();
    own.finish(running);
    return true;
  }
  if (!running.progress) running.progress = std::make_shared<LaunchRun>(launch, running);
  LaunchRun& own = *static_cast<LaunchRun*>(running.progress.get());
  const bool has_ended = own.resume(running);
  has_ended ? own.finish(running) : own.pause(running);
  return has_ended;
}

}  // namespace simgpu::sim
