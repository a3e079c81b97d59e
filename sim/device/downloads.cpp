#include "device/downloads.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace simgpu::sim {
namespace {

std::uintptr_t number_of(const std::byte* pointer) { return std::bit_cast<std::uintptr_t>(pointer); }

void poison(const backend::HostPlace& place, const backend::Box& box) {
  constexpr std::uint32_t word = 0x7ff5a5a5;  // a NaN as a float and as a double, and no likely integer
  const auto bytes = std::bit_cast<std::array<std::byte, sizeof word>>(word);
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    for (std::size_t x = 0; x < box.row_bytes; ++x) place.data[place.pitches.at(y, z) + x] = bytes[x % bytes.size()];
  });
}

}  // namespace

std::shared_ptr<Downloads::Download> Downloads::begin(const CommandInfo& command, const backend::HostPlace& target,
                                                      const backend::Box& box) {
  pending_.push_back(std::make_shared<Download>(
      Download{command.queue, command.number, target, box, std::vector<std::byte>(box.bytes())}));
  poison(target, box);
  return pending_.back();
}

void Downloads::deliver(const VectorClock& host) {
  std::erase_if(pending_, [&](const std::shared_ptr<Download>& download) {
    const auto& [queue, number, target, box, data] = *download;
    if (!host.knows(queue, number)) return false;
    copy_box(target.data, target.pitches, data.data(), backend::Pitches::of(box), box);
    return true;
  });
}

Downloads::List Downloads::around(const backend::HostPlace& place, const backend::Box& box) const {
  List found;
  std::ranges::copy_if(pending_, std::back_inserter(found), [&](const std::shared_ptr<Download>& download) {
    const backend::HostPlace& target = download->target;
    return number_of(target.data) < number_of(place.data) + place.pitches.span(box) &&
           number_of(place.data) < number_of(target.data) + target.pitches.span(download->box);
  });
  return found;
}

Snapshot::Snapshot(const backend::HostPlace& source, const backend::Box& box, Downloads::List earlier)
    : start_(number_of(source.data)), bytes_(source.pitches.span(box)), earlier_(std::move(earlier)) {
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
