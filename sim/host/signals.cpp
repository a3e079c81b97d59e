#include "host/signals.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <array>
#include <bit>
#include <cstddef>
#include <new>
#include <utility>

namespace simgpu::sim::tripwire {
namespace {

struct Interception {
  std::uint64_t signals = 0;
  void (*first)(int, siginfo_t*, void*) = nullptr;
  std::array<struct sigaction, NSIG> programs{};
} constinit interception;

}  // namespace

void set_handler(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  ::sigaction(signal, &action, &earlier);
}

void intercept(std::uint64_t signals, void (*first)(int, siginfo_t*, void*)) {
  interception.first = first;
  for (; signals != 0; signals &= signals - 1) {
    const int signal = std::countr_zero(signals) + 1;
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
      continue;
    if (action.sa_sigaction != first) interception.programs.at(signal) = action;
    action.sa_sigaction = first;
    action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
    ::sigaction(signal, &action, nullptr);
    interception.signals |= signals & -signals;
  }
}

void end_interception() {
  for (std::uint64_t signals = std::exchange(interception.signals, 0); signals != 0; signals &= signals - 1) {
    const int signal = std::countr_zero(signals) + 1;
    struct sigaction present{};
    ::sigaction(signal, nullptr, &present);
    // A handler may be for one signal only, or have set another.
    if (present.sa_sigaction == interception.first) ::sigaction(signal, &interception.programs.at(signal), nullptr);
  }
}

void call_programs_handler(int signal, siginfo_t* details, void* context) {
  const struct sigaction& action = interception.programs.at(signal);
  (action.sa_flags & SA_SIGINFO) != 0 ? action.sa_sigaction(signal, details, context) : action.sa_handler(signal);
}

void provide_signal_stack() {
  constexpr std::size_t least_bytes = 64 << 10, own_bytes = 256 << 10;
  stack_t stack{};
  ::sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0 && stack.ss_size >= least_bytes) return;
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    ::pthread_key_create(&made, [](void* own) {
      const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
      ::sigaltstack(&none, nullptr);
      ::munmap(own, own_bytes);
    });
    return made;
  }();
  void* own = ::pthread_getspecific(key);
  if (own == nullptr) own = ::mmap(nullptr, own_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (own == MAP_FAILED) throw std::bad_alloc();
  ::pthread_setspecific(key, own);
  stack = {.ss_sp = own, .ss_flags = 0, .ss_size = own_bytes};
  ::sigaltstack(&stack, nullptr);
}

void pass_to_program(const struct sigaction& earlier, int signal, siginfo_t* fault, void* context) {
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, fault, context);
  ::sigaction(signal, &earlier, nullptr);
  if (fault->si_code <= 0) ::raise(signal);  // a fault comes again by itself
}

}  // namespace simgpu::sim::tripwire
