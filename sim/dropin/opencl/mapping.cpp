// The host gets a copy, as on a GPU with its own memory: mapping is a read, and unmapping a write.
#include <algorithm>

#include "dropin/opencl/buffer.hpp"

namespace simgpu::icd {
namespace {

/// Where the buffer's first byte is while it is mapped.
std::byte* host_side(Buffer& buffer) {
  if (buffer.host != nullptr) return buffer.host;
  Buffer& root = buffer.root();
  if (!root.staging) root.staging = sim::allocate_for_mappings(root.size);
  return root.staging.get() + buffer.origin;
}

void note_host_user(Buffer& root, std::shared_ptr<Step> step) {
  if (root.host == nullptr) return;
  std::erase_if(root.host_users, [&](const auto& earlier) {
    return earlier->status <= CL_COMPLETE || (step->stream != nullptr && earlier->stream == step->stream);
  });
  root.host_users.push_back(std::move(step));
}

void* map_buffer(cl_command_queue queue_handle, cl_mem handle, cl_bool blocking, cl_map_flags flags, std::size_t offset,
                 std::size_t bytes, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  const auto buffer = Buffer::on(*queue, handle);
  static_cast<void>(buffer->place(offset, bytes));  // it checks the range
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  if (!discards && (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) != 0)
    refuse(CL_INVALID_VALUE, "{:#x} are no flags of a mapping", flags);
  const bool writes = flags != CL_MAP_READ;
  buffer->check_host_access((flags & CL_MAP_READ) != 0, writes && flags != 0);

  Buffer& root = buffer->root();
  const auto mapping = std::make_shared<Mapping>(Mapping{host_side(*buffer) + offset, offset, bytes, writes});
  // A read that is not awaited spoils its target for now, which another mapping may be showing.
  const backend::HostPlace target{mapping->data, {}, root.staging, blocking != CL_FALSE || root.mapping_count != 0};
  const work::Map work{buffer, mapping, target, discards};
  note_host_user(root, queue->enqueue(CL_COMMAND_MAP_BUFFER, {count, awaited, event}, work, blocking != CL_FALSE));
  buffer->mappings.push_back(mapping);
  ++root.mapping_count;
  return mapping->data;
}

void unmap_buffer(cl_command_queue queue_handle, cl_mem handle, void* data, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  const auto buffer = Buffer::on(*queue, handle);
  const auto found = std::ranges::find(buffer->mappings, data, &Mapping::data);
  require(found != buffer->mappings.end(), CL_INVALID_VALUE, "the pointer is not from a mapping of this buffer");
  const work::Unmap work{buffer, *found};
  note_host_user(buffer->root(), queue->enqueue(CL_COMMAND_UNMAP_MEM_OBJECT, {count, awaited, event}, work));
  buffer->mappings.erase(found);
  --buffer->root().mapping_count;
}

}  // namespace

void add_mapping_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueMapBuffer, map_buffer);
  SIMGPU_ENTRY(clEnqueueUnmapMemObject, unmap_buffer);
}

}  // namespace simgpu::icd
