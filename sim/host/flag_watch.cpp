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

void FlagWatch::watch(ByteRanges flags) {
  flags_ = std::move(flags);
  lookout_ = std::make_unique<Guard>(flags_, *this);
}

void FlagWatch::await_stores(ByteRanges flags, ByteRanges reached, std::function<void()> go_on) {
  flags_ = std::move(flags);
  go_on_ = std::move(go_on);
  lookout_ = std::make_unique<Guard>(std::move(reached), *this);
}

bool FlagWatch::note_access(const tripwire::Access& access) {
  constexpr std::uintptr_t widest_store = 64;
  // A flag may be on a busy page, such as the stack's, and must not use up the other guards' credit. A system call that
  // fetches data may store a flag, or wait for the answer to one that a signal's handler stores.
  if (tripwire::spare_credit() == 0 || (go_on_ && access.code == nullptr && access.writes)) {
    give_up();
    return false;
  }
  if (go_on_) return access.writes && flags_.first_meeting({access.address, access.address + widest_store});
  if (flags_.first_meeting({access.address, access.address + access.size})) has_looked_ = true;
  return false;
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
