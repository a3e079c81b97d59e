#include "dropin/opencl/svm.hpp"

#include <bit>
#include <deque>
#include <map>

#include "device/forbidden_bytes.hpp"
#include "dropin/opencl/platform.hpp"

namespace simgpu::icd {
namespace {

using Addresses = sim::ByteRanges::Range;

/// Freed pages stay for a while, so that nothing else gets their addresses.
constexpr std::size_t most_freed = 256, most_freed_bytes = 256 << 20;

struct SvmRegistry {
  struct Entry {
    std::shared_ptr<std::byte> pages;
    std::shared_ptr<Svm> svm;
    std::weak_ptr<Buffer> buffer;  ///< Empty once it is freed.
  };

  std::map<std::uintptr_t, Entry> by_end;
  std::deque<std::uintptr_t> freed;
  std::size_t freed_bytes = 0;
  std::shared_ptr<backend::Queue> freeing;  ///< It follows no other, so that a free while work is pending is seen.
};

SvmRegistry& svm_registry() {
  static auto& all = *new SvmRegistry;
  return all;
}

std::uintptr_t address_of(const void* byte) { return std::bit_cast<std::uintptr_t>(byte); }

std::string name_of(const Svm& svm) {
  return fmt::format("shared virtual memory (buffer {}, {} bytes)", svm.id, svm.addresses.end - svm.addresses.begin);
}

sim::ForbiddenBytes words_for(const Svm& svm, Finding::Kind kind, const char* state) {
  return {kind, svm.addresses.begin, fmt::format("{}, which {}", name_of(svm), state), "shared virtual memory"};
}

[[noreturn]] void refuse_as_finding(Finding::Kind kind, const std::string& message) {
  Finding finding{.kind = kind, .message = message, .subject = "shared virtual memory"};
  sim::StackTrace::here().place(finding);
  simulation().report(std::move(finding));
  throw Refusal(CL_INVALID_VALUE, message);
}

void* allocate_svm(cl_context context, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
  const auto buffer = std::make_shared<Buffer>(Context::from(context));
  const bool is_fine = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  buffer->flags = flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
  require(flags == (buffer->flags | (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)), CL_INVALID_VALUE,
          "the flags are none of shared virtual memory, or ask for atomics, which the simulator does not have there");
  if (size == 0 || size > limits().max_allocation_bytes)
    refuse(CL_INVALID_BUFFER_SIZE, "the size is {}, and must be from 1 to {}", size, limits().max_allocation_bytes);
  if (alignment > sim::host_page_bytes() || (alignment != 0 && !std::has_single_bit(alignment)))
    refuse(CL_INVALID_VALUE, "the alignment, {}, must be a power of two up to {}", alignment, sim::host_page_bytes());
  const MemoryFlags access = checked_flags(buffer->flags);
  // The spare pages keep an overrun from reaching the next allocation.
  buffer->staging = sim::allocate_for_mappings(size + 2 * sim::host_page_bytes());
  const std::uintptr_t start = address_of(buffer->staging.get());
  const bool is_on_host = is_fine || !simulation().device().is_checked();
  backend::MemoryRequest request{.bytes = size, .flags = access};
  if (is_on_host) {
    request.host = buffer->staging.get();
    request.is_new = true;
    simulation().device().watch_host();
  } else {
    request.alias = start;
  }
  buffer->memory = simulation().allocate(request);
  buffer->id = request.id;
  buffer->size = size;
  buffer->svm = std::make_shared<Svm>(Svm{{start, start + size}, request.id, is_on_host});
  buffer->svm->guard_unmapped_bytes();
  buffer->retain();
  SvmRegistry& all = svm_registry();
  if (!all.freeing) all.freeing = simulation().make_queue();
  all.by_end[start + size] = {buffer->staging, buffer->svm, buffer};
  return buffer->staging.get();
}

void free_at_once(cl_context context, void* first) {
  Context::from(context);
  if (first == nullptr) return;
  const auto buffer = svm_around(first);
  if (!buffer || buffer->staging.get() != first)
    refuse_as_finding(Finding::Kind::address_space, "the pointer that is freed is not one that clSVMAlloc returned");
  free_svm(*buffer, *svm_registry().freeing);
  simulation().absorb([] { svm_registry().freeing->wait(); });
}

}  // namespace

bool Svm::shows(const std::byte* byte) const {
  const Addresses own{address_of(byte), address_of(byte) + 1};
  return std::ranges::any_of(mapped, [&](Addresses each) { return !each.common(own).empty(); });
}

void Svm::note_mapped(const Mapping& mapping, bool is_mapped) {
  const Addresses own = sim::range_on_host(mapping.data, mapping.place.pitches, mapping.box);
  if (is_mapped) {
    mapped.insert(std::ranges::upper_bound(mapped, own.begin, {}, &Addresses::begin), own);
  } else if (const auto found = std::ranges::find(mapped, own); found != mapped.end()) {
    mapped.erase(found);
  }
  guard_unmapped_bytes();
}

void Svm::guard_unmapped_bytes() {
  if (is_on_host) return;
  guard.reset();
  sim::ByteRanges bytes;
  Addresses rest = sim::pages_around(addresses);
  for (const Addresses each : mapped) {
    if (const Addresses before{rest.begin, each.begin}; !before.empty()) bytes.append(before);
    rest.begin = std::max(rest.begin, each.end);
  }
  if (rest.begin < addresses.end) bytes.append(rest);
  guard = simulation().device().forbid(
      std::move(bytes), words_for(*this, Finding::Kind::missing_wait, "is coarse-grained and not mapped"));
}

std::shared_ptr<Buffer> svm_around(const void* byte) {
  const auto found = svm_registry().by_end.upper_bound(address_of(byte));
  if (found == svm_registry().by_end.end() || address_of(byte) < found->second.svm->addresses.begin) return nullptr;
  auto buffer = found->second.buffer.lock();
  if (!buffer)
    refuse_as_finding(Finding::Kind::use_after_free,
                      "the call is given " + name_of(*found->second.svm) + ", which has been freed");
  return buffer;
}

std::optional<backend::Place> svm_place(const void* first, backend::Pitches pitches, const backend::Box& box) {
  const auto buffer = svm_around(first);
  if (!buffer) return std::nullopt;
  const std::size_t offset = address_of(first) - buffer->svm->addresses.begin;
  if (pitches.span(box) > buffer->size - offset) {
    refuse_as_finding(Finding::Kind::out_of_bounds, fmt::format("the call is given {} bytes at offset {} of {}",
                                                                pitches.span(box), offset, name_of(*buffer->svm)));
  }
  return backend::Place{buffer->memory, offset, pitches};
}

void check_svm_is_mapped(const void* array) {
  const auto buffer = svm_around(array);
  if (!buffer || buffer->svm->is_on_host || buffer->svm->shows(static_cast<const std::byte*>(array))) return;
  refuse_as_finding(Finding::Kind::missing_wait,
                    "the call reads " + name_of(*buffer->svm) + ", which is coarse-grained and not mapped");
}

void free_svm(Buffer& buffer, backend::Queue& stream) {
  if (buffer.references() == 0) return;
  Svm& svm = *buffer.svm;
  buffer.mapping_count -= std::exchange(buffer.mappings, {}).size();
  simulation().device().claim(stream, {buffer.memory}, {buffer.size}, "the freeing");
  buffer.memory->release();
  svm.guard.reset();
  svm.guard = simulation().device().forbid(sim::ByteRanges(sim::pages_around(svm.addresses)),
                                           words_for(svm, Finding::Kind::use_after_free, "has been freed"));
  SvmRegistry& all = svm_registry();
  all.by_end.at(svm.addresses.end).buffer.reset();
  all.freed.push_back(svm.addresses.end);
  all.freed_bytes += buffer.size;
  while (all.freed.size() > most_freed || (all.freed.size() > 1 && all.freed_bytes > most_freed_bytes)) {
    const auto oldest = all.by_end.extract(all.freed.front());
    oldest.mapped().svm->guard.reset();
    all.freed_bytes -= oldest.key() - oldest.mapped().svm->addresses.begin;
    all.freed.pop_front();
  }
  buffer.release();
}

void add_svm_entries(cl_icd_dispatch& table) {
  // Neither tells its code.
  Entry<allocate_svm>::name = "clSVMAlloc";
  Entry<free_at_once>::name = "clSVMFree";
  table.clSVMAlloc = [](cl_context context, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
    return Entry<allocate_svm>::call(context, flags, size, alignment, nullptr);
  };
  table.clSVMFree = [](cl_context context, void* first) { Entry<free_at_once>::call(context, first); };
}

}  // namespace simgpu::icd
