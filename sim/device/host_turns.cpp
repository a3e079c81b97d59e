#include "device/host_turns.hpp"

#include <fmt/format.h>

namespace simgpu::sim {

bool HostTurns::resume(const std::function<void()>& launch, bool may_pause) {
  if (!coroutine_) coroutine_ = std::make_unique<Coroutine>(launch);
  may_pause_ = may_pause;
  return coroutine_->resume();
}

bool HostTurns::await_host() {
  const auto shares_flags = [&](const Allocation* each) {
    return each->is_on_host && is_reached(*each) && (each->usage.has_flags || !machine_.addresses.checked());
  };
  if (std::ranges::none_of(machine_.addresses.allocations(), shares_flags)) return false;
  if (may_pause_) {
    pause(false);
    return true;
  }
  // The host waits, so only another of its threads can help. One may have done so just before it fell asleep.
  tell_of_long_wait();
  const HostWait wait(machine_.mutex, true);
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  const bool was_alone = std::exchange(is_alone_, other_threads_are_asleep());
  return !was_alone || !is_alone_;
}

// Nothing proves that the thread will not, so this is no hang. It explains the run to whoever has to stop it.
void HostTurns::tell_of_long_wait() {
  const auto now = std::chrono::steady_clock::now();
  if (!time_to_tell_) time_to_tell_ = now + std::chrono::seconds(3);
  if (now < *time_to_tell_) return;
  time_to_tell_ = decltype(now)::max();
  fmt::print(stderr, "simgpu: kernel {} waits for a flag that only another thread of the program can still set\n",
             kernel_);
}

// A launch that works while it polls never stalls, although only the host may be able to stop it. It gets long to end
// by itself, since the host's accesses are checked against what it has touched so far.
bool HostTurns::offer_turn(std::uint64_t steps) {
  constexpr std::uint64_t steps_before_first = 1 << 28, steps_between = 1 << 19;
  const auto has_hosts_flag = [](const auto& entry) {
    const auto& [allocation, footprint] = entry.second;
    return allocation->is_on_host && !of_kind(footprint.ranges(), AccessKind::update).empty();
  };
  if (!may_pause_ || steps < (has_offered_turn_ ? steps_between : steps_before_first) ||
      std::ranges::none_of(footprints_, has_hosts_flag)) {
    return false;
  }
  has_offered_turn_ = true;
  pause(true);
  return true;
}

ByteRanges HostTurns::reachable_bytes(bool follows_pointers) const {
  std::map<std::uint64_t, std::uint64_t> sizes;
  for (const Allocation* each : machine_.addresses.allocations()) {
    if (each->is_on_host && (follows_pointers || is_reached(*each))) sizes.emplace(each->address, each->size);
  }
  ByteRanges bytes;
  for (const auto& [address, size] : sizes) bytes.append({address, address + size});
  return bytes;
}

bool HostTurns::is_reached(const Allocation& allocation) const {
  return !machine_.addresses.checked() || allocation.prepared_in == machine_.addresses.launches;
}

void HostTurns::pause(bool is_working) {
  // Other queues' transfers may go to its buffers meanwhile.
  const auto hold_shadows = [&](bool is_held) {
    for (Allocation* each : machine_.addresses.allocations())
      each->definedness.set_in_use(is_held && each->prepared_in == machine_.addresses.launches);
  };
  has_paused_ = true;
  is_working_ = is_working;
  hold_shadows(true);
  coroutine_->pause();
  hold_shadows(false);
}

}  // namespace simgpu::sim
