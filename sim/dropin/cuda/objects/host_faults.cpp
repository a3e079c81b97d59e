#include "dropin/cuda/objects/host_faults.hpp"

#include <csignal>

#include "abi/addresses.hpp"
#include "dropin/cuda/objects/allocations.hpp"
#include "dropin/cuda/objects/process.hpp"
#include "report/outbox.hpp"

namespace simgpu::cudart {
namespace {

std::array<struct sigaction, 2> earlier_actions;

struct sigaction& earlier_action(int signal) { return earlier_actions.at(signal == SIGSEGV ? 0 : 1); }

std::optional<Finding> finding_of(const siginfo_t& fault) {
  if (fault.si_code <= 0) return std::nullopt;
  const std::uintptr_t address = number_of(fault.si_addr);
  const Allocation* allocation = allocation_near(address);
  if (sim::virtual_slot_of(address) != 0) {
    return Finding{
        .kind = Finding::Kind::address_space,
        .message = fmt::format("the host reads or writes {}; copy it with cudaMemcpy, or use cudaMallocManaged",
                               allocation != nullptr ? allocation->description() : "the device's memory")};
  }
  if (allocation == nullptr || allocation->memory) return std::nullopt;
  return allocation->finding(
      Finding::Kind::use_after_free, address, "reads or writes",
      fmt::format("the host reads or writes {}, which has been freed", allocation->description()));
}

// The fault comes from the program's own instruction, never from inside the allocator, so allocating here is safe.
void on_fault(int signal, siginfo_t* fault, void* context) {
  {
    // The thread that has the lock may be waiting for this one's callback.
    const auto lock = is_in_callback() ? std::unique_lock<std::recursive_mutex>() : std::unique_lock(runtime_lock());
    auto finding = finding_of(*fault);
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
