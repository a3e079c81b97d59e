#include "dropin/opencl/buffer.hpp"

#include <ranges>

#include "core/buffer_state.hpp"
#include "dropin/opencl/callbacks.hpp"
#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

MemoryFlags checked_flags(cl_mem_flags flags) try {
  if (flags > UINT32_MAX) refuse(CL_INVALID_VALUE, "{:#x} are no flags of a buffer", flags);
  detail::check_flags(static_cast<MemoryFlags>(flags));
  return static_cast<MemoryFlags>(flags);
} catch (const Error& error) {
  throw Refusal(CL_INVALID_VALUE, error.what());
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host) {
  const auto buffer = std::make_shared<Buffer>(Context::from(context));
  if (flags == 0) flags = CL_MEM_READ_WRITE;
  backend::MemoryRequest request{.bytes = size, .flags = checked_flags(flags)};
  if (size == 0 || size > limits().max_allocation_bytes)
    refuse(CL_INVALID_BUFFER_SIZE, "the size is {}, and must be from 1 to {}", size, limits().max_allocation_bytes);
  require((host != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0), CL_INVALID_HOST_PTR,
          "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with those");
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) request.host = buffer->host = static_cast<std::byte*>(host);
  buffer->memory = simulation().allocate(request);
  buffer->id = request.id;
  buffer->flags = flags;
  buffer->size = size;
  if (host != nullptr) simulation().device().initialize({buffer->memory}, static_cast<std::byte*>(host), size);
  return buffer->hand_out();
}

/// What is left out is the parent's, and nothing may allow more than the parent does.
cl_mem_flags inherited_flags(cl_mem_flags flags, cl_mem_flags parent) {
  checked_flags(flags);
  require((flags & placement) == 0, CL_INVALID_VALUE, "a sub-buffer takes its host memory from its buffer");
  for (const cl_mem_flags group : {kernel_access, host_access, placement}) {
    if ((flags & group) == 0) flags |= parent & group;
    const cl_mem_flags limit = parent & group & ~cl_mem_flags{CL_MEM_READ_WRITE};
    require(limit == 0 || (flags & group) == limit || (flags & group) == CL_MEM_HOST_NO_ACCESS, CL_INVALID_VALUE,
            "a sub-buffer's flags allow more than its buffer's");
  }
  return flags;
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* details) {
  const auto parent = Buffer::from(handle);
  require(!parent->parent, CL_INVALID_MEM_OBJECT, "it is a sub-buffer itself");
  const auto part = std::make_shared<Buffer>(parent->context);
  part->flags = inherited_flags(flags, parent->flags);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && details != nullptr, CL_INVALID_VALUE, "it needs a cl_buffer_region");
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(details);
  require(size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
  part->parent = parent;
  part->memory = parent->place(origin, size).memory;
  if (origin % limits().base_alignment != 0)
    refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin, {}, is no multiple of {}", origin, limits().base_alignment);
  part->id = parent->id;
  part->origin = origin;
  part->size = size;
  if (parent->host != nullptr) part->host = parent->host + origin;
  return part->hand_out();
}

void buffer_info(cl_mem handle, cl_mem_info name, std::size_t room, void* target, std::size_t* length) {
  const auto buffer = Buffer::from(handle);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_MEM_TYPE: return reply.value<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return reply.value<cl_mem_flags>(buffer->flags);
    case CL_MEM_SIZE: return reply.value<std::size_t>(buffer->size);
    case CL_MEM_HOST_PTR: return reply.value<void*>(buffer->host);
    case CL_MEM_MAP_COUNT: return reply.value<cl_uint>(buffer->mappings.size());
    case CL_MEM_REFERENCE_COUNT: return reply.value<cl_uint>(buffer->references());
    case CL_MEM_CONTEXT: return reply.value<cl_context>(buffer->context->handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT: return reply.value<cl_mem>(buffer->parent ? buffer->parent->handle() : nullptr);
    case CL_MEM_OFFSET: return reply.value<std::size_t>(buffer->origin);
    default: Reply::unknown(name);
  }
}

void set_destructor(cl_mem handle, Buffer::Notify notify, void* data) {
  const auto buffer = Buffer::from(handle);
  require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
  buffer->destructors.emplace_back(notify, data);
}

}  // namespace

Buffer::~Buffer() {
  root().mapping_count -= mappings.size();
  if (memory && !parent) memory->release();
  // The program may now free its array, so nothing may be left that reads or writes it.
  for (const auto& step : host_users) {
    if (step->is_under_way()) step->wait();
  }
  for (const auto& [notify, data] : std::views::reverse(destructors))
    post_callback([notify = notify, data = data, own = handle()] { notify(own, data); });
}

std::string Buffer::description() const {
  return parent ? fmt::format("a sub-buffer of buffer {}", id) : fmt::format("buffer {} ({} bytes)", id, size);
}

std::shared_ptr<Buffer> Buffer::on(const Queue& queue, cl_mem handle) {
  auto buffer = from(handle);
  queue.context->require_same(buffer->context);
  return buffer;
}

backend::Place Buffer::place(std::size_t offset, std::size_t bytes, backend::Pitches pitches) const {
  require(bytes != 0, CL_INVALID_VALUE, "the size is 0");
  if (offset > size || bytes > size - offset)
    refuse(CL_INVALID_VALUE, "{} bytes at offset {} do not fit in the {} of buffer {}", bytes, offset, size, id);
  return {memory, origin + offset, pitches};
}

void Buffer::check_host_access(bool reads, bool writes) const {
  const cl_mem_flags forbidding =
      CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0);
  if ((flags & forbidding) != 0)
    refuse(CL_INVALID_OPERATION, "{} is {}", description(), to_string(static_cast<MemoryFlags>(flags & forbidding)));
}

void add_buffer_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateBuffer, create_buffer);
  SIMGPU_ENTRY(clCreateSubBuffer, create_sub_buffer);
  SIMGPU_ENTRY(clRetainMemObject, Buffer::retain_entry);
  SIMGPU_ENTRY(clReleaseMemObject, Buffer::release_entry);
  SIMGPU_ENTRY(clGetMemObjectInfo, buffer_info);
  SIMGPU_ENTRY(clSetMemObjectDestructorCallback, set_destructor);
}

}  // namespace simgpu::icd
