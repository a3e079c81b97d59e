#include "host/flag_watch.hpp"

#include <algorithm>

#include "host/guard.hpp"
#include "host/own_work.hpp"
#include "host/store_trace.hpp"

namespace simgpu::sim {

std::shared_ptr<FlagWatch> FlagWatch::begin() {
  return tripwire::spare_credit() != 0 && tripwire::can_arm() ? std::make_shared<FlagWatch>() : nullptr;
}

FlagWatch::FlagWatch() : lapses_(tripwire::lapses()) {}

FlagWatch::~FlagWatch() = default;

void FlagWatch::watch(ByteRanges flags) { lookout_ = std::make_unique<Guard>(std::move(flags), *this); }

void FlagWatch::await_stores(ByteRanges flags, ByteRanges reached, std::function<void()> go_on) {
  awaited_ = std::move(flags);
  go_on_ = std::move(go_on);
  watch(std::move(reached));
}

bool FlagWatch::note_access(const tripwire::Access& access) {
  constexpr std::uintptr_t widest_store = 64;
  if (!go_on_) has_looked_ = true;
  return go_on_ && access.writes && awaited_.first_meeting({access.address, access.address + widest_store});
}

void FlagWatch::give_up() {
  has_looked_ = true;
  if (go_on_) tripwire::note_lapse();
}

bool FlagWatch::may_be_seen() const { return has_looked_ || lapses_ != tripwire::lapses(); }

void call_back(const std::function<void()>& callback, FlagWatch* watch) {
  if (watch == nullptr || watch->may_be_seen()) {
    tripwire::note_lapse();  // it may look at any flag, and pass on what it sees
    const ProgramsWork work;
    return callback();
  }
  auto effects = store_trace::follow(callback);
  // Guarded bytes that it has freed may be put to another use at once.
  if (!effects || std::ranges::any_of(effects->freed, Guard::is_any_on)) return tripwire::note_lapse();
  watch->watch(std::move(effects->stored));
}

}  // namespace simgpu::sim
