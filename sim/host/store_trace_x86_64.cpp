#include <dlfcn.h>
#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <map>
#include <utility>

#include "host/guard.hpp"
#include "host/own_work.hpp"
#include "host/signals.hpp"
#include "host/store_trace.hpp"
#include "host/tripwire.hpp"
#include "host/x86_64_stores.hpp"

namespace simgpu::sim::store_trace {
namespace {

using Range = ByteRanges::Range;
using x86_64::Registers;

constexpr std::int64_t steps_for_a_fault = 2;
constexpr std::size_t most_freed = 64;

/// Where the functions begin that are given a block to free. Those of C++ need not lead to those of C.
struct FreeingFunctions {
  static greg_t entry(const char* name) { return std::bit_cast<greg_t>(::dlsym(RTLD_DEFAULT, name)); }

  std::array<greg_t, 3> of_c{entry("free"), entry("__libc_free"), entry("realloc")};
  std::array<greg_t, 4> of_cpp{entry("_ZdlPv"), entry("_ZdlPvm"), entry("_ZdaPv"), entry("_ZdaPvm")};
};

/// The handler must not allocate, so the vectors have their room from the start.
struct Trace {
  enum class State : std::uint8_t { paused, stepping, pausing, lost };

  const FreeingFunctions& freeing;
  std::uint64_t lapses = tripwire::lapses();
  std::vector<Registers> steps{};
  std::vector<Range> freed{};
  std::atomic<State> state = State::paused;
  struct sigaction programs_trap{};
};

constinit thread_local Trace* own_trace = nullptr;
constinit std::atomic<std::uint64_t> steps_handled = 0;

bool note_freed(Trace& trace, std::uintptr_t begin, std::size_t size) {
  if (trace.freed.size() == most_freed) return false;
  trace.freed.push_back({begin, begin + size});
  return true;
}

/// Whether the system call tells no other thread anything, as in printing and allocating. It carries out a wake-up
/// itself, to see whether anyone was waiting.
bool is_private_call(Trace& trace, greg_t* registers) {
  switch (registers[REG_RAX]) {
    case SYS_write:
    case SYS_writev:
    case SYS_ioctl: return registers[REG_RDI] == STDOUT_FILENO || registers[REG_RDI] == STDERR_FILENO;
    case SYS_fstat:
    case SYS_newfstatat:
    case SYS_brk:
    case SYS_mprotect:
    case SYS_getrandom:
    case SYS_clock_gettime:
    case SYS_getpid:
    case SYS_gettid: return true;
    case SYS_mmap:
      return (registers[REG_R10] & MAP_FIXED) == 0 || note_freed(trace, registers[REG_RDI], registers[REG_RSI]);
    case SYS_munmap: return note_freed(trace, registers[REG_RDI], registers[REG_RSI]);
    case SYS_futex:
      if ((registers[REG_RSI] & FUTEX_CMD_MASK) != FUTEX_WAKE) return false;
      registers[REG_RAX] = ::syscall(SYS_futex, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX]);
      if (registers[REG_RAX] < 0) registers[REG_RAX] = -errno;
      registers[REG_RIP] += x86_64::syscall_bytes;
      return registers[REG_RAX] == 0;
    default: return false;
  }
}

/// Notes the instruction that comes next. Returns false if the function cannot be followed through it.
bool note_step(Trace& trace, greg_t* registers) {
  constexpr std::uint8_t breakpoint = 0xcc, escape = 0x0f, system_call = 0x05;
  const auto* code = std::bit_cast<const std::uint8_t*>(registers[REG_RIP]);
  if (trace.steps.size() == trace.steps.capacity() || code[0] == breakpoint) return false;
  if (code[0] == escape && code[1] == system_call && !is_private_call(trace, registers)) return false;
  std::copy_n(registers, std::tuple_size_v<Registers>, trace.steps.emplace_back().begin());
  const greg_t block = registers[REG_RDI];
  if (std::ranges::count(trace.freeing.of_c, registers[REG_RIP]) != 0)
    return block == 0 || note_freed(trace, block, ::malloc_usable_size(std::bit_cast<void*>(block)));
  return std::ranges::count(trace.freeing.of_cpp, registers[REG_RIP]) == 0 || note_freed(trace, block, 1);
}

void on_step(int /*signal*/, siginfo_t* /*details*/, void* context) {
  const int programs_error = errno;
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  Trace& trace = *own_trace;
  ++steps_handled;
  if (trace.state == Trace::State::stepping && note_step(trace, registers)) {
    registers[REG_EFL] |= x86_64::trap_flag;
  } else {
    registers[REG_EFL] &= ~x86_64::trap_flag;
    ::sigaction(SIGTRAP, &trace.programs_trap, nullptr);
    trace.state = trace.state == Trace::State::pausing ? Trace::State::paused : Trace::State::lost;
    if (trace.state == Trace::State::lost) tripwire::note_lapse();
  }
  errno = programs_error;
}

/// The loader's stores bind functions, which the host may call too.
bool is_programs_code(const void* code) {
  Dl_info info{};
  const bool is_loaders =
      ::dladdr(code, &info) != 0 && std::bit_cast<std::uintptr_t>(info.dli_fbase) == ::getauxval(AT_BASE);
  return !is_loaders && author_of(code) != Author::simgpu;
}

/// What no other thread takes for news: this thread's stack and storage, and the text that waits to be printed.
std::array<Range, 2> private_bytes() {
  pthread_attr_t attributes{};
  void* stack = nullptr;
  std::size_t size = 0;
  ::pthread_getattr_np(::pthread_self(), &attributes);
  ::pthread_attr_getstack(&attributes, &stack, &size);
  ::pthread_attr_destroy(&attributes);
  const auto address = [](const void* byte) { return std::bit_cast<std::uintptr_t>(byte); };
  return {{{address(stack), address(stack) + size}, {address(stdout->_IO_buf_base), address(stdout->_IO_buf_end)}}};
}

std::optional<ByteRanges> stores_of(const std::vector<Registers>& steps) {
  const auto unshared = private_bytes();
  std::map<greg_t, std::optional<x86_64::Store>> stores;  // by the instruction's address
  std::map<std::uintptr_t, bool> is_c_librarys;           // by page
  Footprint footprint;
  for (const Registers& step : steps) {
    ++steps_handled;
    const auto* code = std::bit_cast<const void*>(step[REG_RIP]);
    const auto [store, is_new] = stores.try_emplace(step[REG_RIP]);
    if (is_new) store->second = x86_64::Store::at(code);
    if (!store->second) return std::nullopt;
    const Range bytes = store->second->bytes(step);
    if (bytes.empty() || std::ranges::any_of(unshared, [&](Range own) { return own.common(bytes) == bytes; })) continue;
    const auto [page, is_new_page] = is_c_librarys.try_emplace(pages_around(bytes).begin);
    if (is_new_page) page->second = author_of(std::bit_cast<const void*>(bytes.begin)) == Author::c_library;
    if (!page->second && is_programs_code(code)) footprint.add(AccessKind::write, bytes.begin, bytes.end - bytes.begin);
  }
  return of_kind(footprint.ranges(), AccessKind::write);
}

}  // namespace

std::optional<Effects> follow(const std::function<void()>& function) {
  static const FreeingFunctions freeing;
  Trace trace{freeing};
  trace.steps.reserve(steps_for_a_fault * tripwire::spare_credit());
  trace.freed.reserve(most_freed);
  own_trace = &trace;
  {
    const ProgramsWork work;
    function();
  }
  own_trace = nullptr;
  tripwire::pay(std::ssize(trace.steps) / steps_for_a_fault);
  if (trace.lapses != tripwire::lapses()) return std::nullopt;
  auto stored = stores_of(trace.steps);
  return stored ? std::optional(Effects{std::move(*stored), std::move(trace.freed)}) : std::nullopt;
}

std::uint64_t progress() { return steps_handled; }

bool pause() {
  auto stepping = Trace::State::stepping;
  return own_trace != nullptr && own_trace->state.compare_exchange_strong(stepping, Trace::State::pausing);
}

bool may_resume() {
  return own_trace != nullptr && own_trace->state == Trace::State::paused && own_trace->lapses == tripwire::lapses();
}

void resume() {
  tripwire::set_handler(SIGTRAP, on_step, own_trace->programs_trap);
  own_trace->state = Trace::State::stepping;
  asm volatile("int3" ::: "memory");
}

}  // namespace simgpu::sim::store_trace
