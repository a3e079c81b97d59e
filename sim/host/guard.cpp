#include "host/guard.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "host/own_work.hpp"
#include "host/threads.hpp"
#include "host/tripwire.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::sim {

using Range = ByteRanges::Range;

struct Guard::State {
  ByteRanges bytes;
  Forbids forbids;
  Listener listener{};
  ByteRanges own_pages{}, shared_pages{};
  std::map<std::uintptr_t, std::vector<std::byte>> copies{};
  std::uint64_t number = 0;
  bool is_spent = false;
  FlagWatch* watch = nullptr;  ///< If it is a lookout.
  std::vector<std::shared_ptr<const FlagWatch>> until{};

  /// Whether the flags that it looks out for or holds until may have been seen.
  [[nodiscard]] bool is_over() const {
    return watch != nullptr ? watch->may_be_seen() : std::ranges::any_of(until, &FlagWatch::may_be_seen);
  }
  [[nodiscard]] int protection() const { return forbids == Forbids::writes ? PROT_READ : PROT_NONE; }
};

namespace {

using Guarded = Guard::State;

constexpr int unprotected = PROT_READ | PROT_WRITE;
/// Each splits a mapping, of which a process may have only so many.
constexpr std::size_t most_protected_spans = 16384;

struct GuardRegistry {
  std::recursive_mutex mutex;
  std::multimap<std::uintptr_t, std::shared_ptr<Guarded>> by_start;
  std::multiset<std::uint64_t> lengths;
  std::map<std::uint64_t, const Guarded*> for_tripwire, lookouts;  // by number
  std::uint64_t made = 0;
  std::size_t protected_spans = 0;
  std::atomic<bool> has_any = false;
  pid_t process = ::getpid();

  /// Visits those whose first and last bytes lie around any of these.
  template <class Visit>
  void for_each_near(Range range, const Visit& visit) {
    if (lengths.empty()) return;
    for (auto each = by_start.lower_bound(range.begin - std::min(range.begin, *lengths.rbegin()));
         each != by_start.end() && each->first < range.end; ++each) {
      if (each->second->bytes.hull().end > range.begin) visit(each->second);
    }
  }
};

GuardRegistry& guards() {
  static GuardRegistry& all = []() -> GuardRegistry& {
    static GuardRegistry* made = new GuardRegistry;
    ::pthread_atfork([] { made->mutex.lock(); }, [] { made->mutex.unlock(); }, [] { std::construct_at(&made->mutex); });
    return *made;
  }();
  return all;
}

void set_protection(const Guarded& guard, Range within, int protection) {
  guard.own_pages.for_each_in(
      within, [&](Range pages) { ::mprotect(std::bit_cast<void*>(pages.begin), pages.end - pages.begin, protection); });
}

void open_pages(Range bytes, bool writes) {
  guards().for_each_near(pages_around(bytes), [&](const auto& guard) {
    if (writes || guard->protection() == PROT_NONE) set_protection(*guard, pages_around(bytes), unprotected);
  });
}

/// The stricter guard of a page comes last.
void close_pages(Range bytes) {
  for (const int protection : {PROT_READ, PROT_NONE}) {
    guards().for_each_near(pages_around(bytes), [&](const auto& guard) {
      if (guard->protection() == protection) set_protection(*guard, pages_around(bytes), protection);
    });
  }
  tripwire::note_change();
}

void give_up_pages(Guarded& guard, int protection) {
  guards().protected_spans -= guard.own_pages.size();
  set_protection(guard, guard.own_pages.hull(), protection);
  const Range opened = std::exchange(guard.own_pages, {}).hull();
  guard.copies.clear();
  close_pages(opened);
}

void spend(Guarded& guard, int protection = unprotected) {
  if (std::exchange(guard.is_spent, true)) return;
  guards().for_tripwire.erase(guard.number);
  guards().lookouts.erase(guard.number);
  give_up_pages(guard, protection);
}

void leave_to_tripwire(Guarded& guard) {
  guard.shared_pages = {};
  for (const Range piece : guard.bytes) guard.shared_pages.append(pages_around(piece));
  (guard.watch != nullptr ? guards().lookouts : guards().for_tripwire).emplace(guard.number, &guard);
}

/// Lookouts come first, and then the newest guards, if not all fit. A handler calls it, so it allocates nothing.
tripwire::Plan plan_tripwire() {
  const std::scoped_lock lock(guards().mutex);
  tripwire::Plan plan;
  const auto add = [&](const Guarded& guard) {
    if (guard.is_over()) return true;
    for (const Range pages : guard.shared_pages) {
      const tripwire::Span span{pages.begin, pages.end, guard.protection()};
      if (std::ranges::count(plan.spans, span) != 0) continue;
      if (plan.count == tripwire::most_spans) return false;
      plan.spans.at(plan.count++) = span;
    }
    return true;
  };
  for (const Guarded* lookout : guards().lookouts | std::views::values | std::views::reverse) {
    if (!add(*lookout)) lookout->watch->give_up();
  }
  constexpr std::size_t most_guards = 64;
  for (const Guarded* guard :
       guards().for_tripwire | std::views::values | std::views::reverse | std::views::take(most_guards))
    add(*guard);
  std::ranges::sort(std::span(plan.spans).first(plan.count), std::greater(), &tripwire::Span::protection);
  return plan;
}

void restore_span(const tripwire::Span& span) {
  const std::scoped_lock lock(guards().mutex);
  close_pages({span.begin, span.end});
}

/// Constant data must not come back writable. The kernel adds 0 to a word, and tells if it cannot.
bool is_writable(std::uintptr_t address) {
  const std::uintptr_t word = address & ~std::uintptr_t{3};
  return ::syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word, FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >=
         0;
}

/// Visits each part of a copy that is within the range, with its address.
template <class Visit>
void for_each_copy(Guarded& guard, Range range, const Visit& visit) {
  auto each = guard.copies.upper_bound(range.begin);
  if (each != guard.copies.begin()) --each;
  for (; each != guard.copies.end() && each->first < range.end; ++each) {
    const Range part = range.common({each->first, each->first + each->second.size()});
    if (!part.empty())
      visit(part.begin, std::span(each->second).subspan(part.begin - each->first, part.end - part.begin));
  }
}

void copy_again(Guarded& guard, Range range) {
  for_each_copy(guard, range, [](std::uintptr_t address, std::span<std::byte> copy) {
    std::memcpy(copy.data(), std::bit_cast<const void*>(address), copy.size());
  });
}

/// The program may have given the memory back to the system, so the kernel reads it. Returns false if it is gone.
bool read_if_mapped(std::uintptr_t address, std::span<std::byte> into) {
  const iovec to{into.data(), into.size()}, from{std::bit_cast<void*>(address), into.size()};
  const ssize_t count = ::process_vm_readv(::getpid(), &to, 1, &from, 1, 0);
  if (count >= 0 || errno == EFAULT) return count == std::ssize(into);
  // qemu-user and some containers do not have that call.
  const Range pages = pages_around({address, address + into.size()});
  if (::msync(std::bit_cast<void*>(pages.begin), pages.end - pages.begin, MS_ASYNC) != 0) return false;
  std::memcpy(into.data(), from.iov_base, into.size());
  return true;
}

/// Memory that is gone counts as changed.
ByteRanges changes_in(Guarded& guard, Range range) {
  constexpr std::size_t chunk_bytes = 64 << 10;
  ByteRanges changed;
  std::vector<std::byte> now;
  for_each_copy(guard, range, [&](std::uintptr_t address, std::span<std::byte> copy) {
    for (std::size_t done = 0; done < copy.size(); done += now.size()) {
      now.resize(std::min(chunk_bytes, copy.size() - done));
      if (!read_if_mapped(address + done, now)) return changed.append({address + done, address + copy.size()});
      if (std::memcmp(now.data(), &copy[done], now.size()) == 0) continue;
      for (std::size_t i = 0; i < now.size(); ++i) {
        if (std::exchange(copy[done + i], now[i]) != now[i])
          changed.append({address + done + i, address + done + i + 1});
      }
    }
  });
  return changed;
}

ByteRanges compare(Guarded& guard, Range range) {
  ByteRanges changed = changes_in(guard, range);
  if (changed.empty() || !guard.listener) return changed;
  // If the memory has been freed, code may have been loaded there since.
  spend(guard, unprotected | PROT_EXEC);
  guard.listener({changed.hull().begin, true});
  return changed;
}

/// The C library's string functions read whole vectors around their arrays, and its allocator must not be entered
/// again. So its access counts only if it is to one of a string function's arrays, or far from any neighbour.
bool is_meant(const tripwire::Access& access, Range guarded) {
  constexpr std::uintptr_t furthest_stray = 256;
  if (access.code == nullptr || author_of(access.code) != Author::c_library) return true;
  const auto is_inside = [&](std::uintptr_t address) { return address - guarded.begin < guarded.end - guarded.begin; };
  return is_inside(access.second_argument) ||
         (access.writes ? is_inside(access.first_argument) : access.first_argument == guarded.begin) ||
         (access.address - guarded.begin >= furthest_stray && guarded.end - access.address > furthest_stray);
}

tripwire::Verdict tell_lookouts(const tripwire::Access& access) {
  bool is_awaited = false, has_any_ended = false;
  for (const auto& [number, lookout] : guards().lookouts) {
    if (lookout->is_over()) continue;
    is_awaited |= lookout->watch->note_access(access);
    has_any_ended |= lookout->is_over();
  }
  if (is_awaited) return tripwire::Verdict::awaited;
  return has_any_ended ? tripwire::Verdict::outdated : tripwire::Verdict::unguarded;
}

void go_on_after_store() {
  const OwnWork work;
  std::function<void()> go_on;
  {
    const std::scoped_lock lock(guards().mutex);
    for (const auto& [number, lookout] : guards().lookouts) {
      if (lookout->watch->go_on()) go_on = lookout->watch->go_on();
    }
  }
  if (go_on) run_aside(go_on);
}

tripwire::Verdict judge_access(const tripwire::Access& access) {
  const Range touched{access.address, access.address + access.size};
  const bool is_programs = !OwnWork::is_under_way() && ::getpid() == guards().process;
  auto verdict = tripwire::Verdict::unguarded;
  std::shared_ptr<Guarded> broken;
  std::uintptr_t address = 0;
  {
    const std::scoped_lock lock(guards().mutex);
    verdict = tell_lookouts(access);
    guards().for_each_near(touched, [&](const std::shared_ptr<Guarded>& guard) {
      if (guard->is_over() && verdict == tripwire::Verdict::unguarded) verdict = tripwire::Verdict::outdated;
      if (guard->is_over() || guard->watch != nullptr) return;
      const auto piece = guard->bytes.first_meeting(touched);
      if (!piece || guard->is_spent || guard->forbids == Guard::Forbids::nothing ||
          (guard->forbids == Guard::Forbids::writes && !access.writes)) {
        return;
      }
      const bool is_reused = guard->forbids == Guard::Forbids::reads && access.writes;
      const bool counts = is_programs && !is_reused && is_meant(access, *piece);
      if (!counts && !is_reused && !guard->own_pages.first_meeting(touched)) return;
      if (counts && !broken) std::tie(broken, address) = std::pair(guard, piece->common(touched).begin);
      if (counts || is_reused) {
        spend(*guard);
      } else {  // the copies may yet show a change
        set_protection(*guard, pages_around(touched), unprotected);
      }
      verdict = tripwire::Verdict::guarded;
    });
  }
  if (!broken) return verdict;
  const Guard::Touch touch{address, access.writes, StackTrace::here()};
  run_aside([&] { broken->listener(touch); });
  return verdict;
}

void enrol(const std::shared_ptr<Guarded>& guard) {
  GuardRegistry& all = guards();
  if (all.made == 0) StackTrace::here();  // the first one loads the unwinder, which a handler cannot
  guard->number = ++all.made;
  const Range hull = guard->bytes.hull();
  all.by_start.emplace(hull.begin, guard);
  all.lengths.insert(hull.end - hull.begin);
  all.has_any = true;
}

void divide(Guarded& guard, bool compares) {
  const bool protects = guard.forbids == Guard::Forbids::writes || guard.forbids == Guard::Forbids::both;
  const auto share = [&](Range piece, bool is_copied) {
    if (piece.empty()) return;
    if (guard.forbids != Guard::Forbids::nothing) guard.shared_pages.append(pages_around(piece));
    const auto* first = std::bit_cast<const std::byte*>(piece.begin);
    if (is_copied) guard.copies.try_emplace(piece.begin, first, first + (piece.end - piece.begin));
  };
  for (const Range piece : guard.bytes) {
    const Range whole{round_up(piece.begin, host_page_bytes()), piece.end / host_page_bytes() * host_page_bytes()};
    if (!protects || whole.empty() || guards().protected_spans >= most_protected_spans) {
      share(piece, compares);
      continue;
    }
    share({piece.begin, whole.begin}, compares);
    guard.own_pages.append(whole);
    ++guards().protected_spans;
    share({whole.end, piece.end}, compares);
  }
}

}  // namespace

Guard::Guard(ByteRanges bytes, Forbids forbids, bool compares, Listener listener)
    : state_(std::make_shared<State>(State{std::move(bytes), forbids, std::move(listener)})) {
  GuardRegistry& all = guards();
  const std::scoped_lock lock(all.mutex);
  const Range hull = state_->bytes.hull();
  enrol(state_);
  open_pages(hull, true);
  state_->is_spent = hull.empty() || !is_writable(hull.begin) || !is_writable(hull.end - 1);
  if (!state_->is_spent) divide(*state_, compares);
  if (!state_->is_spent && forbids != Forbids::nothing) {
    tripwire::catch_faults(judge_access);
    if (!state_->shared_pages.empty()) all.for_tripwire.emplace(state_->number, state_.get());
  }
  close_pages(hull);
}

Guard::Guard(ByteRanges flags, FlagWatch& watch)
    : state_(std::make_shared<State>(State{.bytes = std::move(flags), .forbids = Forbids::both, .watch = &watch})) {
  const std::scoped_lock lock(guards().mutex);
  enrol(state_);
  tripwire::catch_faults(judge_access);
  leave_to_tripwire(*state_);
}

Guard::~Guard() {
  const OwnWork work;
  GuardRegistry& all = guards();
  const std::scoped_lock lock(all.mutex);
  spend(*state_);
  const Range hull = state_->bytes.hull();
  const auto [first, end] = all.by_start.equal_range(hull.begin);
  all.by_start.erase(std::find_if(first, end, [&](const auto& each) { return each.second == state_; }));
  all.lengths.erase(all.lengths.find(hull.end - hull.begin));
  all.has_any = !all.by_start.empty();
}

bool Guard::is_spent() const {
  const std::scoped_lock lock(guards().mutex);
  return state_->is_spent;
}

ByteRanges Guard::verify(Range within) {
  const std::scoped_lock lock(guards().mutex);
  const Range hull = state_->bytes.hull().common(within);
  if (state_->copies.empty()) return {};
  open_pages(hull, false);
  ByteRanges changed = compare(*state_, hull);
  close_pages(hull);
  return changed;
}

void Guard::accept(Range bytes) {
  const OwnAccess access(bytes, false);
  copy_again(*state_, bytes);
}

void Guard::hold_until(const std::shared_ptr<const FlagWatch>& watch) {
  const std::scoped_lock lock(guards().mutex);
  verify();
  if (state_->is_spent || std::ranges::count(state_->until, watch) != 0) return;
  state_->until.push_back(watch);
  if (state_->until.size() > 1) return;
  give_up_pages(*state_, unprotected);
  leave_to_tripwire(*state_);
}

bool Guard::is_any_on(Range bytes) {
  const std::scoped_lock lock(guards().mutex);
  bool is_guarded = false;
  guards().for_each_near(bytes, [&](const auto& guard) {
    is_guarded |= guard->listener && !guard->is_spent && guard->bytes.first_meeting(bytes);
  });
  return is_guarded;
}

void Guard::arm_tripwire() {
  GuardRegistry& all = guards();
  if (!all.has_any || !tripwire::has_credit()) return;
  const std::scoped_lock lock(all.mutex);
  for (const auto& [number, lookout] : all.lookouts) {
    // Its memory may have gone back to the system since.
    const auto is_there = [](Range pages) { return is_writable(pages.begin) && is_writable(pages.end - 1); };
    if (!lookout->is_over() && !std::ranges::all_of(lookout->shared_pages, is_there)) lookout->watch->give_up();
  }
  std::erase_if(all.lookouts, [](const auto& entry) { return entry.second->is_over(); });
  // A system call does not fault on a protected page, but fails, so only the wire sees it.
  const bool is_needed = !all.lookouts.empty() || all.protected_spans != 0 || plan_tripwire().count != 0;
  if (is_needed && ::getpid() == all.process) tripwire::arm({plan_tripwire, restore_span, go_on_after_store});
}

OwnAccess::OwnAccess(Range bytes, bool writes) : bytes_(bytes), writes_(writes) {
  if (!guards().has_any) return;
  lock_ = std::unique_lock(guards().mutex);
  bool is_guarded = false;
  guards().for_each_near(bytes, [&](const auto& /*guard*/) { is_guarded = true; });
  if (!is_guarded) {
    lock_.unlock();
    return;
  }
  open_pages(bytes, writes);
  if (!writes) return;
  guards().for_each_near(bytes, [&](const auto& guard) {
    if (guard->listener && !compare(*guard, bytes).empty()) open_pages(bytes, true);
  });
}

OwnAccess::~OwnAccess() {
  if (!lock_) return;
  if (writes_) guards().for_each_near(bytes_, [&](const auto& guard) { copy_again(*guard, bytes_); });
  close_pages(bytes_);
}

}  // namespace simgpu::sim
