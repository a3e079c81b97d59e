#include "dropin/opencl/image_shape.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "queries/answers.hpp"

namespace simgpu::icd {
namespace {

using ChannelKind = sim::TexelFormat::Kind;

struct ChannelOrder {
  cl_channel_order code;
  std::array<char, 5> letters;
};

constexpr std::array channel_orders{ChannelOrder{CL_R, {"r"}},         ChannelOrder{CL_A, {"a"}},
                                    ChannelOrder{CL_RG, {"rg"}},       ChannelOrder{CL_RA, {"ra"}},
                                    ChannelOrder{CL_RGBA, {"rgba"}},   ChannelOrder{CL_BGRA, {"bgra"}},
                                    ChannelOrder{CL_ARGB, {"argb"}},   ChannelOrder{CL_ABGR, {"abgr"}},
                                    ChannelOrder{CL_INTENSITY, {"i"}}, ChannelOrder{CL_LUMINANCE, {"l"}}};

struct ChannelType {
  cl_channel_type code;
  ChannelKind kind;
  std::uint8_t bytes;
};

constexpr std::array channel_types{ChannelType{CL_SNORM_INT8, ChannelKind::signed_normalized, 1},
                                   ChannelType{CL_SNORM_INT16, ChannelKind::signed_normalized, 2},
                                   ChannelType{CL_UNORM_INT8, ChannelKind::unsigned_normalized, 1},
                                   ChannelType{CL_UNORM_INT16, ChannelKind::unsigned_normalized, 2},
                                   ChannelType{CL_SIGNED_INT8, ChannelKind::signed_integer, 1},
                                   ChannelType{CL_SIGNED_INT16, ChannelKind::signed_integer, 2},
                                   ChannelType{CL_SIGNED_INT32, ChannelKind::signed_integer, 4},
                                   ChannelType{CL_UNSIGNED_INT8, ChannelKind::unsigned_integer, 1},
                                   ChannelType{CL_UNSIGNED_INT16, ChannelKind::unsigned_integer, 2},
                                   ChannelType{CL_UNSIGNED_INT32, ChannelKind::unsigned_integer, 4},
                                   ChannelType{CL_HALF_FLOAT, ChannelKind::real, 2},
                                   ChannelType{CL_FLOAT, ChannelKind::real, 4}};

struct ImageType {
  cl_mem_object_type code;
  std::string_view name;
  std::array<std::size_t, 3> most;  ///< 0 for an axis that it does not have.
};

constexpr std::array image_types{
    ImageType{CL_MEM_OBJECT_IMAGE1D, "image1d_t", {sim::most_image_side}},
    ImageType{CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", {sim::most_buffer_texels}},
    ImageType{CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", {sim::most_image_side, sim::most_image_layers}},
    ImageType{CL_MEM_OBJECT_IMAGE2D, "image2d_t", {sim::most_image_side, sim::most_image_side}},
    ImageType{CL_MEM_OBJECT_IMAGE2D_ARRAY,
              "image2d_array_t",
              {sim::most_image_side, sim::most_image_side, sim::most_image_layers}},
    ImageType{
        CL_MEM_OBJECT_IMAGE3D, "image3d_t", {sim::most_volume_side, sim::most_volume_side, sim::most_volume_side}}};

const ImageType& image_type(cl_mem_object_type code) {
  if (!is_image_type(code)) refuse(CL_INVALID_IMAGE_DESCRIPTOR, "{:#x} is no type of image", code);
  return *std::ranges::find(image_types, code, &ImageType::code);
}

bool go_together(cl_channel_order order, const ChannelType& type) {
  if (order == CL_BGRA || order == CL_ARGB || order == CL_ABGR) return type.bytes == 1;
  return (order != CL_INTENSITY && order != CL_LUMINANCE) || type.kind < ChannelKind::unsigned_integer;
}

sim::TexelFormat texel_format_of(const cl_image_format* format) {
  require(format != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null");
  const auto [order_code, type_code] = *format;
  const auto order = std::ranges::find(channel_orders, order_code, &ChannelOrder::code);
  const auto type = std::ranges::find(channel_types, type_code, &ChannelType::code);
  const bool is_listed = order != channel_orders.end() && type != channel_types.end();
  if (is_listed && go_together(order_code, *type)) return {order->letters, type->kind, type->bytes};
  const bool is_packed = type_code >= CL_UNORM_SHORT_565 && type_code <= CL_UNORM_INT_101010;
  const bool exists = !is_listed && order_code >= CL_R && order_code <= CL_ABGR && type_code >= CL_SNORM_INT8 &&
                      type_code <= CL_UNORM_INT_101010_2 &&
                      is_packed == (order_code == CL_RGB || order_code == CL_RGBx);
  refuse(exists ? CL_IMAGE_FORMAT_NOT_SUPPORTED : CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         "the simulator has no format with the order {:#x} and the type {:#x}", order_code, type_code);
}

/// As `write_image` stores it.
std::uint32_t channel_bits(const sim::TexelFormat& texel, std::uint32_t bits) {
  const auto real = std::bit_cast<float>(bits);
  if (texel.kind == ChannelKind::real) return texel.channel_bytes == 2 ? cl_half_from_float(real, CL_HALF_RTE) : bits;
  double value = texel.is_signed() ? static_cast<double>(std::bit_cast<std::int32_t>(bits)) : bits;
  if (!texel.is_integer()) value = std::isnan(real) ? 0 : std::rint(real * static_cast<float>(texel.greatest()));
  return static_cast<std::int64_t>(
      std::clamp(value, static_cast<double>(texel.least()), static_cast<double>(texel.greatest())));
}

}  // namespace

ImageShape::ImageShape(const cl_image_format* wanted, const cl_image_desc& description, bool is_in_place)
    : type(description.image_type), texel(texel_format_of(wanted)) {
  format = *wanted;
  const auto& most = image_type(type).most;
  std::array given{description.image_width, description.image_height, description.image_depth};
  if (is_array()) given.at(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2) = description.image_array_size;
  for (std::size_t axis = 0; axis < 3 && most.at(axis) != 0; ++axis) {
    size.at(axis) = given.at(axis);
    if (size.at(axis) == 0 || size.at(axis) > most.at(axis))
      refuse(CL_INVALID_IMAGE_SIZE, "its size along axis {} is {}, and must be from 1 to {}", axis, size.at(axis),
             most.at(axis));
  }
  require(description.num_mip_levels == 0 && description.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
          "the simulator's images have no mipmaps and no samples");
  const bool has_layers = is_array() || type == CL_MEM_OBJECT_IMAGE3D;
  given_pitches = host_pitches(box(), description.image_row_pitch, has_layers ? description.image_slice_pitch : 0,
                               CL_INVALID_IMAGE_DESCRIPTOR);
  require(given_pitches.row % texel.bytes() == 0 && given_pitches.slice % given_pitches.row == 0,
          CL_INVALID_IMAGE_DESCRIPTOR,
          "the row pitch must be a multiple of the texel's size, and the slice pitch of that");
  pitches = is_in_place ? given_pitches : backend::Pitches::of(box());
}

std::size_t ImageShape::layer_pitch() const {
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return pitches.row;
  return is_array() || type == CL_MEM_OBJECT_IMAGE3D ? pitches.slice : 0;
}

std::string_view ImageShape::type_name() const { return image_type(type).name; }

backend::Pitches ImageShape::host_pitches(const backend::Box& region, std::size_t row, std::size_t slice,
                                          cl_int code) const {
  constexpr std::size_t most_pitch = std::size_t{1} << 44;
  if (row == 0) row = region.row_bytes;
  if (row < region.row_bytes || row > most_pitch)
    refuse(code, "a row pitch of {} does not fit rows of {} bytes", row, region.row_bytes);
  const std::size_t least = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? row : row * region.rows;
  if (slice == 0) slice = least;
  if (slice < least || slice > most_pitch)
    refuse(code, "a slice pitch of {} does not fit slices of {} bytes", slice, least);
  return type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? backend::Pitches{slice, slice * region.rows}
                                             : backend::Pitches{row, slice};
}

std::vector<std::byte> ImageShape::encode(const void* color) const {
  std::array<std::uint32_t, 4> lanes{};
  std::memcpy(lanes.data(), color, sizeof lanes);
  std::vector<std::byte> bytes(texel.bytes());
  for (std::size_t channel = 0; channel < texel.channels().size(); ++channel) {
    const std::uint32_t bits = channel_bits(texel, lanes.at(texel.lane_of(channel)));
    std::memcpy(&bytes[channel * texel.channel_bytes], &bits, texel.channel_bytes);
  }
  return bytes;
}

sim::ImageArgument ImageShape::argument() const {
  return {0,
          {size[0], size[1], size[2], pitches.row, pitches.slice, format.image_channel_order,
           format.image_channel_data_type},
          texel};
}

bool is_image_type(cl_mem_object_type type) { return std::ranges::count(image_types, type, &ImageType::code) != 0; }

std::vector<cl_image_format> supported_formats() {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : channel_orders) {
    for (const ChannelType& type : channel_types) {
      if (go_together(order.code, type)) formats.push_back({order.code, type.code});
    }
  }
  return formats;
}

}  // namespace simgpu::icd
