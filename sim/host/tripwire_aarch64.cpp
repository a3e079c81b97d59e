// A program cannot single-step itself on this processor, so there is no wire, and only whole pages are guarded.
#include <ucontext.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <cstring>
#include <utility>

#include "host/signals.hpp"
#include "host/tripwire.hpp"

namespace simgpu::sim::tripwire {
namespace {

Verdict (*judge_of_faults)(const Access&) = nullptr;
struct sigaction programs_handler{};
std::atomic<std::uint64_t> changes = 0;
std::atomic<void (*)()> lapse_listener = nullptr;

std::uint32_t instruction_at(std::uintptr_t address) {
  std::uint32_t instruction = 0;
  std::memcpy(&instruction, std::bit_cast<const void*>(address), sizeof instruction);
  return instruction;
}

/// By the encoding of an instruction that has faulted. Linux also puts this in the context, but qemu-user does not.
bool is_store(std::uint32_t instruction) {
  const auto is = [&](std::uint32_t mask, std::uint32_t bits) { return (instruction & mask) == bits; };
  const bool loads = is(1U << 22, 1U << 22);
  if (is(0xffffffe0, 0xd50b7420)) return true;                                           // dc zva
  if (is(0x1e000000, 0x04000000)) return is(0xe0000000, 0xe0000000);                     // SVE
  if (is(0x3fa00000, 0x08a00000) || is(0xbfa00000, 0x08200000)) return true;             // cas, casp
  if (is(0x3f20fc00, 0x3820c000)) return false;                                          // ldapr
  if (is(0x3f200c00, 0x38200000)) return true;                                           // atomic updates
  if (is(0x3b000000, 0x18000000)) return false;                                          // literals
  if (is(0x3c000000, 0x38000000) || is(0x3f200c00, 0x19000000)) return is(3U << 22, 0);  // one general register
  return !loads;
}

void on_fault(int signal, siginfo_t* fault, void* context) {
  const int programs_error = errno;
  const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  const bool is_protection = fault->si_code == SEGV_ACCERR && address != registers.pc;
  const bool is_guarded = is_protection && judge_of_faults({.address = address,
                                                            .writes = is_store(instruction_at(registers.pc)),
                                                            .code = std::bit_cast<const void*>(registers.pc),
                                                            .first_argument = registers.regs[0],
                                                            .second_argument = registers.regs[1]}) == Verdict::guarded;
  errno = programs_error;
  if (is_guarded) return;
  // The page may have been opened since the fault, so the instruction is tried once more.
  thread_local std::uint64_t changes_seen = 0;
  if (!is_protection || std::exchange(changes_seen, changes) == changes)
    pass_to_program(programs_handler, signal, fault, context);
}

}  // namespace

void catch_faults(Verdict (*judge)(const Access&)) {
  provide_signal_stack();
  judge_of_faults = judge;
  struct sigaction present{};
  ::sigaction(SIGSEGV, nullptr, &present);
  if (present.sa_sigaction != on_fault) set_handler(SIGSEGV, on_fault, programs_handler);
}

bool is_return_from_signal(const void* address) {
  constexpr std::uint32_t names_rt_sigreturn = 0xd2801168;  // mov x8, #139
  return address != nullptr && instruction_at(reinterpret_cast<std::uintptr_t>(address)) == names_rt_sigreturn;
}

void note_change() { ++changes; }

bool has_credit() { return false; }
std::size_t spare_credit() { return 0; }
void earn(std::uint64_t /*faults*/) {}
void pay(std::int64_t /*faults*/) {}
bool can_arm() { return false; }
void arm(const Owner& /*owner*/) {}
std::uint64_t lapses() { return 0; }
void note_lapse() {
  if (const auto listener = lapse_listener.exchange(nullptr)) listener();
}
void call_at_lapse(void (*listener)()) { lapse_listener = listener; }
void tighten() {}
void disarm() {}
void end_rest() {}

}  // namespace simgpu::sim::tripwire
