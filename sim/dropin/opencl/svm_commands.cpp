// The commands on shared virtual memory, but for mappings.
#include <bit>

#include "dropin/opencl/event.hpp"
#include "dropin/opencl/svm.hpp"

namespace simgpu::icd {
namespace {

using FreeNotify = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

void enqueue_free(cl_command_queue handle, cl_uint pointer_count, void** pointers, FreeNotify notify, void* data,
                  cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  require((pointer_count == 0) == (pointers == nullptr), CL_INVALID_VALUE,
          "the list of pointers and its length disagree");
  std::vector<void*> own(pointers, pointers + pointer_count);
  work::Free free;
  for (void* pointer : own) {
    if (pointer == nullptr || notify != nullptr) continue;
    const auto& buffer = free.all.emplace_back(svm_around(pointer));
    require(buffer && buffer->staging.get() == pointer, CL_INVALID_VALUE,
            "a pointer is not one that clSVMAlloc returned");
  }
  auto step = queue->enqueue(CL_COMMAND_SVM_FREE, {count, awaited, event}, std::move(free));
  if (notify == nullptr) return;
  call_at(std::move(step), CL_COMPLETE,
          [=](cl_int /*status*/) mutable { notify(queue->handle(), pointer_count, own.data(), data); });
}

Work copy_between(const backend::HostPlace& target, const backend::HostPlace& source, std::size_t bytes) {
  const auto to = svm_place(target.data, {}, {bytes});
  const auto from = svm_place(source.data, {}, {bytes});
  const auto is_mapped = [](const backend::HostPlace& side) { return svm_around(side.data)->svm->shows(side.data); };
  const bool to_device = to && !is_mapped(target);
  const bool from_device = from && !is_mapped(source);
  if (to_device && from_device) return work::Copy{*to, *from, {bytes}};
  if (to_device) return work::Write{*to, source, {bytes}};
  if (from_device) return work::Read{target, *from, {bytes}};
  backend::MemoryRequest request{.bytes = bytes};
  const backend::Place between{simulation().allocate(request)};
  return work::Relay{{between, source, {bytes}}, {target, between, {bytes}}};
}

void enqueue_copy(cl_command_queue handle, cl_bool blocking, void* target, const void* source, std::size_t bytes,
                  cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  require(target != nullptr && source != nullptr, CL_INVALID_VALUE, "a pointer is null");
  const auto [low, high] = std::minmax({std::bit_cast<std::uintptr_t>(target), std::bit_cast<std::uintptr_t>(source)});
  require(high - low >= bytes, CL_MEM_COPY_OVERLAP, "the source and the target overlap");
  const auto side = [&](const void* data) {
    return backend::HostPlace{static_cast<std::byte*>(const_cast<void*>(data)), {}, {}, blocking != CL_FALSE};
  };
  queue->enqueue(CL_COMMAND_SVM_MEMCPY, {count, awaited, event},
                 bytes != 0 ? copy_between(side(target), side(source), bytes) : Work(), blocking != CL_FALSE);
}

void enqueue_fill(cl_command_queue handle, void* target, const void* pattern, std::size_t pattern_bytes,
                  std::size_t bytes, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  auto own = checked_pattern(pattern, pattern_bytes, std::bit_cast<std::uintptr_t>(target), bytes);
  const auto place = svm_place(target, {}, {bytes});
  if (!place) refuse(CL_INVALID_VALUE, "the pointer is not to shared virtual memory");
  queue->enqueue(CL_COMMAND_SVM_MEMFILL, {count, awaited, event},
                 bytes != 0 ? work::Fill{*place, std::move(own), {bytes}} : Work());
}

/// There is one device, so nothing moves.
void enqueue_migration(cl_command_queue handle, cl_uint pointer_count, const void** pointers, const std::size_t* sizes,
                       cl_mem_migration_flags flags, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  require(pointer_count != 0 && pointers != nullptr, CL_INVALID_VALUE, "the list of pointers is empty");
  for (cl_uint i = 0; i < pointer_count; ++i) {
    const auto buffer = svm_around(pointers[i]);
    require(buffer != nullptr, CL_INVALID_VALUE, "a pointer is not to shared virtual memory");
    const auto offset = static_cast<const std::byte*>(pointers[i]) - buffer->staging.get();
    if (sizes != nullptr && sizes[i] != 0) static_cast<void>(buffer->place(offset, sizes[i]));  // it checks the range
  }
  check_migration_flags(flags);
  queue->enqueue(CL_COMMAND_SVM_MIGRATE_MEM, {count, awaited, event}, {});
}

}  // namespace

void add_svm_command_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueSVMFree, enqueue_free);
  SIMGPU_ENTRY(clEnqueueSVMMemcpy, enqueue_copy);
  SIMGPU_ENTRY(clEnqueueSVMMemFill, enqueue_fill);
  SIMGPU_ENTRY(clEnqueueSVMMigrateMem, enqueue_migration);
}

}  // namespace simgpu::icd
