/// Faults on guarded memory, and the watching of pages that it shares with the program's other data.
///
/// Protecting such a page has three dangers, and the tripwire meets each. An access to a neighbouring byte faults: the
/// page is opened for that one instruction, by a single step. A system call that is given such a byte would fail:
/// Linux's syscall user dispatch stops each call first, and the pages are opened for it. Another thread or a signal's
/// handler would get neither help: so the wire is armed only while all other threads sleep, and a signal or any call
/// that could wake a thread disarms it.
///
/// A fault takes microseconds, so they are paid for with credit, which the device's work earns.
///
/// Each processor has a source file of its own.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace simgpu::sim::tripwire {

/// One access of the program's.
struct Access {
  std::uintptr_t address = 0;
  std::size_t size = 1;  ///< Known only for a system call.
  bool writes = false;
  const void* code = nullptr;  ///< Null for a system call.
  /// The registers in which the C library's string functions have their two arrays.
  std::uintptr_t first_argument = 0, second_argument = 0;
};

/// An `outdated` access is unguarded, and shows that the wire has pages which it no longer needs. An `awaited` one
/// is unguarded too, and work must follow it.
enum class Verdict : std::uint8_t { unguarded, guarded, outdated, awaited };

/// Has `judge` see each fault, in the signal's handler. One that is not `guarded`, and on no page of the wire's, goes
/// to the handler that the program had. Call it again whenever that may have replaced this one.
void catch_faults(Verdict (*judge)(const Access&));

/// Whether a handler returns there, so that the next address of a stack trace is the interrupted instruction's own.
[[nodiscard]] bool is_return_from_signal(const void* address);

/// Whole pages.
struct Span {
  std::uintptr_t begin = 0, end = 0;
  int protection = 0;

  bool operator==(const Span&) const = default;
};
inline constexpr std::size_t most_spans = 16;

/// A later span overrides an earlier one.
struct Plan {
  std::array<Span, most_spans> spans{};
  std::size_t count = 0;
};

/// What the wire asks of whoever arms it.
struct Owner {
  Plan (*plan)() = nullptr;  ///< A handler calls it again after an `outdated` access.
  /// The wire leaves a span's pages open to all, so this protects those that are protected for another reason.
  void (*restore)(const Span&) = nullptr;
  /// It follows an `awaited` access, as if the program had called simgpu there, and so begins with `disarm`.
  void (*go_on)() = nullptr;
};

/// While there is one, the wire is not armed. It is for a thread that is busy, although it may wait for a lock.
class HoldOff {
 public:
  HoldOff() { ++count_; }
  HoldOff(const HoldOff&) = delete;
  HoldOff& operator=(const HoldOff&) = delete;
  ~HoldOff() { --count_; }

  static bool is_any() { return count_ != 0; }

 private:
  static inline std::atomic<unsigned> count_ = 0;
};

[[nodiscard]] bool has_credit();
/// What may go to the watching of flags. The rest is kept for guards.
[[nodiscard]] std::size_t spare_credit();
void earn(std::uint64_t faults);
void pay(std::int64_t faults);

/// Whether `arm` would be safe and paid for now.
[[nodiscard]] bool can_arm();
/// Prepares the wire for this thread, if that is safe.
void arm(const Owner& owner);
/// Protects what `arm` has prepared. It is the last thing that simgpu does before the program goes on.
void tighten();
/// In a process of one thread the wire only rests, with its handlers in place, since most calls change nothing that
/// `arm` would have to look at again.
void disarm();
/// For before simgpu runs a command or starts a thread.
void end_rest();

/// It grows whenever the program may have run with no wire, or with less than the plan has.
[[nodiscard]] std::uint64_t lapses();
void note_lapse();
/// Has the next lapse call that function, perhaps in a handler, and leave the wire disarmed. Null takes it back.
void call_at_lapse(void (*listener)());

/// For a change of protection that may come between another thread's fault and its judgement.
void note_change();

}  // namespace simgpu::sim::tripwire
