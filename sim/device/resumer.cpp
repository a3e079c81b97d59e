#include "device/resumer.hpp"

#include <unistd.h>

#include <bit>
#include <future>

#include "host/guard.hpp"
#include "host/threads.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {
namespace {

constinit std::atomic<std::uint32_t> alarms = 0;

void wake_poller() {
  ++alarms;
  alarms.notify_all();
}

/// The host stores meanwhile, which ThreadSanitizer would take for a race with `memcpy`.
[[gnu::no_sanitize_thread]] std::byte byte_at(std::uintptr_t address) {
  return *std::bit_cast<const volatile std::byte*>(address);
}

}  // namespace

Resumer::Resumer(DeviceLock& lock, std::function<void()> advance) : lock_(lock), advance_(std::move(advance)) {
  std::promise<pid_t> started;
  auto thread = started.get_future();
  poller_ = std::jthread([this, &lock, advance = advance_, earlier_alarms = alarms.load(),
                          started = std::move(started)](const std::stop_token& stop) mutable {
    OwnWork::take_thread();
    started.set_value(::gettid());
    alarms.wait(earlier_alarms);
    const tripwire::HoldOff hold_off;
    while (lock.lock_unless([&] { return stop.stop_requested(); })) {
      if (is_due()) advance();
      lock.hand_over();
    }
  });
  await_sleep(thread.get());
  tripwire::call_at_lapse(wake_poller);
}

Resumer::~Resumer() {
  tripwire::call_at_lapse(nullptr);
  poller_.request_stop();
  wake_poller();
  lock_.wake_waiters();
  if (poller_.get_id() == std::this_thread::get_id()) poller_.detach();
}

void Resumer::before_resuming() { seen_ = read_flags(); }

void Resumer::after_pause(ByteRanges flags, ByteRanges reached, bool is_working) {
  // One that seems to wait may still count its turns, and tell of them now and then.
  constexpr unsigned most_idle_looks = 4096;
  looks_left_ = is_working || flags.empty() ? 0 : most_idle_looks;
  if (!std::ranges::equal(flags, flags_)) seen_.clear();
  flags_ = std::move(flags);
  watch_ = nullptr;
  if (reached.empty()) return tripwire::note_lapse();
  watch_ = std::make_unique<FlagWatch>();
  watch_->await_stores(flags_, std::move(reached), [&lock = lock_, advance = advance_] {
    const std::scoped_lock held(lock);
    advance();
  });
}

std::vector<std::byte> Resumer::read_flags() const {
  std::vector<std::byte> bytes;
  for (const ByteRanges::Range flag : flags_) {
    const OwnAccess access(flag, false);
    for (std::uintptr_t address = flag.begin; address != flag.end; ++address) bytes.push_back(byte_at(address));
  }
  return bytes;
}

bool Resumer::is_due() {
  if (looks_left_ == 0) return true;
  --looks_left_;
  return read_flags() != seen_;
}

}  // namespace simgpu::sim
