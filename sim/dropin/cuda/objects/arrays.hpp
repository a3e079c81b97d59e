/// A `cudaArray` is ordinary memory of the device's, with no gaps between its rows.
#pragma once

#include "dropin/cuda/objects/allocations.hpp"

namespace simgpu::cudart {

struct Array {
  cudaChannelFormatDesc format;
  cudaExtent extent;  ///< As the program gave it, with 0 for an axis that it does not have.
  unsigned flags;
  std::uintptr_t address = 0;

  [[nodiscard]] std::size_t slices() const { return std::max<std::size_t>(extent.depth, 1); }
  [[nodiscard]] cudaPitchedPtr volume() const;
};

/// Refuses a format that a GPU does not have.
std::size_t element_bytes(const cudaChannelFormatDesc& format);

cudaArray_t make_array(Array array);
const Array& array_of(cudaArray_const_t handle);
void destroy_array(cudaArray_t handle);

}  // namespace simgpu::cudart
