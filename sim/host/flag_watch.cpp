#include "host/flag_watch.hpp"

#include <algorithm>

#include "host/guard.hpp"
#include "host/own_work.hpp"
#include "host/store_trace.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim {

std::shared_ptr<FlagWatch> FlagWatch::begin() {
  return tripwire::spare_credit() != 0 && tripwire::can_arm() ? std::make_shared<FlagWatch>() : nullptr;
}

FlagWatch::FlagWatch() : lapses_(tripwire::lapses()) {}

FlagWatch::~FlagWatch() = default;

void FlagWatch::watch(ByteRanges flags) { lookout_ = std::make_unique<Guard>(std::move(flags), *this); }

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
