#include "dropin/opencl/buffer.hpp"

#include "core/buffer_state.hpp"
#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"
#include "dropin/opencl/svm.hpp"

namespace simgpu::icd {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags placement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

cl_mem create_buffer_from_list(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                               std::size_t size, void* host) {
  const auto buffer = std::make_shared<Buffer>(Context::from(context));
  buffer->properties = {properties, {}, CL_INVALID_PROPERTY};
  checked_flags(flags);
  if (size == 0 || size > limits().max_allocation_bytes)
    refuse(CL_INVALID_BUFFER_SIZE, "the size is {}, and must be from 1 to {}", size, limits().max_allocation_bytes);
  check_host_pointer(flags, host);
  buffer->allocate(flags, size, host);
  return buffer->hand_out();
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host) {
  return create_buffer_from_list(context, nullptr, flags, size, host);
}

cl_mem_flags inherited_flags(cl_mem_flags flags, cl_mem_flags parent) {
  checked_flags(flags);
  require((flags & placement) == 0, CL_INVALID_VALUE, "it takes its host memory from its buffer");
  for (const cl_mem_flags group : {kernel_access, host_access, placement}) {
    if ((flags & group) == 0) flags |= parent & group;
    const cl_mem_flags limit = parent & group & ~cl_mem_flags{CL_MEM_READ_WRITE};
    require(limit == 0 || (flags & group) == limit || (flags & group) == CL_MEM_HOST_NO_ACCESS, CL_INVALID_VALUE,
            "its flags allow more than its buffer's");
  }
  return flags;
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* details) {
  const auto parent = Buffer::from(handle);
  require(parent->associate() == nullptr && !parent->image, CL_INVALID_MEM_OBJECT,
          "it is an image, or a sub-buffer itself");
  inherited_flags(flags, parent->flags);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && details != nullptr, CL_INVALID_VALUE, "it needs a cl_buffer_region");
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(details);
  require(size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
  const auto part = std::make_shared<Buffer>(parent->context);
  part->take_from(parent, flags, origin, size);
  if (origin % limits().base_alignment != 0)
    refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin, {}, is no multiple of {}", origin, limits().base_alignment);
  return part->hand_out();
}

void buffer_info(cl_mem handle, cl_mem_info name, std::size_t room, void* target, std::size_t* length) {
  const auto buffer = Buffer::from(handle);
  const Buffer* whole = buffer->associate();
  const Reply reply{room, target, length};
  switch (name) {
    case CL_MEM_TYPE:
      return reply.value<cl_mem_object_type>(buffer->image ? buffer->image->type : CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return reply.value<cl_mem_flags>(buffer->flags);
    case CL_MEM_SIZE: return reply.value<std::size_t>(buffer->size);
    case CL_MEM_HOST_PTR: return reply.value<void*>(buffer->host);
    case CL_MEM_MAP_COUNT: return reply.value<cl_uint>(buffer->mappings.size());
    case CL_MEM_REFERENCE_COUNT: return reply.value<cl_uint>(buffer->references());
    case CL_MEM_CONTEXT: return reply.value<cl_context>(buffer->context->handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT: return reply.value<cl_mem>(whole != nullptr ? whole->handle() : nullptr);
    case CL_MEM_OFFSET: return reply.value<std::size_t>(whole != nullptr ? buffer->origin - whole->origin : 0);
    case CL_MEM_USES_SVM_POINTER: return reply.value<cl_bool>(buffer->root().svm ? CL_TRUE : CL_FALSE);
    case CL_MEM_PROPERTIES: return reply.list<cl_mem_properties>(buffer->properties.list());
    default: Reply::unknown(name);
  }
}

}  // namespace

MemoryFlags checked_flags(cl_mem_flags flags) try {
  if (flags > UINT32_MAX) refuse(CL_INVALID_VALUE, "{:#x} are no flags of a buffer", flags);
  detail::check_flags(static_cast<MemoryFlags>(flags));
  return static_cast<MemoryFlags>(flags);
} catch (const Error& error) {
  throw Refusal(CL_INVALID_VALUE, error.what());
}

void check_host_pointer(cl_mem_flags flags, const void* array) {
  require((array != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0), CL_INVALID_HOST_PTR,
          "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with those");
}

Buffer::~Buffer() {
  root().mapping_count -= mappings.size();
  if (memory && !parent) memory->release();
  // The program may now free its array, so nothing may be left that reads or writes it.
  for (const auto& step : last_users) {
    if (step->is_under_way()) step->wait();
  }
}

std::string Buffer::description() const {
  if (image || svm) return fmt::format("{} (buffer {}, {} bytes)", sort(), id, size);
  return associate() != nullptr ? fmt::format("a sub-buffer of buffer {}", id)
                                : fmt::format("buffer {} ({} bytes)", id, size);
}

std::string Buffer::sort() const {
  if (image || svm) return image ? "an image" : "shared virtual memory";
  return associate() != nullptr ? "a sub-buffer" : "a buffer";
}

std::shared_ptr<Buffer> Buffer::any_on(const Queue& queue, cl_mem handle) {
  auto buffer = from(handle);
  queue.context->require_same(buffer->context);
  buffer->check_svm_is_alive();
  return buffer;
}

std::shared_ptr<Buffer> Buffer::on(const Queue& queue, cl_mem handle) {
  auto buffer = any_on(queue, handle);
  require(!buffer->image, CL_INVALID_MEM_OBJECT, "it is an image, and a buffer is needed");
  return buffer;
}

void Buffer::allocate(cl_mem_flags given, std::size_t bytes, void* array) {
  flags = given != 0 ? given : CL_MEM_READ_WRITE;
  size = bytes;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) host = static_cast<std::byte*>(array);
  if (const auto shared = svm_around(host)) {
    require(bytes <= shared->size - (host - shared->staging.get()), CL_INVALID_BUFFER_SIZE,
            "it is larger than its shared virtual memory");
    parent = shared;
    memory = shared->memory;
    id = shared->id;
    origin = host - shared->staging.get();
    return;
  }
  backend::MemoryRequest request{.bytes = size, .flags = checked_flags(flags), .host = host};
  memory = simulation().allocate(request);
  id = request.id;
  if (array == nullptr) return;
  check_svm_is_mapped(array);
  const auto* first = static_cast<const std::byte*>(array);
  if (!image) return simulation().device().initialize({memory}, first, {}, {size});
  simulation().device().initialize({memory, 0, image->pitches}, first, image->given_pitches, image->box());
}

void Buffer::take_from(std::shared_ptr<Buffer> whole, cl_mem_flags given, std::size_t offset, std::size_t bytes) {
  flags = inherited_flags(given, whole->flags);
  memory = whole->place(offset, bytes).memory;
  id = whole->id;
  origin = whole->origin + offset;
  size = bytes;
  if (whole->host != nullptr) host = whole->host + offset;
  parent = std::move(whole);
}

backend::Place Buffer::place(std::size_t offset, std::size_t bytes, backend::Pitches pitches) const {
  require(bytes != 0, CL_INVALID_VALUE, "the size is 0");
  if (offset > size || bytes > size - offset)
    refuse(CL_INVALID_VALUE, "{} bytes at offset {} do not fit in the {} of buffer {}", bytes, offset, size, id);
  return {memory, origin + offset, pitches};
}

const ImageShape& Buffer::shape() const {
  if (!image) refuse(CL_INVALID_MEM_OBJECT, "it is a buffer, and an image is needed");
  return *image;
}

std::pair<backend::Place, backend::Box> Buffer::texels(const std::size_t* first, const std::size_t* region) const {
  const ImageShape& own = shape();
  require(first != nullptr && region != nullptr, CL_INVALID_VALUE, "the origin or the region is null");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (region[axis] == 0 || first[axis] > own.size.at(axis) || region[axis] > own.size.at(axis) - first[axis]) {
      refuse(CL_INVALID_VALUE, "a region of {} at ({}) does not fit in the image's {} texels",
             fmt::join(region, region + 3, "x"), fmt::join(first, first + 3, ", "), fmt::join(own.size, "x"));
    }
  }
  return {{memory, origin + first[0] * own.texel.bytes() + own.pitches.at(first[1], first[2]), own.pitches},
          {region[0] * own.texel.bytes(), region[1], region[2]}};
}

void Buffer::check_host_access(bool reads, bool writes) const {
  const cl_mem_flags forbidding =
      CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0);
  if ((flags & forbidding) != 0)
    refuse(CL_INVALID_OPERATION, "{} is {}", description(), to_string(static_cast<MemoryFlags>(flags & forbidding)));
}

void Buffer::check_svm_is_alive() {
  if (root().svm) svm_around(host);
}

void Buffer::end_after(std::shared_ptr<Step> step) {
  std::erase_if(last_users, [&](const auto& earlier) {
    return earlier->status <= CL_COMPLETE || (step->stream != nullptr && earlier->stream == step->stream);
  });
  last_users.push_back(std::move(step));
}

void Buffer::note_user(const std::shared_ptr<Step>& step) {
  if (!destructors_.empty()) end_after(step);
  if (parent) parent->note_user(step);
}

void add_buffer_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateBuffer, create_buffer);
  SIMGPU_ENTRY(clCreateBufferWithProperties, create_buffer_from_list);
  SIMGPU_ENTRY(clCreateSubBuffer, create_sub_buffer);
  SIMGPU_ENTRY(clRetainMemObject, Buffer::retain_entry);
  SIMGPU_ENTRY(clReleaseMemObject, Buffer::release_entry);
  SIMGPU_ENTRY(clGetMemObjectInfo, buffer_info);
  SIMGPU_ENTRY(clSetMemObjectDestructorCallback, Buffer::add_destructor_entry);
}

}  // namespace simgpu::icd
