#include "checks/race/store_buffers.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace simgpu::sim {
namespace {

constexpr std::size_t most_kept = 1 << 12;

template <class Buffers>
auto of_group(Buffers& buffers, std::uint64_t group) {
  return std::ranges::subrange(buffers.lower_bound({group, 0}), buffers.lower_bound({group + 1, 0}));
}

}  // namespace

StoreBuffers::Store* StoreBuffers::find(const Access& access) {
  auto next = stores_.lower_bound(access.host);
  if (next != stores_.end() && next->first == access.host && next->second.access.size == access.size)
    return &next->second;
  if (next != stores_.begin() && std::prev(next)->first + std::prev(next)->second.access.size > access.host) --next;
  for (; next != stores_.end() && next->first < access.host + access.size; next = stores_.erase(next))
    show(next->second);
  return nullptr;
}

void StoreBuffers::show(Store& store) {
  if (store.shown[scope_device] != never) return;
  for (Step& shown : store.shown) shown = std::min(shown, step_);
  show_before(store.access.by, store.releases_before, scope_device);
}

void StoreBuffers::show(Party by, Touch write, MemoryScope scope) {
  const auto found = write.host != nullptr ? stores_.find(write.host) : stores_.end();
  if (found == stores_.end() || found->second.access.by != by) return;
  for (std::size_t narrower = 0; narrower <= scope; ++narrower)
    found->second.shown[narrower] = std::min(found->second.shown[narrower], step_);
}

void StoreBuffers::show_before(Party by, Step step, MemoryScope scope) {
  const auto buffer = step != 0 ? buffers_.find(by) : buffers_.end();
  if (buffer == buffers_.end()) return;
  for (const Touch write : buffer->second.writes) {
    if (write.step < step) show(by, write, scope);
  }
}

std::optional<StoreBuffers::Miss> StoreBuffers::miss_of(const Store& store, const Buffer& reader,
                                                        MemoryScope scope) const {
  const auto found = buffers_.find(store.access.by);
  if (store.shown[scope] <= reader.last || found == buffers_.end()) return std::nullopt;
  const Buffer& writer = found->second;
  const auto has_written = [&](auto is_such) {
    return std::ranges::any_of(reader.writes, [&](Touch write) {
      return write.host != nullptr && write.host != store.access.host && is_such(write);
    });
  };
  const bool was_passed = writer.read.step > store.step && writer.read.step < store.shown[scope] &&
                          has_written([&](Touch write) { return write.host == writer.read.host; });
  const bool is_weak = was_passed || (reader.seen_writer == store.access.by && reader.seen_write > store.step);
  if (!is_weak &&
      (writer.has_ended || !has_written([&](Touch write) { return write.step > reader.total_fence[scope]; })))
    return std::nullopt;
  return Miss{store.old_value, store.access.site, is_weak};
}

std::optional<StoreBuffers::Miss> StoreBuffers::read(const Access& access) {
  ++step_;
  Store* store = find(access);
  if (store != nullptr && store->access.by == access.by) store = nullptr;
  const auto [own, is_new] =
      store != nullptr ? buffers_.try_emplace(access.by) : std::pair(buffers_.find(access.by), false);
  if (own == buffers_.end()) return std::nullopt;
  Buffer& reader = own->second;
  std::optional<Miss> miss;
  if (store != nullptr) {
    if (!is_new && access.may_be_late && store->access.may_be_late && access.plain_write <= store->access.time)
      miss = miss_of(*store, reader, store->access.by.group == access.by.group ? scope_group : scope_device);
    show(*store);
    reader.seen_writer = store->access.by;
    reader.seen_write = miss ? 0 : store->step;
  }
  reader.read = {access.host, reader.last = step_};
  return miss;
}

void StoreBuffers::write(const Access& access, bool releases, bool is_update) {
  if (stores_.size() + buffers_.size() > 2 * most_kept) clear();
  Buffer& writer = buffers_[access.by];
  writer.last = ++step_;
  // Nobody can read the replaced write any more, unless this one builds on it or is missed.
  if (Store* replaced = find(access); replaced != nullptr && (is_update || access.may_be_late)) show(*replaced);

  auto& writes = writer.writes;
  const auto place = std::ranges::find(writes.begin(), writes.end() - 1, access.host, &Touch::host);
  if (place->host != access.host) show(access.by, *place, scope_device);
  std::shift_right(writes.begin(), place + 1, 1);
  writes.front() = {access.host, step_};

  Store store{.access = access, .step = step_, .releases_before = releases ? step_ : writer.release_fence};
  if (access.may_be_late) std::memcpy(&store.old_value, access.host, access.size);
  stores_.insert_or_assign(access.host, store);
}

void StoreBuffers::fence(Party by, bool is_total, MemoryScope scope) {
  // Total fences are in one order, so a wide one passes on what the group's narrow ones have shown to it.
  if (is_total && scope == scope_device && narrowly_fenced_.erase(by.group) != 0) return drain(by.group);
  const auto own = buffers_.find(by);
  if (own == buffers_.end()) return;
  Buffer& buffer = own->second;
  buffer.release_fence = ++step_;
  if (!is_total) return;
  std::fill_n(buffer.total_fence.begin(), scope + 1, buffer.last = step_);
  show_before(by, step_, scope);
  if (scope == scope_group) narrowly_fenced_.insert(by.group);
}

void StoreBuffers::drain(std::uint64_t group) {
  if (buffers_.empty()) return;
  ++step_;
  const auto own = of_group(buffers_, group);
  for (const auto& [by, buffer] : own) {
    for (const Touch write : buffer.writes) show(by, write, scope_device);
  }
  buffers_.erase(own.begin(), own.end());
}

void StoreBuffers::end_group(std::uint64_t group) {
  for (auto& [by, buffer] : of_group(buffers_, group)) buffer.has_ended = true;
}

void StoreBuffers::clear() {
  stores_.clear();
  buffers_.clear();
  narrowly_fenced_.clear();
}

}  // namespace simgpu::sim
