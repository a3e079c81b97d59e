/// The host's own mistakes, as findings on its lines.
#pragma once

#include <bit>

#include "dropin/common/handle_table.hpp"
#include "dropin/cuda/objects/api.hpp"
#include "host/stack_trace.hpp"

namespace simgpu::cudart {

using dropin::HandleTable;
using sim::StackTrace;

/// Reports the finding at the program's line, with the running call's name before its message and its subject.
void report_mistake(Finding finding);
/// The same, and refuses the call.
[[noreturn]] void refuse_mistake(Finding finding, cudaError_t code = cudaErrorInvalidValue);

/// Refuses a handle that has no object. `noun` is such as "a stream".
template <class T>
T& object_of(HandleTable<T>& table, const void* handle, const char* noun) {
  const auto number = std::bit_cast<std::uintptr_t>(handle);
  if (T* object = table.find(number)) return *object;
  if (!table.was_issued(number)) refuse(cudaErrorInvalidResourceHandle, "{:#x} is not {}", number, noun);
  refuse_mistake({.kind = Finding::Kind::use_after_free,
                  .message = fmt::format("is given {} that has been destroyed", noun),
                  .subject = noun},
                 cudaErrorInvalidResourceHandle);
}

template <class T>
void destroy(HandleTable<T>& table, const void* handle, const char* noun) {
  object_of(table, handle, noun);
  table.erase(std::bit_cast<std::uintptr_t>(handle));
}

}  // namespace simgpu::cudart
