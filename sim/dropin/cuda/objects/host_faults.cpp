#include "dropin/cuda/objects/host_faults.hpp"

#include <ucontext.h>

#include <csignal>
#include <set>

#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/process.hpp"
#include "report/outbox.hpp"

namespace simgpu::cudart {
namespace {

std::array<struct sigaction, 2> earlier_actions;

struct sigaction& earlier_action(int signal) { return earlier_actions.at(signal == SIGSEGV ? 0 : 1); }

/// The processor does not tell an address that no process can have, so the registers are searched for one.
std::optional<Finding> device_pointer_in(const mcontext_t& machine) {
  std::set<const Allocation*> suspects;
  for (const greg_t value : std::span(machine.gregs, REG_RSP)) {
    const Allocation* allocation = allocation_near(value);
    if (allocation != nullptr && !allocation->is_on_host) suspects.insert(allocation);
  }
  if (suspects.empty()) return std::nullopt;
  const Allocation& allocation = **suspects.begin();
  const std::string message =
      fmt::format("the host reads or writes {}; copy it with cudaMemcpy, or use cudaMallocManaged",
                  suspects.size() == 1 ? allocation.description() : "the device's memory");
  return Finding{.kind = Finding::Kind::address_space, .message = message};
}

std::optional<Finding> finding_of(const siginfo_t& fault, const mcontext_t& machine) {
  if (fault.si_code == SI_KERNEL) return device_pointer_in(machine);
  const Allocation* allocation = fault.si_code > 0 ? allocation_near(number_of(fault.si_addr)) : nullptr;
  if (allocation == nullptr || allocation->memory) return std::nullopt;
  return allocation->finding(
      Finding::Kind::use_after_free, number_of(fault.si_addr), "reads or writes",
      fmt::format("the host reads or writes {}, which has been freed", allocation->description()));
}

// The fault comes from the program's own instruction, never from inside the allocator, so allocating here is safe.
void on_fault(int signal, siginfo_t* fault, void* context) {
  {
    // The thread that has the lock may be waiting for this one's callback.
    const auto lock = is_in_callback() ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(runtime_lock());
    auto finding = finding_of(*fault, static_cast<ucontext_t*>(context)->uc_mcontext);
    if (finding) StackTrace::here().place(*finding);
    if (finding && simulation().support().admit(*finding)) {
      simulation().report(std::move(*finding));
      report::Outbox::get().abandon_process();
    }
  }
  const struct sigaction& earlier = earlier_action(signal);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, fault, context);
  ::sigaction(signal, &earlier, nullptr);
  if (fault->si_code <= 0) ::raise(signal);  // a fault comes again by itself
}

}  // namespace

void catch_host_faults() {
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGBUS}) ::sigaction(signal, &action, &earlier_action(signal));
}

}  // namespace simgpu::cudart
