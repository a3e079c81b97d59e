#include "device/transfers.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <bit>
#include <cstring>
#include "core/poison.hpp"
#include "device/forbidden_bytes.hpp"

namespace simgpu::sim {
namespace {

std::uintptr_t number_of(const std::byte* pointer) { return std::bit_cast<std::uintptr_t>(pointer); }

}  // namespace

std::shared_ptr<Transfers::Download> Transfers::begin_download(const CommandInfo& command,
                                                               const backend::HostPlace& target,
                                                               const backend::Box& box) {
  downloads_.push_back(std::make_shared<Download>(
      Download{command.queue, command.number, target, box, std::vector<std::byte>(box.bytes())}));
  const OwnAccess access(range_on_host(target.data, target.pitches, box), true);
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    fill_with_poison({target.data + target.pitches.at(y, z), box.row_bytes});
  });
  return downloads_.back();
}

void Transfers::guard(const CommandInfo& command, const backend::HostPlace& place, const backend::Box& box,
                      bool writes) {
  if (!machine_.reports(Finding::Kind::missing_wait)) return;
  ForbiddenBytes bytes{.start = number_of(place.data),
                       .what = fmt::format("the {} of {}, before it has waited for that", writes ? "target" : "source",
                                           command.description()),
                       .subject = command.name,
                       .command = std::make_shared<const CommandInfo>(command)};
  guarded_[command.queue].push_back({command.number, place.keeper,
                                     std::make_unique<Guard>(ByteRanges(number_of(place.data), place.pitches, box),
                                                             writes ? Guard::Forbids::both : Guard::Forbids::writes,
                                                             true, std::move(bytes).listener(machine_))});
}

void Transfers::deliver(const VectorClock& host) {
  for (auto& [queue, own] : guarded_) {
    for (; !own.empty() && host.knows(queue, own.front().number); own.pop_front()) own.front().guard->verify();
  }
  std::erase_if(guarded_, [](const auto& entry) { return entry.second.empty(); });
  hand_over(host);
}

void Transfers::limit_guards(const Notifications& notifications) {
  for (const auto& [queue, own] : guarded_) {
    for (const Guarded& each : own) {
      for (const auto& watch : notifications.watches_for(queue, each.number)) each.guard->hold_until(watch);
    }
  }
}

void Transfers::hand_over(const VectorClock& ended) {
  std::erase_if(downloads_, [&](const std::shared_ptr<Download>& download) {
    const auto& [queue, number, target, box, data] = *download;
    if (!ended.knows(queue, number)) return false;
    const OwnAccess access(range_on_host(target.data, target.pitches, box), true);
    copy_box(target.data, target.pitches, data.data(), backend::Pitches::of(box), box);
    return true;
  });
}

void Transfers::forget() {
  lift_guards();
  downloads_.clear();
}

Transfers::Downloads Transfers::downloads_around(const backend::HostPlace& place, const backend::Box& box) const {
  Downloads found;
  std::ranges::copy_if(downloads_, std::back_inserter(found), [&](const std::shared_ptr<Download>& download) {
    const backend::HostPlace& target = download->target;
    return number_of(target.data) < number_of(place.data) + place.pitches.span(box) &&
           number_of(place.data) < number_of(target.data) + target.pitches.span(download->box);
  });
  return found;
}

Snapshot::Snapshot(const backend::HostPlace& source, const backend::Box& box, Transfers::Downloads earlier)
    : start_(number_of(source.data)), bytes_(source.pitches.span(box)), earlier_(std::move(earlier)) {
  const OwnAccess access(range_on_host(source.data, source.pitches, box), false);
  copy_box(bytes_.data(), source.pitches, source.data, source.pitches, box);
}

const std::byte* Snapshot::data_for(const CommandInfo& command) {
  for (const auto& download : earlier_) {
    if (!command.follows(download->queue, download->number)) continue;
    const backend::Box& box = download->box;
    for_each_row(box, [&](std::size_t y, std::size_t z) {
      const std::uintptr_t row = number_of(download->target.data) + download->target.pitches.at(y, z);
      const std::uintptr_t first = std::max(row, start_);
      const std::uintptr_t end = std::min(row + box.row_bytes, start_ + bytes_.size());
      if (first < end)
        std::memcpy(&bytes_[first - start_], &download->data[backend::Pitches::of(box).at(y, z) + (first - row)],
                    end - first);
    });
  }
  return bytes_.data();
}

}  // namespace simgpu::sim
