#include "runtime/services.hpp"

#include <bit>
#include <cstring>
#include <type_traits>

#include "checks/bounds.hpp"
#include "checks/traps.hpp"
#include "runtime/worker.hpp"
#include "runtime/print.hpp"
#include "runtime/rounding.hpp"
#include "runtime/prepare_allocations.hpp"

namespace simgpu::sim {
namespace {

/// One call from compiled code.
struct Call {
  Execution& execution;
  ItemIndex item;
  SiteId site;
  bool ends_launch = false;

  [[nodiscard]] Occurrence at() const { return execution.occurrence(item, site); }
  [[nodiscard]] Report& report() const { return execution.report; }
};

/// Gives a service the signature that compiled code calls, and keeps exceptions out of that code.
template <auto function>
struct Adapter;

template <class Result, class... Args, Result (*function)(Call&, Args...)>
struct Adapter<function> {
  [[gnu::noinline]] static Result call(Execution* execution, std::uint32_t item, SiteId site, Args... args) {
    Call call{*execution, static_cast<ItemIndex>(item), site};
    try {
      if constexpr (std::is_void_v<Result>) {
        function(call, args...);
        if (!call.ends_launch) return;
      } else {
        const Result result = function(call, args...);
        if (!call.ends_launch) return result;
      }
    } catch (...) {
      execution->error = std::current_exception();
    }
    execution->abandon();
  }
};

template <auto function>
Service service(std::string_view name) {
  return {name, std::bit_cast<std::uintptr_t>(&Adapter<function>::call)};
}

/// Where the access lies on the host, or null after reporting it. `root` is the pointer that it was computed from.
std::byte* find_on_host(Call& call, const Access& access, std::uint64_t root) {
  const LaunchMemory& memory = call.execution.memory;
  const auto left_view = memory.view_left_by(access, call.report().site(call.site).parameter);
  const AddressSpace& addresses = call.execution.job.memory;
  const bool has_strayed = left_view || addresses.leaves_host_allocation(root, access.address);
  if (std::byte* host = has_strayed ? nullptr : addresses.translate(access, call.item)) return host;
  if (call.execution.has_left_a_viewer && addresses.slot_of(access.address) == AddressSpace::reported_slot)
    return nullptr;
  const Target meant = left_view ? *left_view : memory.target_at(root);
  const bool named = meant.kind != Target::Kind::wild;
  report_out_of_bounds(call.report(), call.at(), access, named ? meant : memory.target_at(access.address));
  call.ends_launch = call.report().is_flooded();
  return nullptr;
}

/// An access that is in bounds, to memory that has a `RaceShadow`.
void watch_fully(Call& call, RaceShadow* watch, std::uint64_t offset, std::uint64_t size) {
  const Region& region = *watch->region;
  const std::uint64_t address = region.base + offset;
  if (!watch->may_read || !watch->may_write) [[unlikely]] {
    const AccessKind kind = call.report().site(call.site).access;
    if (kind != (watch->may_read ? AccessKind::read : AccessKind::write)) {
      return report_forbidden_access(call.report(), call.at(), {address, size}, call.execution.target_at(address),
                                     watch->may_read);
    }
  }
  if (watch->footprint != nullptr) {
    const Site& site = call.report().site(call.site);
    watch->footprint->add((site.traits & (is_atomic | is_volatile)) != 0 ? AccessKind::update : site.access, offset,
                          size);
  }
  if (watch->finds_races)
    call.execution.races.access({*watch, address, offset, size, region.host + offset, call.item, call.site});
  call.ends_launch = call.report().is_flooded();
}

/// The one service that a correct kernel calls all the time.
void watch(Execution* execution, std::uint32_t item, SiteId site, RaceShadow* watch, std::uint64_t offset,
           std::uint64_t size) {
  if (watch->space == local_space
          ? execution->races.access_quickly<local_space>(*watch, offset, size, item, site)
          : watch->is_plain && execution->races.access_quickly<global_space>(*watch, offset, size, item, site)) {
    return;
  }
  Adapter<watch_fully>::call(execution, item, site, watch, offset, size);
}

std::uint64_t slot(Execution* execution, std::uint64_t address) { return execution->job.memory.slot_of(address); }

/// The inline check has failed. Returns the memory to use instead: null if `size` is too large for a sink.
std::byte* access(Call& call, std::uint64_t address, std::uint64_t root, std::uint64_t size) {
  std::int64_t& shadow_offset = call.execution.context().slow_path_shadow_offset;
  shadow_offset = 0;  // a sink is its own shadow, so its zeros count as initialised
  if (size == 0) return nullptr;
  const Site& site = call.report().site(call.site);
  const LaunchMemory& memory = call.execution.memory;
  std::byte* host = find_on_host(call, {address, size}, root);
  if (host == nullptr) return size <= call.execution.job.image.widest_access ? memory.sink(site.access) : nullptr;
  const Job& job = call.execution.job;
  if (Allocation* allocation = job.memory.allocation_in(job.memory.slot_of(address))) prepare_stray(job, *allocation);
  shadow_offset = job.memory.regions()[job.memory.slot_of(address)].shadow_offset;
  if (address % site.alignment != 0) {
    report_misaligned(call.report(), call.at(), {address, size}, memory.target_at(address));
    call.ends_launch = call.report().is_flooded();
  }
  return host;
}

/// For <simgpu/kernel.h>. Returns an index that leads from `start` to nothing.
std::int64_t outside_view(Call& call, std::uint64_t start, std::uint64_t cell_bytes, std::int32_t rank,
                          std::int64_t slice, std::int64_t row, std::int64_t column, std::uint64_t depth,
                          std::uint64_t height, std::uint64_t width) {
  report_outside_viewer(call.report(), call.at(), {rank, {slice, row, column}, {depth, height, width}}, start,
                        call.execution.memory.target_at(start));
  call.execution.has_left_a_viewer = true;
  call.ends_launch = call.report().is_flooded();
  return static_cast<std::int64_t>(AddressSpace::base_of(AddressSpace::reported_slot) - start) /
         static_cast<std::int64_t>(cell_bytes);
}

std::string read_text(Call& call, std::uint64_t address, std::size_t limit = std::string::npos) {
  std::string text;
  while (text.size() < limit) {
    const std::byte* next = find_on_host(call, {address + text.size(), 1}, address);
    if (next == nullptr || *next == std::byte{0}) break;
    text += static_cast<char>(*next);
  }
  return text;
}

/// CUDA's `vprintf`, which returns the number of values.
std::int32_t print(Call& call, std::uint64_t format, std::uint64_t values) {
  if (format == 0 || call.execution.output.is_full()) return -1;
  std::int32_t count = 0;
  std::uint64_t next = values;
  const auto next_value = [&](std::size_t bytes) {
    std::uint64_t value = 0;
    next = round_up(next, bytes);
    if (const std::byte* host = find_on_host(call, {next, bytes}, values)) std::memcpy(&value, host, bytes);
    next += bytes;
    ++count;
    return value;
  };
  const auto text_at = [&](std::uint64_t address, std::size_t limit) { return read_text(call, address, limit); };
  const std::string text = format_print(read_text(call, format), {next_value, text_at});
  call.execution.output.write(text);
  return count;
}

void read_undefined(Call& call, std::uint64_t address, std::uint64_t size) {
  const std::byte* host = call.execution.job.memory.translate({address, size}, call.item);
  call.execution.uninitialized.note_read(call.at(), {address, size}, host);
}

void shuffle_undefined(Call& call) {
  const Mailbox& box = call.execution.context().mailboxes[call.item];
  if (box.source_is_absent) call.execution.uninitialized.note_absent_lane(call.at(), box.operand % warp_size);
}

void use_undefined(Call& call) {
  call.execution.uninitialized.report_use(call.at());
  call.ends_launch = call.report().is_flooded();
}

void store_undefined(Call& call, std::uint64_t address, std::uint64_t size) {
  const AddressSpace& memory = call.execution.job.memory;
  std::byte* host = memory.translate({address, size}, call.item);
  if (host == nullptr) return;
  const std::size_t slot = memory.slot_of(address);
  if (memory.allocation_in(slot) == nullptr || (call.report().site(call.site).traits & copies) != 0) {
    return call.execution.uninitialized.note_store(call.at(), host);
  }
  use_undefined(call);
  std::memset(host + memory.regions()[slot].shadow_offset, 0, size);  // once is enough
}

void fence(Call& call, std::uint32_t flags) {
  call.execution.races.settle();
  call.execution.ordering.fence(call.item, flags);
}

void non_finite(Call& call, std::uint32_t is_nan) { report_non_finite(call.report(), call.at(), is_nan != 0); }

void divide_by_zero(Call& call) {
  report_division_by_zero(call.report(), call.at());
  call.ends_launch = call.report().is_flooded();
}

// These end the launch, as they do on hardware.
void fail_assertion(Call& call, std::uint64_t condition) {
  report_failed_assertion(call.report(), call.at(), read_text(call, condition));
  call.ends_launch = true;
}

void trap(Call& call) {
  report_trap(call.report(), call.at());
  call.ends_launch = true;
}

void unreachable(Call& call) {
  report_unreachable(call.report(), call.at());
  call.ends_launch = true;
}

void wild_call(Call& call, std::uint64_t address) {
  report_wild_call(call.report(), call.at(), address);
  call.ends_launch = true;
}

void out_of_steps(Call& call) { call.ends_launch = call.execution.hang_watch.overrun(call.report(), call.at()); }

void overflow_stack(Call& call) {
  report_stack_overflow(call.report(), call.at(), call.execution.memory.call_depth(),
                        call.execution.job.device.private_memory_bytes);
  call.ends_launch = true;
}

void enter_call(Call& call) {
  if (!call.execution.memory.enter_call()) overflow_stack(call);
}

std::uint64_t push(Call& call, std::uint32_t variable) {
  const auto address = call.execution.memory.push(variable);
  if (!address) overflow_stack(call);
  return address.value_or(0);
}

void leave_call(Call& call) { call.execution.memory.leave_call(); }

std::uint64_t clock(Call& call) {
  constexpr std::uint64_t ticks_between_looks = 1000;
  return call.execution.clock += ticks_between_looks;
}

std::uint32_t exchange_carry(Call& call, std::uint32_t carry) { return std::exchange(call.execution.carry, carry); }
std::uint64_t to_shared(Call& call, std::uint64_t address) { return call.execution.memory.to_shared(address); }
std::uint64_t from_shared(Call& call, std::uint64_t offset) { return call.execution.memory.from_shared(offset); }

/// The first letter of the PTX state space that `address` is in, or 0.
std::uint32_t space_of(Call& call, std::uint64_t address) {
  switch (call.execution.memory.space_of(address)) {
    case Target::Kind::buffer:
    case Target::Kind::global: return 'g';
    case Target::Kind::constant: return 'c';
    case Target::Kind::local: return 's';
    case Target::Kind::private_: return 'l';
    default: return 0;
  }
}

template <class Real>
Real rounded(Call& /*call*/, std::uint32_t operation, std::uint32_t mode, Real a, Real b, Real c) {
  return compute_rounded(operation, mode, a, b, c);
}

}  // namespace

std::vector<Service> services() {
  return {
      service<access>("access"),
      {"watch", std::bit_cast<std::uintptr_t>(&watch)},
      {"slot", std::bit_cast<std::uintptr_t>(&slot)},
      service<outside_view>("outside_view"),
      service<read_undefined>("read_undefined"),
      service<shuffle_undefined>("shuffle_undefined"),
      service<use_undefined>("use_undefined"),
      service<store_undefined>("store_undefined"),
      service<fence>("fence"),
      service<non_finite>("non_finite"),
      service<print>("print"),
      service<divide_by_zero>("divide_by_zero"),
      service<fail_assertion>("fail_assertion"),
      service<trap>("trap"),
      service<unreachable>("unreachable"),
      service<wild_call>("wild_call"),
      service<out_of_steps>("out_of_steps"),
      service<enter_call>("enter_call"),
      service<push>("push"),
      service<leave_call>("leave_call"),
      service<clock>("clock"),
      service<exchange_carry>("exchange_carry"),
      service<to_shared>("to_shared"),
      service<from_shared>("from_shared"),
      service<space_of>("space_of"),
      service<rounded<float>>("rounded_float"),
      service<rounded<double>>("rounded_double"),
  };
}

}  // namespace simgpu::sim
