#include "device/shared_memory.hpp"

#include <pthread.h>

#include <ranges>

#include "device/low_level.hpp"
#include "device/timeline.hpp"

namespace simgpu::sim {
namespace {

using Range = ByteRanges::Range;

/// What an access looks at before it takes any lock.
struct HostFilter {
  static constexpr unsigned chunk_shift = 16;
  static constexpr std::size_t chunks = 1 << 16;

  [[nodiscard]] bool may_share(Range bytes) const {
    const std::uint64_t first = bytes.begin >> chunk_shift;
    return first != (bytes.end - 1) >> chunk_shift || is_shared[first % chunks].load(std::memory_order_relaxed);
  }

  std::array<std::atomic<bool>, chunks> is_shared{};  ///< By an address's middle bits.
  std::atomic<bool> has_any = false;
  std::atomic<std::uint64_t> commands = 1, announcements = 0, heard = 0;
  std::atomic<SharedMemory*> watcher = nullptr;
} constinit host_filter;

/// Bytes that this thread may access in one way until another command is queued.
struct Cleared {
  std::uint64_t commands = 0;
  Range bytes{};
  HostAccess kind = HostAccess::read;
};
constinit thread_local std::array<Cleared, 8> cleared{};
constinit thread_local std::size_t times_cleared = 0;
// To ask the kernel for it would be a system call, which lifts the guards on shared pages.
const pthread_t first_thread = ::pthread_self();
constinit thread_local bool has_accessed = false, is_polling_launch = false;
constinit thread_local CallbackAccesses* running_callback = nullptr;

void clear_for_access(Range bytes, HostAccess kind) {
  cleared.at(times_cleared++ % cleared.size()) = {host_filter.commands, bytes, kind};
}

void record_in_callback(Range bytes, HostAccess kind, const void* code) {
  if (running_callback->has_synchronized || kind > HostAccess::write) return;
  const OwnWork work;
  auto site = running_callback->sites.find(code);
  if (site == running_callback->sites.end()) site = running_callback->sites.insert({code, {StackTrace::here()}}).first;
  site->second.footprint.add(kind == HostAccess::read ? AccessKind::read : AccessKind::write, bytes.begin,
                             bytes.end - bytes.begin);
}

void on_host_access(std::uintptr_t address, std::size_t size, std::uint32_t code_of_kind) {
  const auto kind = static_cast<HostAccess>(code_of_kind);
  const Range bytes{address, address + size};
  // A thread's start synchronises too, and a callback may be what started it.
  const bool has_just_started = !std::exchange(has_accessed, true) && running_callback == nullptr &&
                                ::pthread_equal(::pthread_self(), first_thread) == 0;
  if ((kind >= HostAccess::poll || has_just_started) && !OwnWork::is_under_way()) {
    if (running_callback != nullptr) {
      running_callback->has_synchronized = true;
    } else if (host_filter.heard != host_filter.announcements) {
      host_filter.heard = host_filter.announcements.load();
    }
  }
  // A poll tells of itself twice. Only the second comes after the load, and so after all that it can have seen.
  if (kind == HostAccess::synchronize && std::exchange(is_polling_launch, false))
    host_filter.watcher.load()->after_poll();
  if (bytes.empty() || !host_filter.may_share(bytes) || OwnWork::is_under_way()) return;
  if (running_callback != nullptr) return record_in_callback(bytes, kind, __builtin_return_address(0));
  const std::uint64_t commands = host_filter.commands.load(std::memory_order_relaxed);
  for (const Cleared& each : cleared) {
    if (each.kind == kind && each.commands == commands && each.bytes.common(bytes) == bytes) return;
  }
  const int programs_error = errno;
  host_filter.watcher.load()->access(bytes, kind, __builtin_return_address(0));
  errno = programs_error;
}

constinit HostWatch host_watch{false, on_host_access};

/// The code that calls `on_host_access`. Libraries add to it as they are loaded.
struct CompiledCode {
  std::mutex mutex;
  std::vector<std::pair<const void*, const void*>> spans;
};

CompiledCode& compiled_code() {
  static auto& all = *new CompiledCode;
  return all;
}

/// Nothing if the calls that led there decide.
std::optional<bool> is_caller_compiled_by_us(const void* code) {
  const std::scoped_lock lock(compiled_code().mutex);
  const auto has_it = [&](const auto& span) { return span.first <= code && code <= span.second; };
  if (std::ranges::any_of(compiled_code().spans, has_it)) return std::nullopt;
  const Author author = author_of(code);
  if (author == Author::simgpu || author == Author::system) return std::nullopt;
  return author == Author::c_library;
}

}  // namespace

const HostWatch* watch_host_code(const void* begin, const void* end) {
  const std::scoped_lock lock(compiled_code().mutex);
  compiled_code().spans.emplace_back(begin, end);
  return &host_watch;
}

void CallbackAccesses::record(const std::function<void()>& callback) {
  running_callback = this;
  callback();
  running_callback = nullptr;
}

void SharedMemory::watch() {
  host_filter.watcher = this;
  machine_.addresses.lift_guards = [this](const Allocation& allocation) { guards_.lift(allocation); };
  ::pthread_atfork(nullptr, nullptr, [] { host_watch.is_active = false; });
}

void SharedMemory::note(Range bytes) {
  const std::uint64_t first = bytes.begin >> HostFilter::chunk_shift;
  const std::uint64_t end = std::min((bytes.end >> HostFilter::chunk_shift) + 1, first + HostFilter::chunks);
  for (std::uint64_t chunk = first; chunk < end; ++chunk) host_filter.is_shared.at(chunk % HostFilter::chunks) = true;
  host_filter.has_any = true;
}

bool SharedMemory::exists() const { return host_filter.watcher == this && host_filter.has_any; }

bool SharedMemory::is_compiled_by_us(const StackTrace& trace) {
  for (const void* code : trace.returns()) {
    auto known = callers_.find(code);
    if (known == callers_.end()) known = callers_.emplace(code, is_caller_compiled_by_us(code)).first;
    if (const auto verdict = known->second) return *verdict;
  }
  return true;
}

void SharedMemory::after_queueing(const CommandInfo& command, bool calls_host) {
  if (!exists() && !calls_host) return;
  ++host_filter.commands;
  host_watch.is_active = true;
  if (command.trace && !is_host_unseen_) is_host_unseen_ = !is_compiled_by_us(*command.trace);
  if (calls_host || is_host_unseen_ || timeline_.has_paused_launch()) timeline_.advance();
}

void SharedMemory::after_running(bool is_settled) {
  if (host_filter.watcher != this) return;
  if (is_settled) {
    lift_guards();
    host_watch.is_active = false;
    heard_ += std::exchange(announced_, {}).size();
    flagged_ = {};
    exchange_ = {};
    exchange_watch_ = nullptr;
  } else if (is_host_unseen_ && machine_.reports(Finding::Kind::missing_wait)) {
    guard_touched_bytes();
  }
}

void SharedMemory::announce(const VectorClock& clock, std::uint64_t queue, std::uint64_t count) {
  announced_.push_back(clock);
  announced_.back().learn(queue, count);
  ++host_filter.announcements;
}

std::shared_ptr<FlagWatch> SharedMemory::announce_callback(const CommandInfo& command) {
  auto watch = begin_flag_watch();
  if (is_host_unseen_) {
    timeline_.before_callback(command.clock_at_end(), watch);
  } else {
    announce(command.clock, command.queue, command.number);
  }
  return watch;
}

std::shared_ptr<FlagWatch> SharedMemory::begin_flag_watch() const {
  return is_host_unseen_ && machine_.reports(Finding::Kind::missing_wait) ? FlagWatch::begin() : nullptr;
}

void SharedMemory::announce_flags(const CommandInfo& command, ByteRanges flags, std::shared_ptr<FlagWatch> watch) {
  if (flags.empty()) return;
  if (!is_host_unseen_) return flagged_.learn(command.clock_at_end());
  if (watch) watch->watch(std::move(flags));
  timeline_.notifications.add(command.clock_at_end(), std::move(watch));
}

void SharedMemory::begin_exchange(const CommandInfo& launch) {
  if (!is_host_unseen_) announce(launch.clock, launch.queue, launch.number - 1);
}

void SharedMemory::note_exchange(const CommandInfo& launch, const Allocation& allocation) {
  ++host_filter.commands;
  exchange_.note(launch, allocation);
}

void SharedMemory::pause_exchange(ByteRanges flags, std::shared_ptr<FlagWatch> watch) {
  exchange_watch_ = std::move(watch);
  if (exchange_watch_) exchange_watch_->watch(std::move(flags));
}

void SharedMemory::end_exchange(const CommandInfo& launch, ByteRanges flags, std::shared_ptr<FlagWatch> watch) {
  exchange_watch_ = nullptr;
  if (is_host_unseen_) {
    exchange_ = {};
  } else {
    exchange_.end(launch);
  }
  announce_flags(launch, std::move(flags), std::move(watch));
}

void SharedMemory::after_poll() {
  const OwnWork work;
  if (!machine_.mutex.lock_unless_awaited()) return;
  const std::scoped_lock lock(std::adopt_lock, machine_.mutex);
  timeline_.tell_host(exchange_.hear(machine_.addresses));
}

void SharedMemory::hear(VectorClock& host) {
  if (is_host_unseen_) host.learn(std::exchange(flagged_, {}));
  if (is_host_unseen_ && exchange_.has_news() && (!exchange_watch_ || exchange_watch_->may_be_seen()))
    host.learn(exchange_.hear(machine_.addresses));
  for (; !announced_.empty() && (is_host_unseen_ || heard_ < host_filter.heard); ++heard_, announced_.pop_front())
    host.learn(announced_.front());
}

template <class Visit>
bool SharedMemory::any_pending(const Allocation& allocation, Range bytes, std::initializer_list<AccessKind> kinds,
                               const Visit& visit) const {
  const VectorClock& host = timeline_.host();
  const auto is_known = [&](std::uint64_t queue, std::uint64_t number) { return host.knows(queue, number); };
  const Range own = bytes.common({allocation.address, allocation.address + allocation.size});
  return std::ranges::any_of(kinds, [&](AccessKind kind) {
    return allocation.visits.any_unordered(
        kind, {own.begin - allocation.address, own.end - allocation.address}, timeline_.epoch(), is_known,
        [&](Range found, const std::shared_ptr<const CommandInfo>& command) {
          return visit(Range{allocation.address + found.begin, allocation.address + found.end}, command, kind);
        });
  });
}

void SharedMemory::access(Range bytes, HostAccess kind, const void* code) {
  const OwnWork work;
  if (!machine_.mutex.lock_unless_awaited()) return;
  const std::scoped_lock lock(std::adopt_lock, machine_.mutex);
  if (machine_.addresses.allocation_on_host(bytes.begin) == nullptr) {
    const Range pages = pages_around(bytes);
    return clear_for_access(machine_.addresses.has_any_on_host(pages) ? bytes : pages, kind);
  }
  const bool checks = machine_.reports(Finding::Kind::missing_wait);
  // A flag that the host sets may be what a kernel waits for, and a paused one does nothing new until then.
  const bool may_set_flag = kind == HostAccess::relaxed_write || kind == HostAccess::poll;
  const bool may_go_on = std::exchange(may_have_set_flag_, may_set_flag) || !timeline_.has_paused_launch();
  if (kind == HostAccess::poll || (checks && !may_set_flag && may_go_on)) timeline_.advance();
  const Allocation* allocation = machine_.addresses.allocation_on_host(bytes.begin);
  if (allocation == nullptr) return;
  if (kind != HostAccess::poll) check(*allocation, bytes, kind, code);
  if (may_set_flag && timeline_.has_paused_launch()) ++host_filter.commands;  // so that the next access comes here
  if (kind != HostAccess::poll) return;
  is_polling_launch = timeline_.has_paused_launch() || exchange_.has_news();
  host_filter.heard = host_filter.announcements.load();
  VectorClock seen;
  any_pending(*allocation, bytes, {AccessKind::write, AccessKind::update}, [&](Range, const auto& command, AccessKind) {
    if (!exchange_.goes_on(*command)) seen.learn(command->clock_at_end());
    return false;
  });
  timeline_.tell_host(seen);
}

void SharedMemory::check(const Allocation& allocation, Range bytes, HostAccess kind, const void* code) {
  const auto any_conflict = [&](Range range, const auto& visit) {
    switch (kind) {
      case HostAccess::read: return any_pending(allocation, range, {AccessKind::write, AccessKind::update}, visit);
      case HostAccess::relaxed_read: return any_pending(allocation, range, {AccessKind::write}, visit);
      case HostAccess::relaxed_write:
        return any_pending(allocation, range, {AccessKind::write, AccessKind::read}, visit);
      default: return any_pending(allocation, range, {AccessKind::write, AccessKind::read, AccessKind::update}, visit);
    }
  };
  const Range pages = pages_around(bytes).common({allocation.address, allocation.address + allocation.size});
  if (!any_conflict(pages, [](const auto&...) { return true; })) return clear_for_access(pages, kind);
  if (reported_.contains(code)) return;
  any_conflict(bytes, [&](Range found, const auto& command, AccessKind its) {
    const bool writes = kind == HostAccess::write || kind == HostAccess::relaxed_write;
    Finding finding = pending_bytes(allocation.address, name_of(allocation.target()), command, its)
                          .finding({found.begin, writes, StackTrace::here()});
    attach_target(finding, {found.begin, 0}, allocation.target());
    machine_.findings.add(std::move(finding));
    reported_.insert(code);
    return true;
  });
}

void SharedMemory::guard_touched_bytes() {
  std::vector<std::pair<const Allocation*, PendingGuards::Plan>> plans;
  for (const Allocation* allocation : machine_.addresses.allocations()) {
    if (!allocation->is_on_host) continue;
    PendingGuards::Plan plan;
    const auto add = [&](Range found, const auto& command, AccessKind kind) {
      // A whole page is watched for every thread.
      if (allocation->owns_pages && found.end == allocation->address + allocation->size)
        found.end = pages_around(found).end;
      auto watches = timeline_.notifications.watches_for(command->queue, command->number);
      if (exchange_watch_ && exchange_.tells_of(*command)) watches.push_back(exchange_watch_);
      plan[{kind, std::move(watches)}].push_back({found, command});
      return false;
    };
    any_pending(*allocation, {0, UINT64_MAX}, {AccessKind::write, AccessKind::read, AccessKind::update}, add);
    if (!plan.empty()) plans.emplace_back(allocation, std::move(plan));
  }
  guards_.update(std::move(plans));
}

}  // namespace simgpu::sim
