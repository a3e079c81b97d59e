/// What the tripwire's handlers of signals need on any processor.
#pragma once

#include <csignal>
#include <cstdint>

namespace simgpu::sim::tripwire {

/// The handler runs on the stack that `provide_signal_stack` gives.
void set_handler(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier);

/// Puts `first` in the place of the program's handlers of those signals, of which bit 0 is signal 1. It must end with
/// `call_programs_handler`.
void intercept(std::uint64_t signals, void (*first)(int, siginfo_t*, void*));
void end_interception();
void call_programs_handler(int signal, siginfo_t* details, void* context);

/// Gives this thread a stack for handlers, since the guarded page may be its own stack's.
void provide_signal_stack();

/// Does with a fault what `earlier` would have done.
void pass_to_program(const struct sigaction& earlier, int signal, siginfo_t* fault, void* context);

}  // namespace simgpu::sim::tripwire
