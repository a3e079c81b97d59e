#include "dropin/cuda/objects/arrays.hpp"

#include "dropin/cuda/objects/streams.hpp"

namespace simgpu::cudart {

cudaPitchedPtr Array::volume() const {
  return {std::bit_cast<void*>(address), extent.width * element_bytes(format), extent.width,
          std::max<std::size_t>(extent.height, 1)};
}

std::size_t element_bytes(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  const bool has_shape = (y == 0 && z == 0 && w == 0) || (y == x && z == w && (z == 0 || z == x));
  const bool has_width = x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat);
  require(has_shape && has_width && kind >= 0 && kind < cudaChannelFormatKindNone,
          "an element needs 1, 2 or 4 equal channels of 8, 16 or 32 bits", cudaErrorInvalidChannelDescriptor);
  return (x + y + z + w) / 8;
}

cudaArray_t make_array(Array array) {
  const cudaPitchedPtr volume = array.volume();
  array.address = make_allocation(Allocation::Kind::array, volume.pitch * volume.ysize * array.slices()).address;
  return std::bit_cast<cudaArray_t>(lasting<HandleTable<Array>>().add(array));
}

const Array& array_of(cudaArray_const_t handle) { return object_of(lasting<HandleTable<Array>>(), handle, "an array"); }

void destroy_array(cudaArray_t handle) {
  const Allocation* allocation = allocation_near(array_of(handle).address);
  await_device();
  if (allocation != nullptr && allocation->memory) free_allocation(*allocation);
  destroy(lasting<HandleTable<Array>>(), handle, "an array");
}

}  // namespace simgpu::cudart
