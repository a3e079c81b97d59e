// Reads, writes, copies and fills of images.
#include "dropin/opencl/buffer.hpp"

namespace simgpu::icd {
namespace {

template <cl_command_type type, class Data>
void transfer_texels(cl_command_queue queue_handle, cl_mem handle, cl_bool blocking, const std::size_t* origin,
                     const std::size_t* region, std::size_t row, std::size_t slice, Data* data, cl_uint count,
                     const cl_event* awaited, cl_event* event) {
  constexpr bool reads = type == CL_COMMAND_READ_IMAGE;
  const auto queue = Queue::from(queue_handle);
  const auto image = Buffer::any_on(*queue, handle);
  const auto [place, box] = image->texels(origin, region);
  require(data != nullptr, CL_INVALID_VALUE, "the host's pointer is null");
  const ImageShape& shape = image->shape();
  const backend::HostPlace host{const_cast<std::byte*>(static_cast<const std::byte*>(data)),
                                shape.host_pitches(box, row, shape.layer_pitch() != 0 ? slice : 0, CL_INVALID_VALUE),
                                {},
                                blocking != CL_FALSE};
  image->check_host_access(reads, !reads);
  queue->enqueue(type, {count, awaited, event}, transfer_work(reads, place, host, box), host.is_awaited, {image});
}

void copy_texels(cl_command_queue handle, cl_mem source, cl_mem target, const std::size_t* from, const std::size_t* to,
                 const std::size_t* region, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  const Buffers images{Buffer::any_on(*queue, target), Buffer::any_on(*queue, source)};
  require(images[0]->shape().texel == images[1]->shape().texel, CL_IMAGE_FORMAT_MISMATCH, "the images' formats differ");
  const auto [written, box] = images[0]->texels(to, region);
  queue->enqueue(CL_COMMAND_COPY_IMAGE, {count, awaited, event},
                 copy_work(written, images[1]->texels(from, region).first, box), false, images);
}

void copy_with_buffer(cl_command_type type, cl_command_queue handle, cl_mem image_handle, const std::size_t* origin,
                      const std::size_t* region, cl_mem buffer_handle, std::size_t offset, const Events& events) {
  const auto queue = Queue::from(handle);
  const auto image = Buffer::any_on(*queue, image_handle);
  const auto buffer = Buffer::on(*queue, buffer_handle);
  require(image->parent != buffer, CL_INVALID_MEM_OBJECT, "the image is made from that buffer");
  const auto [texels, box] = image->texels(origin, region);
  const backend::Place bytes = buffer->place(offset, box.bytes(), backend::Pitches::of(box));
  queue->enqueue(
      type, events,
      type == CL_COMMAND_COPY_IMAGE_TO_BUFFER ? copy_work(bytes, texels, box) : copy_work(texels, bytes, box), false,
      {image, buffer});
}

void copy_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const std::size_t* origin,
                    const std::size_t* region, std::size_t offset, cl_uint count, const cl_event* awaited,
                    cl_event* event) {
  copy_with_buffer(CL_COMMAND_COPY_IMAGE_TO_BUFFER, queue, image, origin, region, buffer, offset,
                   {count, awaited, event});
}

void copy_from_buffer(cl_command_queue queue, cl_mem buffer, cl_mem image, std::size_t offset,
                      const std::size_t* origin, const std::size_t* region, cl_uint count, const cl_event* awaited,
                      cl_event* event) {
  copy_with_buffer(CL_COMMAND_COPY_BUFFER_TO_IMAGE, queue, image, origin, region, buffer, offset,
                   {count, awaited, event});
}

void fill_texels(cl_command_queue handle, cl_mem image_handle, const void* color, const std::size_t* origin,
                 const std::size_t* region, cl_uint count, const cl_event* awaited, cl_event* event) {
  const auto queue = Queue::from(handle);
  const auto image = Buffer::any_on(*queue, image_handle);
  const auto [place, box] = image->texels(origin, region);
  require(color != nullptr, CL_INVALID_VALUE, "the color is null");
  queue->enqueue(CL_COMMAND_FILL_IMAGE, {count, awaited, event}, work::Fill{place, image->shape().encode(color), box},
                 false, {image});
}

}  // namespace

void add_image_transfer_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clEnqueueReadImage, (transfer_texels<CL_COMMAND_READ_IMAGE, void>));
  SIMGPU_ENTRY(clEnqueueWriteImage, (transfer_texels<CL_COMMAND_WRITE_IMAGE, const void>));
  SIMGPU_ENTRY(clEnqueueCopyImage, copy_texels);
  SIMGPU_ENTRY(clEnqueueCopyImageToBuffer, copy_to_buffer);
  SIMGPU_ENTRY(clEnqueueCopyBufferToImage, copy_from_buffer);
  SIMGPU_ENTRY(clEnqueueFillImage, fill_texels);
}

}  // namespace simgpu::icd
