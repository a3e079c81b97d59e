#include "device/pending_guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace simgpu::sim {

ForbiddenBytes pending_bytes(std::uintptr_t start, const std::string& memory,
                             const std::shared_ptr<const CommandInfo>& command, AccessKind kind) {
  return {.start = start,
          .what = fmt::format("{}, which {} {}, before it has waited for that", memory, command->description(),
                              kind == AccessKind::read ? "reads" : "writes"),
          .subject = command->name,
          .command = command};
}

void PendingGuards::Guarded::verify() const {
  for (const auto& guard : guards) guard->verify();
}

std::unique_ptr<Guard> PendingGuards::guard_against(const Allocation& allocation, AccessKind kind,
                                                    std::vector<Touch> touches) {
  std::ranges::sort(touches, {}, [](const Touch& each) { return each.bytes.begin; });
  ByteRanges bytes;
  for (const Touch& each : touches) bytes.append(each.bytes);
  auto listener = [this, start = allocation.address, name = name_of(allocation.target()), kind,
                   touches = std::move(touches)](const Guard::Touch& touch) {
    const auto own = std::ranges::find_if(touches, [&](const Touch& each) { return touch.address < each.bytes.end; });
    const Guard::Listener report = pending_bytes(start, name, own->command, kind).listener(machine_);
    if (touch.trace) return report(touch);
    const std::scoped_lock lock(changes_mutex_);
    changes_.emplace_back([report, touch] { report(touch); });
  };
  return std::make_unique<Guard>(std::move(bytes),
                                 kind == AccessKind::read ? Guard::Forbids::writes : Guard::Forbids::both, true,
                                 std::move(listener));
}

void PendingGuards::update(std::vector<std::pair<const Allocation*, Plan>> plans) {
  const std::scoped_lock lock(mutex_);
  auto outdated = std::exchange(guarded_, {});
  for (const auto& [allocation, plan] : plans) {
    const auto known = outdated.find(allocation->serial);
    if (known != outdated.end() && known->second.plan == plan &&
        std::ranges::none_of(known->second.guards, &Guard::is_spent))
      guarded_.insert(guarded_.end(), outdated.extract(known));
  }
  for (const auto& [serial, guarded] : outdated) guarded.verify();
  outdated.clear();
  for (auto& [allocation, plan] : plans) {
    if (guarded_.contains(allocation->serial)) continue;
    Guarded& made = guarded_[allocation->serial] = {std::move(plan)};
    for (const auto& [key, touches] : made.plan) {
      made.guards.push_back(guard_against(*allocation, key.first, touches));
      for (const auto& watch : key.second) made.guards.back()->hold_until(watch);
    }
  }
  const auto take_changes = [&] {
    const std::scoped_lock held(changes_mutex_);
    return std::exchange(changes_, {});
  };
  for (const auto& report : take_changes()) report();
}

void PendingGuards::lift(const Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  if (const auto lifted = guarded_.extract(allocation.serial)) lifted.mapped().verify();
}

}  // namespace simgpu::sim
