// Reading textures, and reading and writing surfaces. Each texel is an ordinary access, so every check applies to it.
#pragma once

// lib/compiler/library/sampling.h describes the last four.
extern "C" {
__host__ __device__ float __simgpu_widen(unsigned short bits, int exponent_bits);
__device__ long __simgpu_locate(float coordinate, int size, int extent, int filters, int mode);
__device__ int __simgpu_address(int index, int size, int mode);
__device__ int __simgpu_weight(int corner, int x, int y, int z);
__device__ float __simgpu_filter(unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, int x,
                                 int y, int z, int format);
}

namespace __simgpu {

// The integer that stands for 1 where the channels are normalised.
__SIMGPU_DEVICE int unit_of(const __simgpu_image& image) {
  return (1 << (8 * image.channel_bytes - (image.kind == cudaChannelFormatKindSigned))) - 1;
}

// A channel of the texel, or with a negative index of the border: the bits of a float, or an integer in 32 bits.
__SIMGPU_DEVICE unsigned raw_channel(const __simgpu_image& image, const int (&at)[3], int channel) {
  if (channel >= image.channels) return 0;
  if ((at[0] | at[1] | at[2]) < 0) {
    const float border = image.how.borderColor[channel];
    const bool is_half = image.kind == cudaChannelFormatKindFloat && image.channel_bytes == 2;
    if (image.how.readMode == cudaReadModeElementType) return __float_as_uint(border) & (is_half ? ~0x1fffU : ~0U);
    const float least = image.kind == cudaChannelFormatKindSigned ? -1 : 0;
    const float scaled = __fmul_rn(fminf(fmaxf(border, least), 1), unit_of(image));
    return int(copysignf(ceilf(fabsf(scaled) - 0.5F), scaled));
  }
  const char* texel = image.data + (at[2] * image.slice_pitch + at[1] * image.row_pitch +
                                    size_t(at[0]) * image.channels * image.channel_bytes);
  if (image.channel_bytes == 4) return reinterpret_cast<const unsigned*>(texel)[channel];
  const int bits = 8 * image.channel_bytes;
  const unsigned raw =
      bits == 8 ? (unsigned char)texel[channel] : reinterpret_cast<const unsigned short*>(texel)[channel];
  if (image.kind == cudaChannelFormatKindFloat) return __float_as_uint(__simgpu_widen(raw, 5));
  return image.kind == cudaChannelFormatKindSigned ? int(raw << (32 - bits)) >> (32 - bits) : raw;
}

__SIMGPU_DEVICE unsigned as_read(const __simgpu_image& image, int raw) {
  if (image.how.readMode == cudaReadModeElementType) return raw;
  return __float_as_uint(fmaxf(__fdiv_rn(raw, unit_of(image)), -1));
}

template <class T, class Read>
__SIMGPU_DEVICE T from_channels(const Read& read) {
  using Channel = typename Channels<T>::Type;
  Channel channels[sizeof(T) / sizeof(Channel)];
#pragma nounroll
  for (int channel = 0; channel < int(sizeof(T) / sizeof(Channel)); ++channel) {
    const unsigned bits = read(channel);
    __builtin_memcpy(channels + channel, &bits, sizeof(Channel));
  }
  return __builtin_bit_cast(T, channels);
}

// Wrapping and mirroring need normalised coordinates.
__SIMGPU_DEVICE cudaTextureAddressMode mode_of(const __simgpu_image& image, int axis) {
  const cudaTextureAddressMode mode = image.how.addressMode[axis];
  return image.how.normalizedCoords == 0 && mode != cudaAddressModeBorder ? cudaAddressModeClamp : mode;
}

// The texel at or before a point on each axis, and how many 256ths of the way it is to the next.
struct Footprint {
  int first[3], weight[3];
};

template <int rank>
__SIMGPU_DEVICE Footprint footprint_of(const __simgpu_image& image, const float (&point)[rank], bool filters,
                                       bool clamps_place = true) {
  Footprint found = {};
  const int extent = max(max(image.size[0], image.size[1]), rank == 3 ? 4 * image.size[2] : 0);
  for (int axis = 0; axis < rank; ++axis) {
    const long place = __simgpu_locate(point[axis], image.size[axis], image.how.normalizedCoords != 0 ? extent : 0,
                                       filters, clamps_place ? mode_of(image, axis) : cudaAddressModeBorder);
    found.first[axis] = place >> 8;
    found.weight[axis] = place & 255;
  }
  return found;
}

template <int rank>
__SIMGPU_DEVICE unsigned corner_channel(const __simgpu_image& image, const Footprint& footprint, int corner, int layer,
                                        int channel) {
  int at[3] = {0, 0, min(max(layer, 0), image.size[2] - 1)};
  for (int axis = 0; axis < rank; ++axis)
    at[axis] = __simgpu_address(footprint.first[axis] + (corner >> axis & 1), image.size[axis], mode_of(image, axis));
  return raw_channel(image, at, channel);
}

template <class T, int rank>
__SIMGPU_DEVICE T sample(cudaTextureObject_t texture, const float (&point)[rank], int layer = 0) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(texture);
  const bool filters = image.how.filterMode == cudaFilterModeLinear;
  const Footprint footprint = footprint_of(image, point, filters);
  const int x = footprint.weight[0], y = footprint.weight[1], z = footprint.weight[2];
  const int format = image.kind == cudaChannelFormatKindFloat
                         ? image.channel_bytes == 2
                         : 2 * image.channel_bytes + (image.kind == cudaChannelFormatKindSigned);
  return from_channels<T>([&](int channel) {
    unsigned c[8] = {};
    for (int corner = 0; corner < 1 << rank; ++corner) {
      if (filters && __simgpu_weight(corner, x, y, z) == 0) continue;
      const unsigned raw = corner_channel<rank>(image, footprint, corner, layer, channel);
      if (!filters) return as_read(image, raw);
      c[corner] = raw;
    }
    return __float_as_uint(__simgpu_filter(c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7], x, y, z, format));
  });
}

// The faces are the layers +x, -x, +y, -y, +z and -z.
template <class T>
__SIMGPU_DEVICE T sample_cube(cudaTextureObject_t texture, float x, float y, float z, int layer) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(texture);
  const int axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
  const float major = axis == 0 ? x : axis == 1 ? y : z, side = major < 0 ? -1 : 1;
  const float s = axis == 0 ? -side * z : axis == 1 ? x : side * x, t = axis == 1 ? side * z : -y;
  const float half = __frcp_rn(fabsf(major)) / 2;
  return sample<T, 2>(texture, {__fmaf_rn(s, half, 0.5F), __fmaf_rn(t, half, 0.5F)},
                      6 * min(max(layer, 0), image.size[2] / 6 - 1) + 2 * axis + (major < 0));
}

// Null for a place outside that the mode passes over. With a trap, such a place is past the end of the array.
template <class T>
__SIMGPU_DEVICE T* surface_cell(cudaSurfaceObject_t surface, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(surface);
  const int inner_x = max(min(x, int(image.row_pitch - sizeof(T))), 0), inner_y = min(max(y, 0), image.size[1] - 1),
            inner_z = min(max(z, 0), image.size[2] - 1);
  const bool is_inside = x == inner_x && y == inner_y && z == inner_z;
  if (!is_inside && mode == cudaBoundaryModeZero) return nullptr;
  const size_t offset = is_inside || mode == cudaBoundaryModeClamp
                            ? inner_z * image.slice_pitch + inner_y * image.row_pitch + inner_x
                            : image.size[2] * image.slice_pitch;
  return reinterpret_cast<T*>(image.data + offset);
}

template <class T>
__SIMGPU_DEVICE T read_surface(cudaSurfaceObject_t surface, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  const T* cell = surface_cell<T>(surface, x, y, z, mode);
  return cell != nullptr ? *cell : T{};
}

template <class T>
__SIMGPU_DEVICE void write_surface(T value, cudaSurfaceObject_t surface, int x, int y, int z,
                                   cudaSurfaceBoundaryMode mode) {
  if (T* cell = surface_cell<T>(surface, x, y, z, mode)) *cell = value;
}

}  // namespace __simgpu

#define __SIMGPU_LIST(...) __VA_ARGS__
// Each has a second form, which takes the place for its result first.
#define __SIMGPU_READER(name, parameters, arguments, ...)          \
  template <class T>                                               \
  __SIMGPU_DEVICE T name parameters {                              \
    return __VA_ARGS__;                                            \
  }                                                                \
  template <class T>                                               \
  __SIMGPU_DEVICE void name(T* result, __SIMGPU_LIST parameters) { \
    *result = name<T> arguments;                                   \
  }
#define __SIMGPU_SURFACE(name, parameters, arguments, x, y, z)                                                      \
  __SIMGPU_READER(                                                                                                  \
      name##read,                                                                                                   \
      (cudaSurfaceObject_t surface, __SIMGPU_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap), \
      (surface, __SIMGPU_LIST arguments, mode), __simgpu::read_surface<T>(surface, x, y, z, mode))                  \
  template <class T>                                                                                                \
  __SIMGPU_DEVICE void name##write(T value, cudaSurfaceObject_t surface, __SIMGPU_LIST parameters,                  \
                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                           \
    __simgpu::write_surface(value, surface, x, y, z, mode);                                                         \
  }

namespace __simgpu {

template <class T>
__SIMGPU_DEVICE T fetch(cudaTextureObject_t texture, int index) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(texture);
  if (unsigned(index) >= unsigned(image.size[0])) return T{};
  return from_channels<T>([&](int channel) { return as_read(image, raw_channel(image, {index, 0, 0}, channel)); });
}

// The four texels come anticlockwise from the lower left.
template <class T>
__SIMGPU_DEVICE T gather(cudaTextureObject_t texture, const float (&point)[2], int channel) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(texture);
  const Footprint footprint = footprint_of(image, point, true, false);
  return from_channels<T>([&](int place) {
    return as_read(image, corner_channel<2>(image, footprint, 0x0132 >> 4 * place & 3, 0, channel));
  });
}

}  // namespace __simgpu

// A GPU reads a texture of one dimension at y = 0, so a border on that axis has half of the weight.
// clang-format off
__SIMGPU_READER(tex1Dfetch, (cudaTextureObject_t texture, int x), (texture, x), __simgpu::fetch<T>(texture, x))
__SIMGPU_READER(tex1D, (cudaTextureObject_t texture, float x), (texture, x), __simgpu::sample<T, 2>(texture, {x, 0}))
__SIMGPU_READER(tex2D, (cudaTextureObject_t texture, float x, float y), (texture, x, y), __simgpu::sample<T, 2>(texture, {x, y}))
__SIMGPU_READER(tex3D, (cudaTextureObject_t texture, float x, float y, float z), (texture, x, y, z), __simgpu::sample<T, 3>(texture, {x, y, z}))
__SIMGPU_READER(tex1DLayered, (cudaTextureObject_t texture, float x, int layer), (texture, x, layer), __simgpu::sample<T, 2>(texture, {x, 0}, layer))
__SIMGPU_READER(tex2DLayered, (cudaTextureObject_t texture, float x, float y, int layer), (texture, x, y, layer), __simgpu::sample<T, 2>(texture, {x, y}, layer))
__SIMGPU_READER(texCubemap, (cudaTextureObject_t texture, float x, float y, float z), (texture, x, y, z), __simgpu::sample_cube<T>(texture, x, y, z, 0))
__SIMGPU_READER(texCubemapLayered, (cudaTextureObject_t texture, float x, float y, float z, int layer), (texture, x, y, z, layer), __simgpu::sample_cube<T>(texture, x, y, z, layer))
__SIMGPU_READER(tex2Dgather, (cudaTextureObject_t texture, float x, float y, int channel = 0), (texture, x, y, channel), __simgpu::gather<T>(texture, {x, y}, channel))
__SIMGPU_SURFACE(surf1D, (int x), (x), x, 0, 0)
__SIMGPU_SURFACE(surf2D, (int x, int y), (x, y), x, y, 0)
__SIMGPU_SURFACE(surf3D, (int x, int y, int z), (x, y, z), x, y, z)
__SIMGPU_SURFACE(surf1DLayered, (int x, int layer), (x, layer), x, 0, layer)
__SIMGPU_SURFACE(surf2DLayered, (int x, int y, int layer), (x, y, layer), x, y, layer)
__SIMGPU_SURFACE(surfCubemap, (int x, int y, int face), (x, y, face), x, y, face)
__SIMGPU_SURFACE(surfCubemapLayered, (int x, int y, int face), (x, y, face), x, y, face)
// clang-format on
#undef __SIMGPU_SURFACE
#undef __SIMGPU_READER
#undef __SIMGPU_LIST
