/// What the tripwire's handlers of signals need on any processor.
#pragma once

#include <csignal>

namespace simgpu::sim::tripwire {

/// The handler runs on the stack that `provide_signal_stack` gives.
void set_handler(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier);

/// Gives this thread a stack for handlers, since the guarded page may be its own stack's.
void provide_signal_stack();

/// Does with a fault what `earlier` would have done.
void pass_to_program(const struct sigaction& earlier, int signal, siginfo_t* fault, void* context);

}  // namespace simgpu::sim::tripwire
