// Arrays, and texture and surface objects. Kernels use those through simgpu/textures.h.
#include "dropin/cuda/objects/arrays.hpp"
#include "dropin/cuda/objects/streams.hpp"
#include "dropin/cuda/runtime/device.hpp"

namespace simgpu::cudart {
namespace {

void check_extent(const cudaExtent& extent, unsigned flags) {
  require(flags < 2 * cudaArrayTextureGather, "the flags are none of an array's");
  const cudaDeviceProp& device = device_properties();
  std::array most{device.maxTexture1D, 0, 0};
  if ((flags & cudaArrayCubemap) != 0) {
    require(extent.width == extent.height && extent.depth % 6 == 0 &&
                (extent.depth == 6 || (flags & cudaArrayLayered) != 0),
            "a cubemap has six square faces");
  }
  if ((flags & (cudaArrayLayered | cudaArrayCubemap)) != 0) {
    require(extent.depth != 0, "a layered array has no layers");
    most = std::to_array(device.maxTexture2DLayered);
  } else if (extent.height != 0) {
    most = extent.depth != 0 ? std::to_array(device.maxTexture3D)
                             : std::array{device.maxTexture2D[0], device.maxTexture2D[1], 0};
  }
  require(extent.width != 0 && std::cmp_less_equal(extent.width, most[0]) &&
              std::cmp_less_equal(extent.height, most[1]) && std::cmp_less_equal(extent.depth, most[2]),
          "the extent is empty, or too large for an array");
}

__simgpu_image image_of(const cudaPitchedPtr& volume, std::size_t slices, const cudaChannelFormatDesc& format) {
  const int channel_bytes = format.x / 8;
  const int bytes = static_cast<int>(element_bytes(format));
  return {static_cast<char*>(volume.ptr),
          volume.pitch,
          volume.pitch * volume.ysize,
          {static_cast<int>(volume.xsize), static_cast<int>(volume.ysize), static_cast<int>(slices)},
          bytes / channel_bytes,
          channel_bytes,
          format.f,
          {}};
}

__simgpu_image image_of(const cudaResourceDesc& resource) {
  const auto check_start = [](const void* start) {
    const Allocation* allocation = allocation_near(number_of(start));
    require(
        allocation != nullptr && (number_of(start) - allocation->address) % device_properties().textureAlignment == 0,
        "the memory is not the device's, or is not aligned for a texture");
  };
  switch (resource.resType) {
    case cudaResourceTypeArray: {
      const Array& array = array_of(resource.res.array.array);
      return image_of(array.volume(), array.slices(), array.format);
    }
    case cudaResourceTypeLinear: {
      const auto& [start, format, bytes] = resource.res.linear;
      check_start(start);
      require(bytes / element_bytes(format) <= most_linear_texels, "the memory is too long for a texture");
      return image_of({start, bytes, bytes / element_bytes(format), 1}, 1, format);
    }
    case cudaResourceTypePitch2D: {
      const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
      check_start(start);
      const auto& most = device_properties().maxTexture2DLinear;
      require(std::cmp_less_equal(width, most[0]) && std::cmp_less_equal(height, most[1]) &&
                  std::cmp_less_equal(pitch, most[2]),
              "the width, the height or the pitch is too large for a texture");
      require(pitch % device_properties().texturePitchAlignment == 0 && width * element_bytes(format) <= pitch,
              "the pitch is not aligned for a texture, or is less than a row");
      return image_of({start, pitch, width, height}, 1, format);
    }
  }
  throw std::runtime_error("simgpu has no mipmaps");
}

/// It has a queue of its own, so that making an object orders none of the program's work.
unsigned long long upload(__simgpu_image image) {
  auto& queue = lasting<std::shared_ptr<backend::Queue>>();
  if (!queue) queue = simulation().make_queue();
  const Allocation& allocation = make_allocation(Allocation::Kind::texture, sizeof image);
  queue->write({allocation.memory}, {reinterpret_cast<std::byte*>(&image)}, {sizeof image});
  await([&] { queue->wait(); });
  return allocation.address;
}

void destroy_object(unsigned long long object) {
  if (object == 0) return;
  const Allocation* allocation = allocation_near(object);
  require(allocation != nullptr && allocation->kind == Allocation::Kind::texture,
          "that is no texture or surface object");
  if (!allocation->memory) {
    refuse_mistake(allocation->finding(Finding::Kind::use_after_free, object, "frees",
                                       "is given an object that has been destroyed already"));
  }
  free_allocation(*allocation);
}

}  // namespace
}  // namespace simgpu::cudart

using namespace simgpu::cudart;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return api([&] {
    cudaArray_t& made = out(array);
    check_extent(extent, flags);
    made = make_array({out(format), extent, flags});
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api([&] {
    if (array != nullptr) destroy_array(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api([&] { out(format) = array_of(array).format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return api([&] {
    const Array& own = array_of(array);
    if (format != nullptr) *format = own.format;
    if (extent != nullptr) *extent = own.extent;
    if (flags != nullptr) *flags = own.flags;
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const cudaResourceViewDesc* view) {
  return api([&] {
    cudaTextureObject_t& made = out(texture);
    if (view != nullptr || out(how).sRGB != 0)
      throw std::runtime_error("simgpu has no resource views and no sRGB textures");
    __simgpu_image image = image_of(out(resource));
    image.how = *how;
    if (resource->resType == cudaResourceTypeArray &&
        (array_of(resource->res.array.array).flags & cudaArrayCubemap) != 0) {
      if (how->seamlessCubemap != 0) throw std::runtime_error("simgpu has no seamless cubemaps");
      image.how.normalizedCoords = 1;
    }
    const bool is_real = image.kind == cudaChannelFormatKindFloat;
    const bool normalizes = how->readMode == cudaReadModeNormalizedFloat;
    require(!normalizes || (!is_real && image.channel_bytes <= 2), "only integers of 8 or 16 bits can be normalised",
            cudaErrorInvalidNormSetting);
    require(how->filterMode == cudaFilterModePoint || is_real || normalizes, "integers cannot be filtered",
            cudaErrorInvalidFilterSetting);
    made = upload(image);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return api([&] {
    cudaSurfaceObject_t& made = out(surface);
    require(out(resource).resType == cudaResourceTypeArray, "a surface needs an array");
    made = upload(image_of(*resource));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return api([&] { destroy_object(texture); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return api([&] { destroy_object(surface); });
}
