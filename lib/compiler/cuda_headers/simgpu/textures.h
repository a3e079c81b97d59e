// Reading textures, and reading and writing surfaces. Each texel is an ordinary access, so every check applies to it.
#pragma once

extern "C" __host__ __device__ float __simgpu_widen(unsigned short bits, int exponent_bits);

namespace __simgpu {

// A channel of the texel: the bits of a float, or an integer in 32 bits.
__SIMGPU_DEVICE unsigned channel_at(const __simgpu_image& image, const char* texel, int channel) {
  const bool is_signed = image.kind == cudaChannelFormatKindSigned;
  if (channel >= image.channels) return 0;
  if (image.channel_bytes == 4) return reinterpret_cast<const unsigned*>(texel)[channel];
  const int bits = 8 * image.channel_bytes;
  const unsigned raw =
      bits == 8 ? (unsigned char)texel[channel] : reinterpret_cast<const unsigned short*>(texel)[channel];
  if (image.kind == cudaChannelFormatKindFloat) return __float_as_uint(__simgpu_widen(raw, 5));
  const int value = is_signed ? int(raw << (32 - bits)) >> (32 - bits) : int(raw);
  if (image.how.readMode == cudaReadModeElementType) return value;
  return __float_as_uint(fmaxf(__fdiv_rn(value, (1 << (bits - is_signed)) - 1), -1));
}

// Wrapping and mirroring need normalised coordinates. The border is at -1.
__SIMGPU_DEVICE int addressed(const __simgpu_image& image, int axis, int index) {
  const int size = image.size[axis];
  const cudaTextureAddressMode mode = image.how.addressMode[axis];
  if (unsigned(index) < unsigned(size)) return index;
  if (mode == cudaAddressModeBorder) return -1;
  if (mode == cudaAddressModeClamp || image.how.normalizedCoords == 0) return index < 0 ? 0 : size - 1;
  const int period = mode == cudaAddressModeWrap ? size : 2 * size, place = (index % period + period) % period;
  return place < size ? place : period - 1 - place;
}

__SIMGPU_DEVICE unsigned texel_channel(const __simgpu_image& image, const int (&at)[3], int channel) {
  if ((at[0] | at[1] | at[2]) < 0)
    return channel < image.channels ? __float_as_uint(image.how.borderColor[channel]) : 0;
  const size_t offset =
      at[2] * image.slice_pitch + at[1] * image.row_pitch + size_t(at[0]) * image.channels * image.channel_bytes;
  return channel_at(image, image.data + offset, channel);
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

// The texel at or before a point on each axis, and how many 256ths of the way it is to the next.
struct Footprint {
  int first[3], weight[3];
};

template <int rank>
__SIMGPU_DEVICE Footprint footprint_of(const __simgpu_image& image, const float (&point)[rank], bool filters) {
  Footprint found = {};
  for (int axis = 0; axis < rank; ++axis) {
    const double place = image.how.normalizedCoords != 0 ? double(point[axis]) * image.size[axis] : point[axis];
    const double kept = place == place ? fmin(fmax(place, -0x1p30), 0x1p30) : 0;
    const long long fixed = floor(filters ? kept * 256 - 127.5 : kept * 256);
    found.first[axis] = fixed >> 8;
    found.weight[axis] = filters ? fixed & 255 : 0;
  }
  return found;
}

// A GPU splits a weight of 256 along one axis after another, and rounds each share to a whole number.
template <int rank>
__SIMGPU_DEVICE int weight_of(const Footprint& footprint, int corner) {
  int weight = 256;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const int upper = (weight * footprint.weight[axis] + 128) >> 8;
    weight = (corner >> axis & 1) != 0 ? upper : weight - upper;
  }
  return weight;
}

template <int rank>
__SIMGPU_DEVICE unsigned corner_channel(const __simgpu_image& image, const Footprint& footprint, int corner, int layer,
                                        int channel) {
  int at[3] = {0, 0, min(max(layer, 0), image.size[2] - 1)};
  for (int axis = 0; axis < rank; ++axis)
    at[axis] = addressed(image, axis, footprint.first[axis] + (corner >> axis & 1));
  return texel_channel(image, at, channel);
}

template <class T, int rank>
__SIMGPU_DEVICE T sample(cudaTextureObject_t texture, const float (&point)[rank], int layer = 0) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(texture);
  const bool filters = image.how.filterMode == cudaFilterModeLinear;
  const Footprint footprint = footprint_of(image, point, filters);
  return from_channels<T>([&](int channel) {
    double sum = 0;
    for (int corner = 0; corner < 1 << rank; ++corner) {
      const int weight = weight_of<rank>(footprint, corner);
      if (weight == 0) continue;
      const unsigned bits = corner_channel<rank>(image, footprint, corner, layer, channel);
      if (!filters) return bits;
      sum += double(__uint_as_float(bits)) * weight;
    }
    return __float_as_uint(float(sum / 256));
  });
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
  return from_channels<T>([&](int channel) { return texel_channel(image, {index, 0, 0}, channel); });
}

// The four texels come anticlockwise from the lower left.
template <class T>
__SIMGPU_DEVICE T gather(cudaTextureObject_t texture, const float (&point)[2], int channel) {
  const __simgpu_image& image = *reinterpret_cast<const __simgpu_image*>(texture);
  const Footprint footprint = footprint_of(image, point, true);
  return from_channels<T>(
      [&](int place) { return corner_channel<2>(image, footprint, 0x0132 >> 4 * place & 3, 0, channel); });
}

}  // namespace __simgpu

// clang-format off
__SIMGPU_READER(tex1Dfetch, (cudaTextureObject_t texture, int x), (texture, x), __simgpu::fetch<T>(texture, x))
__SIMGPU_READER(tex1D, (cudaTextureObject_t texture, float x), (texture, x), __simgpu::sample<T, 1>(texture, {x}))
__SIMGPU_READER(tex2D, (cudaTextureObject_t texture, float x, float y), (texture, x, y), __simgpu::sample<T, 2>(texture, {x, y}))
__SIMGPU_READER(tex3D, (cudaTextureObject_t texture, float x, float y, float z), (texture, x, y, z), __simgpu::sample<T, 3>(texture, {x, y, z}))
__SIMGPU_READER(tex1DLayered, (cudaTextureObject_t texture, float x, int layer), (texture, x, layer), __simgpu::sample<T, 1>(texture, {x}, layer))
__SIMGPU_READER(tex2DLayered, (cudaTextureObject_t texture, float x, float y, int layer), (texture, x, y, layer), __simgpu::sample<T, 2>(texture, {x, y}, layer))
__SIMGPU_READER(tex2Dgather, (cudaTextureObject_t texture, float x, float y, int channel = 0), (texture, x, y, channel), __simgpu::gather<T>(texture, {x, y}, channel))
__SIMGPU_SURFACE(surf1D, (int x), (x), x, 0, 0)
__SIMGPU_SURFACE(surf2D, (int x, int y), (x, y), x, y, 0)
__SIMGPU_SURFACE(surf3D, (int x, int y, int z), (x, y, z), x, y, z)
__SIMGPU_SURFACE(surf1DLayered, (int x, int layer), (x, layer), x, 0, layer)
__SIMGPU_SURFACE(surf2DLayered, (int x, int y, int layer), (x, y, layer), x, y, layer)
// clang-format on
#undef __SIMGPU_SURFACE
#undef __SIMGPU_READER
#undef __SIMGPU_LIST
