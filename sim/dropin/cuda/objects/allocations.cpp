#include "dropin/cuda/objects/allocations.hpp"

#include <sys/mman.h>

#include <algorithm>

#include <list>
#include "host/guard.hpp"
#include "support/arithmetic.hpp"

namespace simgpu::cudart {
namespace {

/// Unused bytes on each side of the host's memory, for overruns to land in.
std::size_t guard_bytes() { return std::max<std::size_t>(16 << 10, sim::host_page_bytes()); }

std::size_t mapped_bytes(std::size_t size) { return round_up(size, guard_bytes()) + 2 * guard_bytes(); }

std::shared_ptr<void> map_pages(std::size_t size) {
  void* pages =
      ::mmap(nullptr, mapped_bytes(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return {pages, [size](void* own) { ::munmap(own, mapped_bytes(size)); }};
}

const char* name_of(Allocation::Kind kind) {
  constexpr std::array names{"device",   "managed",       "pinned",     "registered",
                             "variable", "the library's", "an array's", "a texture object's"};
  return names.at(static_cast<std::size_t>(kind));
}

using LibraryBuffers = std::list<Allocation>;

Allocation* annotation(const std::shared_ptr<void>& data) { return static_cast<Allocation*>(data.get()); }

const Allocation& add(Allocation made) {
  made.address = made.memory->address();
  const auto allocation = std::make_shared<Allocation>(std::move(made));
  simulation().support().annotate(allocation->address, allocation->size, allocation,
                                  allocation->pages ? guard_bytes() : 0);
  return *allocation;
}

/// Oldest first.
std::vector<const Allocation*> living_allocations() {
  std::vector<const Allocation*> living;
  for (const std::uintptr_t address : simulation().support().living_addresses()) {
    const Allocation* allocation = annotation(simulation().support().annotation_near(address));
    if (allocation != nullptr && allocation->memory && allocation->address == address) living.push_back(allocation);
  }
  std::ranges::sort(living, {}, [](const Allocation* each) { return std::pair(each->id, each->address); });
  living.erase(std::ranges::unique(living).begin(), living.end());
  return living;
}

}  // namespace

std::string Allocation::description() const {
  if (kind == Kind::variable) return fmt::format("`{}` ({} bytes)", name, size);
  const std::string label = name.empty() ? "" : fmt::format(" \"{}\"", name);
  return fmt::format("buffer {}{} ({} bytes of {} memory)", id, label, size, name_of(kind));
}

Finding Allocation::finding(Finding::Kind finding_kind, std::uintptr_t at, std::string_view verb,
                            std::string message) const {
  return {.kind = finding_kind,
          .message = std::move(message),
          .other = finding_kind == Finding::Kind::use_after_free ? trace.line() : std::nullopt,
          .memory = Finding::Memory{id, name, {}, size, static_cast<std::int64_t>(at - address)},
          .subject = fmt::format("{} {} memory", verb, name_of(kind))};
}

const Allocation* allocation_near(std::uintptr_t address) {
  if (const Allocation* own = annotation(simulation().support().annotation_near(address))) return own;
  auto buffer = simulation().state()->runtime != nullptr ? simulation().support().buffer_near(address) : std::nullopt;
  if (!buffer) return nullptr;
  return &lasting<LibraryBuffers>().emplace_back(Allocation{Allocation::Kind::library, buffer->address, buffer->size,
                                                            std::move(buffer->memory), buffer->id, buffer->label});
}

void forget_library_buffers() { lasting<LibraryBuffers>().clear(); }

const Allocation* allocation_in(std::uintptr_t address, std::size_t size) {
  return annotation(simulation().support().annotation_in(address, size));
}

const Allocation& make_allocation(Allocation::Kind kind, std::size_t size, unsigned flags, void* host) {
  if (size > limits().max_allocation_bytes)
    refuse(cudaErrorMemoryAllocation, "{} bytes exceed the device's largest allocation, {}", size,
           limits().max_allocation_bytes);
  Allocation allocation{.kind = kind,
                        .size = size,
                        .is_on_host = kind != Allocation::Kind::device && kind < Allocation::Kind::array,
                        .flags = flags,
                        .trace = StackTrace::here()};
  backend::MemoryRequest request{.bytes = size, .host = static_cast<std::byte*>(host)};
  if (kind >= Allocation::Kind::array) request.label = kind == Allocation::Kind::array ? "cudaArray" : "texture object";
  const bool is_shared = allocation.is_on_host && host == nullptr;
  if (is_shared) allocation.memory = simulation().allocate_shared(request, kind == Allocation::Kind::managed);
  if (is_shared && !allocation.memory) {
    allocation.pages = map_pages(size);
    request.host = static_cast<std::byte*>(allocation.pages.get()) + guard_bytes();
    request.is_new = true;
  }
  if (!allocation.memory) allocation.memory = simulation().allocate(request);
  allocation.id = request.id;
  return add(std::move(allocation));
}

const Allocation& add_variable(const std::string& name, std::shared_ptr<backend::Memory> memory, std::size_t size,
                               bool is_on_host) {
  return add({.kind = Allocation::Kind::variable,
              .size = size,
              .memory = std::move(memory),
              .name = name,
              .is_on_host = is_on_host});
}

const Allocation& allocation_to_free(const void* pointer, std::initializer_list<Allocation::Kind> kinds) {
  const std::uintptr_t address = number_of(pointer);
  const Allocation* allocation = allocation_near(address);
  if (allocation == nullptr)
    refuse_mistake({.kind = Finding::Kind::address_space, .message = "is given a pointer that no CUDA call allocated"});
  const auto mistake = [&](Finding::Kind kind, std::string_view before, std::string_view after) {
    refuse_mistake(allocation->finding(kind, address, "frees",
                                       fmt::format("is given {}{}{}", before, allocation->description(), after)));
  };
  if (!allocation->memory) mistake(Finding::Kind::use_after_free, "", ", which has been freed already");
  if (std::ranges::count(kinds, allocation->kind) == 0)
    mistake(Finding::Kind::address_space, "", ", which is not its to free");
  if (address != allocation->address)
    mistake(Finding::Kind::out_of_bounds,
            fmt::format("byte {} of ", static_cast<std::int64_t>(address - allocation->address)),
            ", and not its start");
  return *allocation;
}

void free_allocation(const Allocation& allocation) {
  const std::shared_ptr<void> held = simulation().support().annotation_near(allocation.address);
  Allocation& own = *annotation(held);
  own.trace = StackTrace::here();
  own.pool_share.reset();
  if (own.pages) {  // the pages go, and their addresses stay, so that the host faults there
    ::mprotect(own.pages.get(), mapped_bytes(own.size), PROT_NONE);
    ::madvise(own.pages.get(), mapped_bytes(own.size), MADV_DONTNEED);
  } else if (own.is_on_host || !simulation().support().is_checked()) {  // the host may use its addresses again at once
    simulation().support().annotate(own.address, own.size, nullptr, 0);
  }
  std::exchange(own.memory, nullptr)->release();
}

const Allocation& revive_allocation(const Allocation& copy) {
  if (simulation().is_simulated()) simulation().device().revive(*copy.memory);
  return add(copy);
}

void free_all_allocations() {
  for (const Allocation* allocation : living_allocations()) free_allocation(*allocation);
}

void report_leaks() {
  // After a crash nothing can be freed.
  if (!simulation().support().wants_leaks() || sticky_error() != cudaSuccess) return;
  for (const Allocation* allocation : living_allocations()) {
    if (allocation->kind == Allocation::Kind::variable) continue;
    Finding leak = allocation->finding(Finding::Kind::leak, allocation->address, "leaves",
                                       allocation->description() + " was never freed");
    allocation->trace.place(leak);
    simulation().report(std::move(leak));
  }
  for (Finding& leak : simulation().support().heap_leaks()) simulation().report(std::move(leak));
}

}  // namespace simgpu::cudart
