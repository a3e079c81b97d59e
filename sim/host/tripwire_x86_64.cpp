#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include "host/signals.hpp"
#include "host/threads.hpp"
#include "host/tripwire.hpp"
#include "host/x86_64_stores.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"

namespace simgpu::sim::tripwire {
namespace {

using x86_64::syscall_bytes, x86_64::trap_flag;

constexpr std::size_t page_bytes = 4096;
constexpr greg_t fault_was_a_write = 2;
constexpr std::int64_t most_credit = 1 << 14, least_credit = 64, cost_of_arming = 4;

/// A handler needs nothing else until it has opened the pages, and no array of the program's shares a page with it.
struct alignas(page_bytes) Wire {
  std::array<Span, most_spans> spans{};
  std::size_t count = 0;
  std::atomic<long> thread = 0;  ///< That has armed it, or 0.
  volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;
  bool is_stepping = false;
  bool is_awaited = false;  ///< The step, until the work that follows it has begun.
  bool is_alone = false;    ///< Whether the process had no other thread when it was armed.
  std::atomic<bool> is_resting = false;
  std::int64_t cost_of_fault = 1;
  std::atomic<std::int64_t> credit = most_credit;
  std::atomic<std::uint64_t> changes = 0, lapses = 0;
  bool is_refused = false;   ///< By the system.
  std::uint64_t caught = 0;  ///< The signals that the program handles, but for faults.
  struct sigaction programs_fault{}, programs_trap{}, programs_syscall{};
  Verdict (*judge)(const Access&) = nullptr;
  Owner owner;
  std::atomic<void (*)()> lapse_listener = nullptr;
} wire;

/// The C library's would go through a table that may be on a protected page.
long system_call(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0) {
  register long fourth asm("r10") = d;
  register long fifth asm("r8") = e;
  register long sixth asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
               : "rcx", "r11", "memory");
  return number;
}

/// The stack may be among the pages, and a fault halfway would have the handlers take the rest for the program's calls.
/// Only assembly is sure to leave the stack alone, in any build.
void set_pages(bool are_protected) {
  const Span* span = wire.spans.data();
  const char selector = are_protected ? SYSCALL_DISPATCH_FILTER_BLOCK : SYSCALL_DISPATCH_FILTER_ALLOW;
  asm volatile(R"(
       movb %[allow], (%[state])
       jmp 2f
    1: mov %c[begin](%[span]), %%rdi
       mov %c[end](%[span]), %%rsi
       sub %%rdi, %%rsi
       mov %c[protection](%[span]), %%edx
       or %[opened], %%edx
       mov %[call], %%eax
       syscall
       add %[size], %[span]
    2: cmp %[last], %[span]
       jne 1b
       movb %[selector], (%[state]))"
               : [span] "+&r"(span)
               : [last] "r"(span + wire.count), [opened] "r"(are_protected ? 0 : PROT_READ | PROT_WRITE),
                 [state] "r"(&wire.selector), [selector] "q"(selector), [allow] "i"(SYSCALL_DISPATCH_FILTER_ALLOW),
                 [call] "i"(SYS_mprotect), [size] "i"(sizeof(Span)), [begin] "i"(offsetof(Span, begin)),
                 [end] "i"(offsetof(Span, end)), [protection] "i"(offsetof(Span, protection))
               : "rax", "rcx", "rdx", "rsi", "rdi", "r11", "cc", "memory");
}

/// Opens the pages if they are protected. Returns whether this thread has armed the wire.
bool slacken() {
  if (wire.thread == 0) return false;
  set_pages(false);
  return wire.thread == system_call(SYS_gettid);
}

bool rests_here() { return wire.is_resting && wire.thread == system_call(SYS_gettid); }

void restore_pages() { std::ranges::for_each(std::span(wire.spans).first(wire.count), wire.owner.restore); }

/// `interrupted` is for a signal's handler.
void release(ucontext_t* interrupted) {
  ::prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0, 0, 0);
  ::sigaction(SIGTRAP, &wire.programs_trap, nullptr);
  ::sigaction(SIGSYS, &wire.programs_syscall, nullptr);
  end_interception();
  wire.thread = 0;
  wire.is_stepping = wire.is_awaited = wire.is_resting = false;
  restore_pages();
  note_change();
  if (interrupted != nullptr) interrupted->uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
}

bool is_on_wire(std::uintptr_t address, std::size_t size = 1) {
  return std::any_of(wire.spans.begin(), wire.spans.begin() + wire.count,
                     [&](const Span& span) { return address < span.end && span.begin < address + size; });
}

/// The kernel writes to a thread's own storage unasked, and the handlers need it and their stack.
bool is_needed(const Span& span) {
  stack_t stack{};
  ::sigaltstack(nullptr, &stack);
  const auto meets = [&](const void* start, std::size_t size) {
    const auto begin = reinterpret_cast<std::uintptr_t>(start);
    return begin < span.end && span.begin < begin + size;
  };
  return meets(&errno, sizeof errno) || meets(__builtin_thread_pointer(), page_bytes) ||
         meets(stack.ss_sp, stack.ss_size);
}

/// For when the pages are open. Returns false if the wire must not stay armed.
bool follow_plan() {
  const bool had_listener = wire.lapse_listener != nullptr;
  constexpr std::size_t bytes_for_a_fault = 64 * page_bytes;
  const Plan plan = wire.owner.plan();
  const auto planned = std::span(plan.spans).first(plan.count);
  wire.count = std::ranges::remove_copy_if(planned, wire.spans.begin(), is_needed).out - wire.spans.begin();
  if (wire.count != plan.count) note_lapse();
  wire.cost_of_fault = 1;
  for (const Span& span : planned)
    wire.cost_of_fault += static_cast<std::int64_t>((span.end - span.begin) / bytes_for_a_fault);
  return !had_listener || wire.lapse_listener != nullptr;
}

// AddressSanitizer would begin each handler by reading a variable of the program's, which may be on a protected page.
[[gnu::no_sanitize_address]] void on_fault(int signal, siginfo_t* fault, void* context) {
  const bool was_armed = wire.thread != 0;
  const bool is_own = slacken();
  const int programs_error = errno;
  auto* interrupted = static_cast<ucontext_t*>(context);
  greg_t* registers = interrupted->uc_mcontext.gregs;
  const Access access{.address = reinterpret_cast<std::uintptr_t>(fault->si_addr),
                      .writes = (registers[REG_ERR] & fault_was_a_write) != 0,
                      .code = std::bit_cast<const void*>(registers[REG_RIP]),
                      .first_argument = static_cast<std::uintptr_t>(registers[REG_RDI]),
                      .second_argument = static_cast<std::uintptr_t>(registers[REG_RSI])};
  const bool is_protection = fault->si_code == SEGV_ACCERR;
  const bool is_wired = is_protection && was_armed && !wire.is_stepping && is_on_wire(access.address);
  const std::uint64_t changes = wire.changes;
  const Verdict verdict = is_protection ? wire.judge(access) : Verdict::unguarded;
  const bool may_step = is_wired && is_own && wire.changes == changes;
  const bool is_outdated = may_step && verdict == Verdict::outdated;
  if (is_outdated) restore_pages();
  const bool has_plan = !is_outdated || follow_plan();
  if (may_step) wire.credit -= wire.cost_of_fault;
  if (may_step && wire.credit > 0 && has_plan) {
    registers[REG_EFL] |= trap_flag;
    wire.is_stepping = true;
    wire.is_awaited = verdict == Verdict::awaited;
  } else if (was_armed) {
    if (is_own) release(interrupted);
    note_lapse();
  }
  errno = programs_error;
  thread_local std::uint64_t changes_seen = 0;
  if (is_wired || verdict == Verdict::guarded) return;
  // The page may have been opened since the fault, so the instruction is tried once more.
  if (!is_protection || std::exchange(changes_seen, wire.changes) == wire.changes)
    pass_to_program(wire.programs_fault, signal, fault, context);
}

[[gnu::no_sanitize_address]] void on_step(int signal, siginfo_t* /*details*/, void* context) {
  auto* interrupted = static_cast<ucontext_t*>(context);
  if (!wire.is_stepping) {
    if (slacken()) release(interrupted);
    note_lapse();
    ::raise(signal);
    return;
  }
  wire.is_stepping = false;
  interrupted->uc_mcontext.gregs[REG_EFL] &= ~trap_flag;
  if (!wire.is_awaited) return set_pages(true);
  const int programs_error = errno;
  ::pthread_sigmask(SIG_SETMASK, &interrupted->uc_sigmask, nullptr);
  wire.owner.go_on();
  errno = programs_error;
}

/// If it interrupts simgpu, which is changing the wire, it only opens the pages.
[[gnu::no_sanitize_address]] void on_programs_signal(int signal, siginfo_t* details, void* context) {
  auto* interrupted = static_cast<ucontext_t*>(context);
  const bool is_in_program =
      wire.selector == SYSCALL_DISPATCH_FILTER_BLOCK || (interrupted->uc_mcontext.gregs[REG_EFL] & trap_flag) != 0;
  const bool is_own = slacken();
  const int programs_error = errno;
  if (is_own && is_in_program) release(interrupted);
  note_lapse();
  errno = programs_error;
  call_programs_handler(signal, details, context);
}

[[gnu::no_sanitize_address]] void on_system_call(int signal, siginfo_t* details, void* context);

/// All but the pages.
bool engage() {
  intercept(wire.caught, on_programs_signal);
  set_handler(SIGTRAP, on_step, wire.programs_trap);
  set_handler(SIGSYS, on_system_call, wire.programs_syscall);
  struct sigaction own{};
  ::sigaction(SIGSYS, nullptr, &own);
  constexpr std::size_t restorer_bytes = 16;  // a handler returns by a system call too
  wire.thread = ::gettid();
  return ::prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, own.sa_restorer, restorer_bytes, &wire.selector) ==
         0;
}

/// Those that wake no thread and change nothing about signals or the wire's pages, as in printing, sleeping, allocating
/// and using files. A futex's wake-up tells afterwards whether it was one.
bool leaves_wire_safe(long call, const greg_t* registers) {
  constexpr auto calls = std::to_array<long>({SYS_read,          SYS_write,           SYS_pread64,
                                              SYS_pwrite64,      SYS_readv,           SYS_writev,
                                              SYS_openat,        SYS_close,           SYS_fstat,
                                              SYS_newfstatat,    SYS_statx,           SYS_fcntl,
                                              SYS_lseek,         SYS_ioctl,           SYS_access,
                                              SYS_getcwd,        SYS_readlink,        SYS_getdents64,
                                              SYS_mkdir,         SYS_unlink,          SYS_rename,
                                              SYS_fsync,         SYS_ftruncate,       SYS_brk,
                                              SYS_nanosleep,     SYS_getrandom,       SYS_getpid,
                                              SYS_gettid,        SYS_getrusage,       SYS_times,
                                              SYS_sysinfo,       SYS_uname,           SYS_sched_getaffinity,
                                              SYS_clock_gettime, SYS_clock_nanosleep, SYS_sched_yield});
  const bool spares_wire = !is_on_wire(registers[REG_RDI], registers[REG_RSI]);
  switch (call) {
    case SYS_mmap: return (registers[REG_R10] & MAP_FIXED) == 0 || spares_wire;
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_madvise: return spares_wire;
    case SYS_futex: return (registers[REG_RSI] & FUTEX_CMD_MASK) == FUTEX_WAKE;
    case SYS_pselect6: return registers[REG_RDI] == 0 && registers[REG_R8] != 0;  // with no files, it is a sleep
    default: return std::ranges::count(calls, call) != 0;
  }
}

void judge_buffer(long call, const greg_t* registers) {
  const bool writes = call == SYS_read || call == SYS_pread64 || call == SYS_readv || call == SYS_recvfrom;
  const auto count = static_cast<std::size_t>(registers[REG_RDX]);
  if (call == SYS_readv || call == SYS_writev) {
    for (const iovec& part : std::span(std::bit_cast<const iovec*>(registers[REG_RSI]), count))
      wire.judge({std::bit_cast<std::uintptr_t>(part.iov_base), part.iov_len, writes});
  } else if (writes || call == SYS_write || call == SYS_pwrite64 || call == SYS_sendto) {
    wire.judge({static_cast<std::uintptr_t>(registers[REG_RSI]), count, writes});
  }
}

[[gnu::no_sanitize_address]] void on_system_call(int /*signal*/, siginfo_t* details, void* context) {
  slacken();
  const int programs_error = errno;
  auto* interrupted = static_cast<ucontext_t*>(context);
  greg_t* registers = interrupted->uc_mcontext.gregs;
  const long call = details->si_syscall;
  release(interrupted);
  const std::uint64_t changes = wire.changes;
  judge_buffer(call, registers);
  const bool is_safe = leaves_wire_safe(call, registers);
  if (is_safe) wire.credit -= cost_of_arming;
  if (!is_safe || wire.credit < least_credit) {
    registers[REG_RIP] -= syscall_bytes;
    registers[REG_RAX] = call;
    note_lapse();
    errno = programs_error;
    return;
  }
  ::pthread_sigmask(SIG_SETMASK, &interrupted->uc_sigmask, nullptr);
  registers[REG_RAX] = system_call(call, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10],
                                   registers[REG_R8], registers[REG_R9]);
  const bool has_woken = call == SYS_futex && registers[REG_RAX] != 0;
  const bool goes_on = !has_woken && wire.changes == changes && engage();
  if (!goes_on) note_lapse();
  errno = programs_error;
  if (goes_on) set_pages(true);
}

/// These run the program their own way, and cannot take a fault at any instruction.
bool is_under_a_tool() {
  return ::dlsym(RTLD_DEFAULT, "__tsan_init") != nullptr || ::dlsym(RTLD_DEFAULT, "__msan_init") != nullptr ||
         environment("LD_PRELOAD").value_or("").find("vgpreload") != std::string::npos;
}

/// Finds which signals to intercept. Returns false if the wire is not safe now.
bool survey_process() {
  const std::string status = read_file("/proc/self/status").value_or("");
  const auto field = [&](std::string_view name, int base) { return status_field(status, name, base).value_or(1); };
  const bool is_alone = field("\nThreads:", 10) == 1;
  if (field("\nTracerPid:", 10) != 0 || (!is_alone && !other_threads_are_asleep())) return false;
  wire.is_alone = is_alone;
  wire.caught = field("\nSigCgt:", 16);
  sigset_t blocked{};
  ::pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return std::ranges::all_of(std::array{SIGSEGV, SIGTRAP, SIGSYS, SIGBUS, SIGFPE, SIGILL}, [&](int signal) {
    wire.caught &= ~(std::uint64_t{1} << (signal - 1));
    return ::sigismember(&blocked, signal) == 0;
  });
}

}  // namespace

void catch_faults(Verdict (*judge)(const Access&)) {
  provide_signal_stack();
  wire.judge = judge;
  struct sigaction present{};
  ::sigaction(SIGSEGV, nullptr, &present);
  if (present.sa_sigaction != on_fault) set_handler(SIGSEGV, on_fault, wire.programs_fault);
}

// By its code, since under ThreadSanitizer `sigaction` does not tell the C library's restorer.
bool is_return_from_signal(const void* address) {
  constexpr std::array<std::uint8_t, 7> names_rt_sigreturn{0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0};  // mov $15, %rax
  const auto* code = static_cast<const std::uint8_t*>(address);
  return code != nullptr &&
         std::mismatch(names_rt_sigreturn.begin(), names_rt_sigreturn.end(), code).first == names_rt_sigreturn.end();
}

bool has_credit() { return wire.credit >= least_credit; }

std::size_t spare_credit() { return std::max<std::int64_t>(wire.credit - most_credit / 2, 0); }

void pay(std::int64_t faults) { wire.credit -= faults; }

void earn(std::uint64_t faults) {
  if (wire.credit < most_credit) wire.credit += static_cast<std::int64_t>(std::min<std::uint64_t>(faults, most_credit));
}

void note_change() { ++wire.changes; }

std::uint64_t lapses() { return wire.lapses; }

void note_lapse() {
  ++wire.lapses;
  if (wire.lapse_listener == nullptr) return;
  note_change();
  if (const auto listener = wire.lapse_listener.exchange(nullptr)) listener();
}

void call_at_lapse(void (*listener)()) { wire.lapse_listener = listener; }

bool can_arm() {
  static const bool is_possible = !is_under_a_tool();
  end_rest();
  if (!is_possible || wire.is_refused || wire.thread != 0 || !has_credit() || HoldOff::is_any()) return false;
  pay(cost_of_arming);
  return survey_process() && !HoldOff::is_any();
}

void arm(const Owner& owner) {
  const bool has_rested = rests_here() && wire.is_resting.exchange(false);
  if (!has_rested && !can_arm()) return;
  catch_faults(wire.judge);
  wire.owner = owner;
  const bool has_plan = follow_plan();
  pay(wire.cost_of_fault);
  wire.is_refused = !has_rested && !engage();
  if (wire.is_refused || !has_plan) release(nullptr);
}

void tighten() {
  end_rest();
  if (wire.thread == 0 || wire.thread != system_call(SYS_gettid)) return note_lapse();
  if (wire.selector == SYSCALL_DISPATCH_FILTER_ALLOW) set_pages(true);
}

void disarm() {
  const bool was_tight = wire.selector == SYSCALL_DISPATCH_FILTER_BLOCK || wire.is_awaited;
  const bool is_own = slacken();
  if (!is_own || !was_tight) note_lapse();
  if (!is_own) return;
  if (!was_tight || !wire.is_alone) return release(nullptr);
  restore_pages();
  note_change();
  wire.count = 0;
  wire.is_resting = true;
}

void end_rest() {
  if (rests_here()) release(nullptr);
}

}  // namespace simgpu::sim::tripwire
