// Making images and asking about them.
#include "dropin/opencl/buffer.hpp"
#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/reply.hpp"

namespace simgpu::icd {
namespace {

/// Makes it a view of a buffer, or of another image's texels.
void place_in(Buffer& image, ImageShape& shape, cl_mem handle, cl_mem_flags flags) {
  const auto* found = dynamic_cast<Buffer*>(Object::behind(handle));
  require(found != nullptr && found->context == image.context, CL_INVALID_IMAGE_DESCRIPTOR,
          "its memory object is none of this context's");
  const auto whole = Buffer::from(handle);
  if (const auto& other = whole->image) {
    require(shape.type == CL_MEM_OBJECT_IMAGE2D && other->type == shape.type && other->size == shape.size,
            CL_INVALID_IMAGE_DESCRIPTOR, "only a 2D image can be made from another, of the same size");
    require(other->format.image_channel_data_type == shape.format.image_channel_data_type &&
                other->texel.bytes() == shape.texel.bytes(),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "only the order of its channels may differ from the other image's");
    shape.pitches = other->pitches;
  }
  require(shape.type == CL_MEM_OBJECT_IMAGE2D || shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER,
          CL_INVALID_IMAGE_DESCRIPTOR, "this type of image cannot be made from a buffer");
  if (shape.bytes() > whole->size)
    refuse(CL_INVALID_IMAGE_DESCRIPTOR, "it needs {} bytes, and is made from {}", shape.bytes(), whole->description());
  image.take_from(whole, flags, 0, shape.bytes());
}

cl_mem create_image_from_list(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                              const cl_image_format* format, const cl_image_desc* description, void* host) {
  const auto image = std::make_shared<Buffer>(Context::from(context));
  image->properties = {properties, {}, CL_INVALID_PROPERTY};
  checked_flags(flags);
  require(description != nullptr || format == nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "the description is null");
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null");
  cl_mem whole = description->buffer;
  ImageShape& shape =
      image->image.emplace(format, *description, whole != nullptr || (flags & CL_MEM_USE_HOST_PTR) != 0);
  if (whole != nullptr || shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    place_in(*image, shape, whole, flags);
    check_host_pointer(flags, host);
    return image->hand_out();
  }
  check_host_pointer(flags, host);
  require(host != nullptr || (description->image_row_pitch == 0 && description->image_slice_pitch == 0),
          CL_INVALID_IMAGE_DESCRIPTOR, "it has pitches and no host pointer");
  if (shape.bytes() > limits().max_allocation_bytes)
    refuse(CL_INVALID_IMAGE_SIZE, "it has {} bytes, and the most is {}", shape.bytes(), limits().max_allocation_bytes);
  image->allocate(flags, shape.bytes(), host);
  return image->hand_out();
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* host) {
  return create_image_from_list(context, nullptr, flags, format, description, host);
}

cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format, std::size_t width,
                       std::size_t height, std::size_t row_pitch, void* host) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, row_pitch, 0, 0, 0, {}};
  return create_image(context, flags, format, &description, host);
}

cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format* format, std::size_t width,
                       std::size_t height, std::size_t depth, std::size_t row_pitch, std::size_t slice_pitch,
                       void* host) {
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, row_pitch, slice_pitch, 0, 0, {}};
  return create_image(context, flags, format, &description, host);
}

void image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                   cl_image_format* formats, cl_uint* count) {
  Context::from(context);
  checked_flags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
  require(is_image_type(type), CL_INVALID_VALUE, "the type is none of an image's");
  require(room != 0 || formats == nullptr, CL_INVALID_VALUE, "there is no room for the answer");
  const auto all = supported_formats();
  if (formats != nullptr) std::copy_n(all.begin(), std::min<std::size_t>(room, all.size()), formats);
  if (count != nullptr) *count = all.size();
}

void image_info(cl_mem handle, cl_image_info name, std::size_t room, void* target, std::size_t* length) {
  const auto image = Buffer::from(handle);
  const ImageShape& shape = image->shape();
  const bool is_row_array = shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool has_height = shape.type == CL_MEM_OBJECT_IMAGE2D || (shape.layer_pitch() != 0 && !is_row_array);
  const Reply reply{room, target, length};
  switch (name) {
    case CL_IMAGE_FORMAT: return reply.value<cl_image_format>(shape.format);
    case CL_IMAGE_ELEMENT_SIZE: return reply.value<std::size_t>(shape.texel.bytes());
    case CL_IMAGE_ROW_PITCH: return reply.value<std::size_t>(shape.pitches.row);
    case CL_IMAGE_SLICE_PITCH: return reply.value<std::size_t>(shape.layer_pitch());
    case CL_IMAGE_WIDTH: return reply.value<std::size_t>(shape.size[0]);
    case CL_IMAGE_HEIGHT: return reply.value<std::size_t>(has_height ? shape.size[1] : 0);
    case CL_IMAGE_DEPTH: return reply.value<std::size_t>(shape.type == CL_MEM_OBJECT_IMAGE3D ? shape.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
      return reply.value<std::size_t>(shape.is_array() ? shape.size.at(is_row_array ? 1 : 2) : 0);
    case CL_IMAGE_BUFFER:
      return reply.value<cl_mem>(image->associate() != nullptr ? image->associate()->handle() : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return reply.value<cl_uint>(0);
    default: Reply::unknown(name);
  }
}

}  // namespace

void add_image_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateImage, create_image);
  SIMGPU_ENTRY(clCreateImageWithProperties, create_image_from_list);
  SIMGPU_ENTRY(clCreateImage2D, create_image_2d);
  SIMGPU_ENTRY(clCreateImage3D, create_image_3d);
  SIMGPU_ENTRY(clGetSupportedImageFormats, image_formats);
  SIMGPU_ENTRY(clGetImageInfo, image_info);
}

}  // namespace simgpu::icd
