#include "dropin/cuda/driver/contexts.hpp"

#include <map>

#include "dropin/cuda/objects/allocations.hpp"

namespace simgpu::cudart {
namespace {

struct Context {
  std::map<std::uintptr_t, std::uint64_t> allocations{};  ///< Their ids, by address. Some may have been freed.
};

struct Contexts {
  HandleTable<Context> all;
  CUcontext primary = std::bit_cast<CUcontext>(all.add({}));
  std::uint64_t primary_references = 0;
};

// It is no vector, since a static destructor may call after the thread's own have run.
constinit thread_local std::array<CUcontext, 256> context_stack{};
thread_local std::size_t context_depth = 0;

Context* find_context(CUcontext context) { return lasting<Contexts>().all.find(number_of(context)); }

}  // namespace

CUcontext retain_primary_context() {
  ++lasting<Contexts>().primary_references;
  return lasting<Contexts>().primary;
}

void release_primary_context() {
  std::uint64_t& references = lasting<Contexts>().primary_references;
  require(references != 0, "the primary context has not been retained", cudaErrorDeviceUninitialized);
  --references;
}

bool is_primary_context_active() { return lasting<Contexts>().primary_references != 0 || has_runtime_started(); }

CUcontext create_context() {
  push_context(std::bit_cast<CUcontext>(lasting<Contexts>().all.add({})));
  return current_context();
}

void destroy_context(CUcontext context) {
  require(context != nullptr, "the context is null");
  require(checked_context(context) != lasting<Contexts>().primary, "the primary context is only released",
          cudaErrorDeviceUninitialized);
  simulation().absorb([] { simulation().state()->backend->wait(); });
  for (const auto& [address, id] : find_context(context)->allocations) {
    const Allocation* allocation = allocation_near(address);
    if (allocation != nullptr && allocation->id == id && allocation->memory) free_allocation(*allocation);
  }
  if (current_context() == context) pop_context();
  lasting<Contexts>().all.erase(number_of(context));
}

CUcontext current_context() {
  if (std::exchange(has_thread_called_runtime(), false) && context_depth == 0)
    push_context(lasting<Contexts>().primary);
  return context_depth != 0 ? context_stack.at(context_depth - 1) : nullptr;
}

CUcontext checked_context(CUcontext context) {
  if (context == nullptr) context = current_context();
  require(context != nullptr, "this thread has no current context", cudaErrorDeviceUninitialized);
  const bool was_made = lasting<Contexts>().all.was_issued(number_of(context));
  require(find_context(context) != nullptr, "the context has been destroyed, or is none",
          was_made ? cudaErrorContextIsDestroyed : cudaErrorDeviceUninitialized);
  return context;
}

void push_context(CUcontext context) {
  require(context != nullptr, "the context is null");
  current_context();
  require(context_depth < context_stack.size(), "the thread has pushed too many contexts", cudaErrorMemoryAllocation);
  context_stack.at(context_depth) = checked_context(context);
  ++context_depth;
}

CUcontext pop_context() {
  require(current_context() != nullptr, "this thread has no current context", cudaErrorDeviceUninitialized);
  return context_stack.at(--context_depth);
}

void set_context(CUcontext context) {
  if (context != nullptr) checked_context(context);
  if (current_context() != nullptr) pop_context();
  if (context != nullptr) push_context(context);
}

void give_to_context(CUdeviceptr address) {
  if (address != 0 && current_context() != lasting<Contexts>().primary)
    find_context(current_context())->allocations[address] = allocation_near(address)->id;
}

}  // namespace simgpu::cudart
