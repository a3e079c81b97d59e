// Reads, writes, copies and fills.

#include "dropin/opencl/buffer.hpp"

namespace simgpu::icd {
namespace {

using backend::Box;
using backend::Pitches;
using backend::Place;

/// One side of a transfer.
struct Side {
  std::size_t offset = 0;
  Pitches pitches{};
};

/// `a * b + c`.
std::size_t checked_sum(std::size_t a, std::size_t b, std::size_t c) {
  require(!__builtin_mul_overflow(a, b, &a) && !__builtin_add_overflow(a, c, &a), CL_INVALID_VALUE,
          "the sizes overflow");
  return a;
}

Box box_of(const std::size_t* region) {
  require(region != nullptr && region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE,
          "the region is empty");
  return {region[0], region[1], region[2]};
}

Side side_of(const std::size_t* origin, const Box& box, std::size_t row, std::size_t slice) {
  require(origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  if (row == 0) row = box.row_bytes;
  if (row < box.row_bytes)
    refuse(CL_INVALID_VALUE, "a row pitch of {} is less than the region's {} bytes", row, box.row_bytes);
  const std::size_t least = checked_sum(box.rows, row, 0);
  if (slice == 0) slice = least;
  if (slice < least || slice % row != 0)
    refuse(CL_INVALID_VALUE, "a slice pitch of {} must be a multiple of the row pitch, {}, and at least {}", slice, row,
           least);
  checked_sum(box.slices, slice, 0);
  return {checked_sum(origin[2], slice, checked_sum(origin[1], row, origin[0])), {row, slice}};
}

Place place_of(const Buffer& buffer, const Side& side, const Box& box) {
  return buffer.place(side.offset, side.pitches.span(box), side.pitches);
}

void transfer(cl_command_type type, cl_command_queue queue_handle, cl_mem handle, cl_bool blocking,
              const Side& device_side, const Side& host_side, const Box& box, const void* data, const Events& events) {
  const auto queue = Queue::from(queue_handle);
  const auto buffer = Buffer::on(*queue, handle);
  const bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT;
  const Place place = place_of(*buffer, device_side, box);
  require(data != nullptr, CL_INVALID_VALUE, "the host's pointer is null");
  buffer->check_host_access(reads, !reads);
  const backend::HostPlace host{
      static_cast<std::byte*>(const_cast<void*>(data)) + host_side.offset, host_side.pitches, {}, blocking != CL_FALSE};
  queue->enqueue(type, events, transfer_work(reads, place, host, box), host.is_awaited, {buffer});
}

template <cl_command_type type, class Data>
void transfer_range(cl_command_queue queue, cl_mem buffer, cl_bool blocking, std::size_t offset, std::size_t bytes,
                    Data* data, cl_uint count, const cl_event* awaited, cl_event* event) {
  transfer(type, queue, buffer, blocking, {offset}, {}, {bytes}, data, {count, awaited, event});
}

template <cl_command_type type, class Data>
void transfer_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const std::size_t* origin,
                  const std::size_t* host_origin, const std::size_t* region, std::size_t row, std::size_t slice,
                  std::size_t host_row, std::size_t host_slice, Data* data, cl_uint count, const cl_event* awaited,
                  cl_event* event) {
  Buffer::on(*Queue::from(queue), buffer);
  const Box box = box_of(region);
  transfer(type, queue, buffer, blocking, side_of(origin, box, row, slice),
           side_of(host_origin, box, host_row, host_slice), box, data, {count, awaited, event});
}

void copy_range(cl_command_queue handle, cl_mem source, cl_mem target, std::size_t from, std::size_t to,
                std::size_t bytes, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  const Buffers buffers{Buffer::on(*queue, target), Buffer::on(*queue, source)};
  queue->enqueue(CL_COMMAND_COPY_BUFFER, {count, awaited, event},
                 copy_work(buffers[0]->place(to, bytes), buffers[1]->place(from, bytes), {bytes}), false, buffers);
}

void copy_rectangle(cl_command_queue handle, cl_mem source, cl_mem target, const std::size_t* from,
                    const std::size_t* to, const std::size_t* region, std::size_t from_row, std::size_t from_slice,
                    std::size_t to_row, std::size_t to_slice, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  const Buffers buffers{Buffer::on(*queue, target), Buffer::on(*queue, source)};
  const Box box = box_of(region);
  const Place written = place_of(*buffers[0], side_of(to, box, to_row, to_slice), box);
  const Place read = place_of(*buffers[1], side_of(from, box, from_row, from_slice), box);
  require(source != target || written.pitches.row == read.pitches.row || written.pitches.slice == read.pitches.slice,
          CL_INVALID_VALUE, "a copy within one buffer has other pitches on each side");
  queue->enqueue(CL_COMMAND_COPY_BUFFER_RECT, {count, awaited, event}, copy_work(written, read, box), false, buffers);
}

void fill_buffer(cl_command_queue handle, cl_mem buffer, const void* pattern, std::size_t pattern_bytes,
                 std::size_t offset, std::size_t bytes, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  const auto target = Buffer::on(*queue, buffer);
  auto own = checked_pattern(pattern, pattern_bytes, offset, bytes);
  Work fill;
  if (bytes != 0 || offset > target->size) fill = work::Fill{target->place(offset, bytes), std::move(own), {bytes}};
  queue->enqueue(CL_COMMAND_FILL_BUFFER, {count, awaited, event}, std::move(fill), false, {target});
}

/// There is one device, so nothing moves.
void migrate(cl_command_queue handle, cl_uint buffer_count, const cl_mem* buffers, cl_mem_migration_flags flags,
             cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  require(buffer_count != 0 && buffers != nullptr, CL_INVALID_VALUE, "the list of buffers is empty");
  Buffers moved;
  for (cl_mem buffer : std::span(buffers, buffer_count)) moved.push_back(Buffer::any_on(*queue, buffer));
  check_migration_flags(flags);
  queue->enqueue(CL_COMMAND_MIGRATE_MEM_OBJECTS, {count, awaited, event}, {}, false, moved);
}

}  // namespace

void add_transfer_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueReadBuffer, (transfer_range<CL_COMMAND_READ_BUFFER, void>));
  SIMGPU_ENTRY(clEnqueueWriteBuffer, (transfer_range<CL_COMMAND_WRITE_BUFFER, const void>));
  SIMGPU_ENTRY(clEnqueueReadBufferRect, (transfer_box<CL_COMMAND_READ_BUFFER_RECT, void>));
  SIMGPU_ENTRY(clEnqueueWriteBufferRect, (transfer_box<CL_COMMAND_WRITE_BUFFER_RECT, const void>));
  SIMGPU_ENTRY(clEnqueueCopyBuffer, copy_range);
  SIMGPU_ENTRY(clEnqueueCopyBufferRect, copy_rectangle);
  SIMGPU_ENTRY(clEnqueueFillBuffer, fill_buffer);
  SIMGPU_ENTRY(clEnqueueMigrateMemObjects, migrate);
}

}  // namespace simgpu::icd
