#include "checks/race/store_buffers.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace simgpu::sim {

StoreBuffers::Buffer* StoreBuffers::buffer_of(Party party) {
  const auto group = groups_.find(party.group);
  if (group == groups_.end()) return nullptr;
  const auto found = group->second.items.find(party.item);
  return found != group->second.items.end() ? &found->second : nullptr;
}

StoreBuffers::Buffer& StoreBuffers::make_buffer(Party party) {
  auto group = groups_.find(party.group);
  if (group == groups_.end()) group = groups_.emplace(party.group, decltype(GroupBuffers::items)(&memory_)).first;
  return group->second.items[party.item];
}

// A spell has room for a few accesses by each work-item that the schedule interleaves.
void StoreBuffers::count_access() {
  constexpr std::uint64_t spell = 1 << 17, spells_of_rest = 15;
  if (++in_spell_ < spell) return;
  clear();
  in_spell_ = 0;
  rest_ = spells_of_rest * spell;
}

StoreBuffers::Store* StoreBuffers::find(const Access& access) {
  const auto found = stores_.find(access.host);
  if (found != stores_.end() && found->second.access.size == access.size) return &found->second;
  sizes_ |= access.size;
  if (sizes_ == access.size) return nullptr;
  const std::size_t step = std::size_t{1} << std::countr_zero(sizes_);
  for (const std::byte* start = access.host + step - std::bit_floor(sizes_); start < access.host + access.size;
       start += step) {
    const auto near = stores_.find(start);
    if (near == stores_.end() || start + near->second.access.size <= access.host) continue;
    show(near->second);
    stores_.erase(near);
  }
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
  const Buffer* buffer = step != 0 ? buffer_of(by) : nullptr;
  if (buffer == nullptr) return;
  for (const Touch write : buffer->writes) {
    if (write.step < step) show(by, write, scope);
  }
}

std::optional<StoreBuffers::Miss> StoreBuffers::miss_of(const Store& store, const Buffer& reader, MemoryScope scope) {
  const Buffer* found = store.shown[scope] > reader.last ? buffer_of(store.access.by) : nullptr;
  if (found == nullptr) return std::nullopt;
  const Buffer& writer = *found;
  const auto has_written = [&](auto is_such) {
    return std::ranges::any_of(reader.writes, [&](Touch write) {
      return write.host != nullptr && write.host != store.access.host && is_such(write);
    });
  };
  const bool was_passed = writer.read.step > store.step && writer.read.step < store.shown[scope] &&
                          has_written([&](Touch write) { return write.host == writer.read.host; });
  const bool is_weak = was_passed || (reader.seen_writer == store.access.by && reader.seen_write > store.step);
  if (!is_weak && (groups_.at(store.access.by.group).has_ended ||
                   !has_written([&](Touch write) { return write.step > reader.total_fence[scope]; })))
    return std::nullopt;
  return Miss{store.old_value, store.access.site, is_weak};
}

std::optional<StoreBuffers::Miss> StoreBuffers::read(const Access& access) {
  count_access();
  ++step_;
  Buffer* reader = buffer_of(access.by);
  std::optional<Miss> miss;
  if (Store* store = find(access); store != nullptr && store->access.by != access.by) {
    if (reader == nullptr) {
      reader = &make_buffer(access.by);
    } else if (access.may_be_late && store->access.may_be_late && access.plain_write <= store->access.time) {
      miss = miss_of(*store, *reader, store->access.by.group == access.by.group ? scope_group : scope_device);
    }
    show(*store);
    reader->seen_writer = store->access.by;
    reader->seen_write = miss ? 0 : store->step;
  }
  if (reader != nullptr) reader->read = {access.host, reader->last = step_};
  return miss;
}

void StoreBuffers::write(const Access& access, bool releases, bool is_update) {
  if (rest_ != 0) return;  // the spell has ended with its reading half
  Buffer& writer = make_buffer(access.by);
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
  count_access();
}

void StoreBuffers::fence(Party by, bool is_total, MemoryScope scope) {
  const auto group = groups_.find(by.group);
  if (group == groups_.end()) return;
  // Total fences are in one order, so a wide one passes on what the group's narrow ones have shown to it.
  if (is_total && scope == scope_device && group->second.is_narrowly_fenced) return drain(by.group);
  Buffer* buffer = buffer_of(by);
  if (buffer == nullptr) return;
  buffer->release_fence = ++step_;
  if (!is_total) return;
  std::fill_n(buffer->total_fence.begin(), scope + 1, buffer->last = step_);
  show_before(by, step_, scope);
  group->second.is_narrowly_fenced |= scope == scope_group;
}

void StoreBuffers::drain(std::uint64_t group) {
  if (groups_.empty()) return;
  const auto drained = groups_.extract(group);
  if (!drained) return;
  ++step_;
  for (const auto& [item, buffer] : drained.mapped().items) {
    for (const Touch write : buffer.writes) show({group, item}, write, scope_device);
  }
}

void StoreBuffers::end_group(std::uint64_t group) {
  if (const auto found = groups_.find(group); found != groups_.end()) found->second.has_ended = true;
}

// A table's own `clear` would go through all of its buckets, each time that a kernel polls the host.
void StoreBuffers::clear() {
  stores_.erase(stores_.begin(), stores_.end());
  groups_.erase(groups_.begin(), groups_.end());
}

}  // namespace simgpu::sim
