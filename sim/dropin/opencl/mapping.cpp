// The host gets a copy, as on a GPU with its own memory: mapping is a read, and unmapping a write.
#include <algorithm>

#include "dropin/opencl/svm.hpp"

namespace simgpu::icd {
namespace {

/// Where the first byte of a root's memory is while it is mapped.
std::byte* host_side(Buffer& root) {
  if (root.host != nullptr) return root.host;
  if (!root.staging) root.staging = sim::allocate_for_mappings(root.size);
  return root.staging.get();
}

void note_host_user(Buffer& root, std::shared_ptr<Step> step) {
  if (root.host != nullptr) root.end_after(std::move(step));
}

void* enqueue_map(cl_command_type type, Queue& queue, const std::shared_ptr<Buffer>& buffer, bool blocks,
                  cl_map_flags flags, const backend::Place& place, const backend::Box& box, const Events& events) {
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
  if (!discards && (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) != 0)
    refuse(CL_INVALID_VALUE, "{:#x} are no flags of a mapping", flags);
  const bool writes = flags != CL_MAP_READ;
  buffer->check_host_access((flags & CL_MAP_READ) != 0, writes && flags != 0);

  Buffer& root = buffer->root();
  const auto mapping = std::make_shared<Mapping>(Mapping{host_side(root) + place.offset, place, box, writes});
  // A read that is not awaited spoils its target for now, which another mapping may be showing.
  const backend::HostPlace target{mapping->data, place.pitches, root.staging, blocks || root.mapping_count != 0};
  note_host_user(root, queue.enqueue(type, events, work::Map{buffer, mapping, target, discards}, blocks));
  buffer->mappings.push_back(mapping);
  ++root.mapping_count;
  return mapping->data;
}

void enqueue_unmap(cl_command_type type, Queue& queue, const std::shared_ptr<Buffer>& buffer, const void* data,
                   const Events& events) {
  const auto found = std::ranges::find(buffer->mappings, data, &Mapping::data);
  require(found != buffer->mappings.end(), CL_INVALID_VALUE, "the pointer is not from a mapping of this memory");
  note_host_user(buffer->root(), queue.enqueue(type, events, work::Unmap{buffer, *found}));
  buffer->mappings.erase(found);
  --buffer->root().mapping_count;
}

void* map_buffer(cl_command_queue queue_handle, cl_mem handle, cl_bool blocking, cl_map_flags flags, std::size_t offset,
                 std::size_t bytes, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  const auto buffer = Buffer::on(*queue, handle);
  return enqueue_map(CL_COMMAND_MAP_BUFFER, *queue, buffer, blocking != CL_FALSE, flags, buffer->place(offset, bytes),
                     {bytes}, {count, awaited, event});
}

void* map_image(cl_command_queue queue_handle, cl_mem handle, cl_bool blocking, cl_map_flags flags,
                const std::size_t* origin, const std::size_t* region, std::size_t* row_pitch, std::size_t* slice_pitch,
                cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  const auto image = Buffer::any_on(*queue, handle);
  const auto [place, box] = image->texels(origin, region);
  require(row_pitch != nullptr && (slice_pitch != nullptr || image->shape().layer_pitch() == 0), CL_INVALID_VALUE,
          "there is no room for the pitches");
  *row_pitch = place.pitches.row;
  if (slice_pitch != nullptr) *slice_pitch = image->shape().layer_pitch();
  return enqueue_map(CL_COMMAND_MAP_IMAGE, *queue, image, blocking != CL_FALSE, flags, place, box,
                     {count, awaited, event});
}

void unmap_buffer(cl_command_queue queue_handle, cl_mem handle, void* data, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  const auto queue = Queue::from(queue_handle);
  enqueue_unmap(CL_COMMAND_UNMAP_MEM_OBJECT, *queue, Buffer::any_on(*queue, handle), data, {count, awaited, event});
}

void map_svm(cl_command_queue handle, cl_bool blocking, cl_map_flags flags, void* data, std::size_t bytes,
             cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  const auto place = svm_place(data, {}, {bytes});
  if (!place || bytes == 0) refuse(CL_INVALID_VALUE, "the size is 0, or the pointer is not to shared virtual memory");
  enqueue_map(CL_COMMAND_SVM_MAP, *queue, svm_around(data), blocking != CL_FALSE, flags, *place, {bytes},
              {count, awaited, event});
}

void unmap_svm(cl_command_queue handle, void* data, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  require(svm_place(data, {}, {}).has_value(), CL_INVALID_VALUE, "the pointer is not to shared virtual memory");
  enqueue_unmap(CL_COMMAND_SVM_UNMAP, *queue, svm_around(data), data, {count, awaited, event});
}

}  // namespace

void add_mapping_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueMapBuffer, map_buffer);
  SIMGPU_ENTRY(clEnqueueMapImage, map_image);
  SIMGPU_ENTRY(clEnqueueUnmapMemObject, unmap_buffer);
  SIMGPU_ENTRY(clEnqueueSVMMap, map_svm);
  SIMGPU_ENTRY(clEnqueueSVMUnmap, unmap_svm);
}

}  // namespace simgpu::icd
