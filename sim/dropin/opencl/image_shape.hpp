#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "abi/texel_format.hpp"
#include "core/box.hpp"
#include "dropin/opencl/entry.hpp"

namespace simgpu::icd {

/// How an image lies in its memory.
struct ImageShape {
  /// `is_in_place` is whether it is to have the description's pitches. Throws the specification's codes.
  ImageShape(const cl_image_format* wanted, const cl_image_desc& description, bool is_in_place);

  [[nodiscard]] backend::Box box() const { return {size[0] * texel.bytes(), size[1], size[2]}; }
  [[nodiscard]] std::size_t bytes() const { return pitches.slice * size[2]; }
  [[nodiscard]] bool is_array() const {
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  }
  /// The pitch from one layer or slice to the next, or 0 if it has none.
  [[nodiscard]] std::size_t layer_pitch() const;
  /// Such as "image2d_t".
  [[nodiscard]] std::string_view type_name() const;
  /// Of `region` in the host's memory, from the pitches that a call is given. `code` is for those that are too small.
  [[nodiscard]] backend::Pitches host_pitches(const backend::Box& region, std::size_t row, std::size_t slice,
                                              cl_int code) const;
  /// The texel for a color of four floats or integers.
  [[nodiscard]] std::vector<std::byte> encode(const void* color) const;
  [[nodiscard]] sim::ImageArgument argument() const;

  cl_mem_object_type type;
  cl_image_format format{};
  sim::TexelFormat texel;
  std::array<std::size_t, 3> size{1, 1, 1};  ///< An array's layers are along the axis after its last.
  backend::Pitches pitches;
  backend::Pitches given_pitches;  ///< Of the array that it was made from.
};

bool is_image_type(cl_mem_object_type type);
std::vector<cl_image_format> supported_formats();

}  // namespace simgpu::icd
