// The services for accesses that compiled code cannot judge by itself.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "checks/bounds.hpp"
#include "memory/poisoned_words.hpp"
#include "runtime/prepare_allocations.hpp"
#include "runtime/services/call.hpp"

namespace simgpu::sim {

std::byte* find_on_host(Call& call, const Access& access, std::uint64_t root) {
  const WorkerMemory& memory = call.worker.memory;
  const Site& site = call.report().site(call.site);
  const auto left_view = call.launch().memory.view_left_by(access, site.parameter);
  const AddressSpace& addresses = call.job().memory;
  const bool has_strayed = left_view || addresses.leaves_host_allocation(root, access.address) ||
                           (site.stays_near && virtual_slot_of(root) != virtual_slot_of(access.address));
  if (const Allocation* reached = addresses.allocation_in(addresses.slot_of(access.address)))
    addresses.before_use(*reached);
  if (std::byte* host = has_strayed ? nullptr : addresses.translate(access, call.item)) return host;
  if (call.worker.has_left_a_viewer && addresses.slot_of(access.address) == reported_slot) return nullptr;
  const Target meant = addresses.is_another_devices(root) ? Target{.kind = Target::Kind::foreign}
                       : left_view                        ? *left_view
                                                          : memory.target_at(root);
  const bool named = meant.kind != Target::Kind::wild;
  report_out_of_bounds(call.report(), call.at(), access, named ? meant : memory.target_at(access.address));
  call.ends_launch = call.report().is_flooded();
  return nullptr;
}

std::string read_text(Call& call, std::uint64_t address, std::size_t limit) {
  std::string text;
  while (text.size() < limit) {
    const std::byte* next = find_on_host(call, {address + text.size(), 1}, address);
    if (next == nullptr || *next == std::byte{0}) break;
    text += static_cast<char>(*next);
  }
  return text;
}

namespace {

void add_to_footprint(const RaceShadow& shadow, const Site& site, std::uint64_t offset, std::uint64_t size) {
  shadow.footprint->add((site.traits & (is_atomic | is_volatile)) != 0 ? AccessKind::update : site.access, offset,
                        size);
}

/// The host may have written since any earlier look, even during the launch, so each read gets its shadow afresh.
void mark_poison(const RaceShadow& shadow, const Site& site, std::uint64_t offset, std::uint64_t size) {
  if (!shadow.has_poison || site.access == AccessKind::write) return;
  const Region& region = *shadow.region;
  const bool are_numbers = size >= sizeof(int) && (site.traits & copies) == 0;
  PoisonedWords({region.host, region.size})
      .mark(region.host + region.shadow_offset, offset, offset + size, are_numbers);
}

}  // namespace

/// An access that is in bounds, to memory that has a `RaceShadow`.
void service::record_access(Call& call, void* race_shadow, std::uint64_t offset, std::uint64_t size) {
  auto* shadow = static_cast<RaceShadow*>(race_shadow);
  const Region& region = *shadow->region;
  const std::uint64_t address = region.base + offset;
  mark_poison(*shadow, call.report().site(call.site), offset, size);
  if (!shadow->may_read || !shadow->may_write) [[unlikely]] {
    if (!shadow->may_read && !shadow->may_write) {
      report_out_of_bounds(call.report(), call.at(), {address, size}, call.worker.target_at(address));
      call.ends_launch = call.report().is_flooded();
      return;
    }
    const AccessKind kind = call.report().site(call.site).access;
    if (kind != (shadow->may_read ? AccessKind::read : AccessKind::write)) {
      return report_forbidden_access(call.report(), call.at(), {address, size}, call.worker.target_at(address),
                                     shadow->may_read);
    }
  }
  if (shadow->footprint != nullptr) add_to_footprint(*shadow, call.report().site(call.site), offset, size);
  if (shadow->finds_races) {
    // Only an access on the slow path can begin or end within a cell.
    const std::uint64_t cell = std::uint64_t{1} << shadow->shift;
    call.worker.races.access({*shadow, offset & -cell, std::max(size & -cell, cell), call.item, call.site});
  }
  call.ends_launch = call.report().is_flooded();
}

void record_access_quickly(Worker* worker, std::uint32_t item, SiteId site, void* race_shadow, std::uint64_t offset,
                           std::uint64_t size) {
  auto& shadow = *static_cast<RaceShadow*>(race_shadow);
  if (shadow.space == local_space
          ? worker->races.access_quickly<local_space>(shadow, offset, size, item, site)
          : shadow.is_plain && worker->races.access_quickly<global_space>(shadow, offset, size, item, site)) {
    return;
  }
  if (shadow.footprint != nullptr && shadow.may_read && shadow.may_write &&
      (!shadow.finds_races || worker->races.access_quickly<global_space>(shadow, offset, size, item, site))) {
    mark_poison(shadow, worker->report.site(site), offset, size);
    return add_to_footprint(shadow, worker->report.site(site), offset, size);
  }
  Adapter<service::record_access>::call(worker, item, site, race_shadow, offset, size);
}

std::uint64_t service::late_value(Call& call, std::uint64_t latest) {
  return call.worker.races.take_late_value().value_or(latest);
}

/// The region that a pointer leads to, made ready for the launch.
std::uint64_t service::slot(Call& call, std::uint64_t address) {
  const std::size_t found = call.job().memory.slot_of(address);
  if (Allocation* allocation = call.job().memory.allocation_in(found)) prepare_reached(call.job(), *allocation);
  return found;
}

std::uint64_t slot_quickly(Worker* worker, std::uint32_t item, SiteId site, std::uint64_t address) {
  const std::size_t slot = virtual_slot_of(address);
  if (slot != 0 && slot < first_allocation_slot) return slot;
  const AddressSpace& memory = worker->job.memory;
  const Allocation* allocation = memory.allocation_in(slot);
  if (allocation != nullptr && allocation->prepared_in == memory.launches) return slot;
  return Adapter<service::slot>::call(worker, item, site, address);
}

namespace {

/// Gives an access that is in bounds the checks that the inline path would. Returns the offset of its shadow.
std::int64_t check_as_usual(Call& call, const Access& access) {
  const Job& job = call.job();
  const std::size_t slot = job.memory.slot_of(access.address);
  if (Allocation* allocation = job.memory.allocation_in(slot)) {
    // A stray read is watched as a write is, since a stray write may follow.
    const int shift = std::countr_zero(access.size | call.report().site(call.site).alignment | 1U << Usage{}.shift);
    prepare_stray(job, *allocation, {true, static_cast<std::uint8_t>(shift), true});
  }
  const Region& region = job.memory.regions()[slot];
  if (region.race_shadow != nullptr)
    service::record_access(call, region.race_shadow, access.address - region.base, access.size);
  return region.shadow_offset;
}

/// Reports a write through a const view, or between a view's rows. Reads may go there, as a vector at a row's end does.
bool is_forbidden_write(Call& call, const Access& access, std::size_t index) {
  const QueuedLaunch::Argument& argument = call.job().launch.arguments[index];
  const LaunchMemory& memory = call.launch().memory;
  const std::uint64_t offset = access.address - memory.bounds()[index].start;
  if (argument.is_const) {
    report_write_to_const_view(call.report(), call.at(), access, memory.passed_as(index));
  } else if (argument.rows && !argument.rows->has(offset, access.size)) {
    report_between_rows(call.report(), call.at(), access, memory.passed_as(index), offset, *argument.rows);
  } else {
    return false;
  }
  call.ends_launch = call.report().is_flooded();
  return true;
}

/// A read that is partly out of bounds gets the bytes that are not, and zeros for the rest. Null if there are none.
std::byte* read_remnant(Call& call, const Access& access, std::uint64_t root) {
  const AddressSpace& addresses = call.job().memory;
  const Region& region = addresses.regions()[addresses.slot_of(root)];
  const std::uint32_t parameter = call.report().site(call.site).parameter;
  const Bounds valid = parameter != 0 ? call.launch().memory.bounds()[parameter - 1] : Bounds{region.base, region.size};
  const std::uint64_t start = std::max(access.address, valid.start);
  const std::uint64_t end = std::min(access.address + access.size, valid.start + valid.size);
  const std::byte* host = start < end ? addresses.translate({start, end - start}, call.item) : nullptr;
  if (host == nullptr) return nullptr;
  const Pages& remnant = call.worker.memory.remnant();
  const auto to_shadow = static_cast<std::int64_t>(remnant.size() / 2);
  const auto copy = [&](std::byte* target, const std::byte* source) {
    std::memset(target, 0, access.size);
    std::memcpy(target + (start - access.address), source, end - start);
  };
  copy(remnant.data(), host);
  if (call.job().settings.report.checks.propagates_shadows())
    copy(remnant.data() + to_shadow, host + region.shadow_offset);
  call.worker.context().slow_path_shadow_offset = to_shadow;
  return remnant.data();
}

}  // namespace

/// The inline check has failed, perhaps for an `index` into a row or member array of `length`. Returns the memory to
/// use instead: null if `size` is too large for a sink.
void* service::slow_access(Call& call, std::uint64_t address, std::uint64_t root, std::uint64_t size,
                           std::int64_t index, std::int64_t length) {
  std::int64_t& shadow_offset = call.worker.context().slow_path_shadow_offset;
  shadow_offset = 0;  // a sink is its own shadow, so its zeros count as initialised
  if (size == 0) return nullptr;
  const Site& site = call.report().site(call.site);
  const WorkerMemory& memory = call.worker.memory;
  std::byte* sink = size <= call.job().image.widest_access ? memory.sink(site.access) : nullptr;
  const auto guarded = call.launch().memory.guarded_argument({address, size}, site.parameter);
  if (guarded && site.access != AccessKind::read && is_forbidden_write(call, {address, size}, *guarded)) return sink;
  std::byte* host = find_on_host(call, {address, size}, root);
  if (host == nullptr) {
    const bool keeps_some = sink != nullptr && site.access == AccessKind::read;
    std::byte* remnant = keeps_some ? read_remnant(call, {address, size}, root) : nullptr;
    return remnant != nullptr ? remnant : sink;
  }
  const Target target = length != 0 || address % site.alignment != 0 ? memory.target_at(address) : Target{};
  if (length != 0) report_outside_array(call.report(), call.at(), {address, size}, target, index, length);
  if (address % site.alignment != 0) report_misaligned(call.report(), call.at(), {address, size}, target);
  call.ends_launch = call.report().is_flooded();
  // With its finding suppressed, an overrun of a row reaches the next, as it does on a GPU.
  if (length != 0 && call.report().has_wanted()) return sink;
  shadow_offset = check_as_usual(call, {address, size});
  return host;
}

void service::out_of_scope(Call& call, std::uint64_t address, std::uint64_t size) {
  report_out_of_scope(call.report(), call.at(), {address, size}, call.worker.memory.target_at(address));
  call.ends_launch = call.report().is_flooded();
}

void service::overlapping_copy(Call& call, std::uint64_t target, std::uint64_t source, std::uint64_t size) {
  report_overlapping_copy(call.report(), call.at(), {target, size}, source, call.worker.memory.target_at(target));
}

void service::uneven_bulk_copy(Call& call, std::uint32_t bytes) {
  call.report().add(Finding::Kind::misaligned, call.at(), 0, [&](Finding& finding) {
    finding.message = fmt::format("a bulk copy has {} bytes, which is no multiple of 16", bytes);
  });
  call.report().taint(call.at().item);
  call.ends_launch = call.report().is_flooded();
}

void service::outside_vector(Call& call, std::uint32_t writes, std::int64_t index, std::uint32_t lanes) {
  call.report().add(Finding::Kind::out_of_bounds, call.at(), 0, [&](Finding& finding) {
    finding.message = fmt::format("{} at index {} is outside a vector of {} components", writes != 0 ? "write" : "read",
                                  index, lanes);
  });
  if (writes == 0) call.report().taint(call.at().item);
  call.ends_launch = call.report().is_flooded();
}

/// For <simgpu/kernel.h>. Returns an index that leads from `start` to nothing.
std::int64_t service::outside_view(Call& call, std::uint64_t start, std::uint64_t cell_bytes, std::int32_t rank,
                                   std::int64_t slice, std::int64_t row, std::int64_t column, std::uint64_t depth,
                                   std::uint64_t height, std::uint64_t width) {
  report_outside_viewer(call.report(), call.at(), {rank, {slice, row, column}, {depth, height, width}}, start,
                        call.worker.memory.target_at(start));
  call.worker.has_left_a_viewer = true;
  call.ends_launch = call.report().is_flooded();
  return static_cast<std::int64_t>(base_of(reported_slot) - start) / static_cast<std::int64_t>(cell_bytes);
}

}  // namespace simgpu::sim
