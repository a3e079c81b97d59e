// Images. Each texel is an ordinary access, so every check applies to it.
#include "abi/image_fields.h"
#include "library.h"
#include "sampling.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef global void* Image;

// The simulator supplies these. A raw texel has red, green, blue and alpha, as integers or as the bits of floats.
__attribute__((const)) long __simgpu_image_field(Image image, enum ImageField field);
uint4 __simgpu_read_texel(Image image, long offset);
void __simgpu_write_texel(Image image, long offset, uint4 raw);

#define FIELD(name) __simgpu_image_field(image, image_##name)
#define INLINE static __attribute__((always_inline))

// A sampler is its flags.
constant void* __translate_sampler_initializer(int flags) { return (constant void*)(size_t)flags; }
enum { no_sampler = -1 };

INLINE enum Addressing addressing_of(int sampler) {
  const int mode = sampler & 0xe;
  return mode == CLK_ADDRESS_CLAMP ? address_border : mode == CLK_ADDRESS_REPEAT ? address_wrap
       : mode == CLK_ADDRESS_MIRRORED_REPEAT ? address_mirror : address_clamp;
}

INLINE int4 size_of(Image image) { return (int4)(FIELD(width), FIELD(height), FIELD(depth), 1); }

INLINE long offset_of(Image image, int x, int y, int z) {
  return z * FIELD(slice_pitch) + y * FIELD(row_pitch) + x * FIELD(texel_bytes);
}

INLINE bool is_inside(Image image, int4 at, bool writes) {
  const int4 size = size_of(image);
  if (((uint)at.x < (uint)size.x) & ((uint)at.y < (uint)size.y) & ((uint)at.z < (uint)size.z)) return true;
  __simgpu_runtime_outside_image((ulong)image, writes, at.x, at.y, at.z, size.x, size.y, size.z);
  return false;
}

INLINE void require_type(Image image, bool is_integer) {
  if (FIELD(is_integer) != is_integer) __simgpu_runtime_mistake_texels((ulong)image, is_integer);
}

// `rank` axes are sampled, and the next has an array's layers.
INLINE uint4 addressed_texel(Image image, int rank, enum Addressing mode, int4 at) {
  const int4 size = size_of(image);
  const int x = __simgpu_address(at.x, size.x, mode), y = rank > 1 ? __simgpu_address(at.y, size.y, mode) : at.y,
            z = rank > 2 ? __simgpu_address(at.z, size.z, mode) : at.z;
  if ((x | y | z) >= 0) return __simgpu_read_texel(image, offset_of(image, x, y, z));
  const uint one = FIELD(is_integer) ? 1 : FIELD(greatest) != 0 ? FIELD(greatest) : as_uint(1.0F);
  return (uint4)(0, 0, 0, FIELD(has_alpha) ? 0 : one);
}

INLINE uint4 as_read(Image image, uint4 raw) {
  if (FIELD(is_integer) || FIELD(greatest) == 0) return raw;
  const int4 kept = __builtin_elementwise_max(as_int4(raw), (int4)-FIELD(greatest));
  return as_uint4(__builtin_convertvector(kept, float4) / (float)FIELD(greatest));
}

INLINE int layer_in(Image image, int rank, int layer) {
  return __builtin_elementwise_min(__builtin_elementwise_max(layer, 0), size_of(image)[rank] - 1);
}

INLINE uint4 read_at(Image image, int rank, int sampler, int4 at) {
  if (sampler != no_sampler && rank < 3) at[rank] = layer_in(image, rank, at[rank]);
  const bool must_be_inside = sampler == no_sampler || (sampler & 0xe) == CLK_ADDRESS_NONE;
  if (must_be_inside && !is_inside(image, at, false)) return 0;
  return as_read(image, sampler == no_sampler ? __simgpu_read_texel(image, offset_of(image, at.x, at.y, at.z))
                                              : addressed_texel(image, rank, addressing_of(sampler), at));
}

INLINE uint4 sample(Image image, int rank, int sampler, float4 point) {
  const int4 size = size_of(image);
  const int depth = rank == 3 ? 4 * size.z : 0, height = rank > 1 ? size.y : 0;
  const int extent = (sampler & CLK_NORMALIZED_COORDS_TRUE) != 0 ? max(max(size.x, height), depth) : 0;
  const bool filters = (sampler & CLK_FILTER_LINEAR) != 0 && !FIELD(is_integer);
  int4 at = 0, weights = 0;
  if (rank < 3) at[rank] = layer_in(image, rank, convert_int_sat_rte(point[rank]));
  if ((sampler & 0xe) == CLK_ADDRESS_NONE) {
    // A filter's neighbour may be outside, and its point may be on the far edge.
    int4 nearest = at;
#pragma unroll
    for (int axis = 0; axis < rank; ++axis) {
      nearest[axis] = __simgpu_locate(point[axis], size[axis], extent, false, address_border) >> 8;
      if (filters && point[axis] == (extent != 0 ? 1 : size[axis])) --nearest[axis];
    }
    if (!is_inside(image, nearest, false)) return 0;
  }
#pragma unroll
  for (int axis = 0; axis < rank; ++axis) {
    const long place = __simgpu_locate(point[axis], size[axis], extent, filters, addressing_of(sampler));
    at[axis] = place >> 8;
    weights[axis] = place & 255;
  }
  if (!filters) return as_read(image, addressed_texel(image, rank, addressing_of(sampler), at));
  uint4 c[8] = {0}, result;
#pragma unroll
  for (int corner = 0; corner < 1 << rank; ++corner) {
    if (__simgpu_weight(corner, weights.x, weights.y, weights.z) != 0)
      c[corner] = addressed_texel(image, rank, addressing_of(sampler), at + (int4)(corner & 1, corner >> 1 & 1, corner >> 2, 0));
  }
  // OpenCL takes the least signed texel for -1 before it filters, and CUDA only afterwards.
  if (FIELD(filter_format) == filter_snorm8 || FIELD(filter_format) == filter_snorm16) {
#pragma unroll
    for (int corner = 0; corner < 1 << rank; ++corner)
      c[corner] = as_uint4(__builtin_elementwise_max(as_int4(c[corner]), (int4)(FIELD(filter_format) == filter_snorm8 ? -127 : -32767)));
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    result[i] = as_uint(__simgpu_filter(c[0][i], c[1][i], c[2][i], c[3][i], c[4][i], c[5][i], c[6][i], c[7][i], weights.x,
                                        weights.y, weights.z, FIELD(filter_format)));
  }
  return result;
}

INLINE uint4 raw_of_reals(Image image, float4 color) {
  if (FIELD(greatest) == 0) return as_uint4(color);
  const float4 scaled = __builtin_elementwise_rint(color * (float)FIELD(greatest));
  const float4 kept = __builtin_elementwise_min(__builtin_elementwise_max(scaled, (float4)FIELD(least)), (float4)FIELD(greatest));
  return as_uint4(__builtin_convertvector(color == color ? kept : 0, int4));
}

INLINE uint4 raw_of_integers(Image image, long4 color) {
  if (FIELD(greatest) >= INT_MAX) return __builtin_convertvector(color, uint4);
  return __builtin_convertvector(
      __builtin_elementwise_min(__builtin_elementwise_max(color, (long4)FIELD(least)), (long4)FIELD(greatest)), uint4);
}

#define IMAGE __builtin_astype(own, Image)
#define SAMPLER (int)(size_t)__builtin_astype(sampler, constant void*)
#define FROM_float(bits) as_float4(bits)
#define FROM_half(bits) __builtin_convertvector(as_float4(bits), half4)
#define FROM_int(bits) as_int4(bits)
#define FROM_uint(bits) bits
#define RAW_OF_REALS raw_of_reals(IMAGE, __builtin_convertvector(color, float4))
#define RAW_OF_INTEGERS raw_of_integers(IMAGE, __builtin_convertvector(color, long4))
// F(suffix, type, whether it is an integer, its color as a raw texel, ...)
#define EACH_COLOR(F, ...)                                                                    \
  F(f, float, false, RAW_OF_REALS, __VA_ARGS__) F(h, half, false, RAW_OF_REALS, __VA_ARGS__)  \
  F(i, int, true, RAW_OF_INTEGERS, __VA_ARGS__) F(ui, uint, true, RAW_OF_INTEGERS, __VA_ARGS__)

// Coordinates of each length, as four.
#define FOUR_(T) (T##4)(at, 0, 0, 0)
#define FOUR_2(T) (T##4)(at, 0, 0)
#define FOUR_4(T) (T##4)(at.xyz, 0)

#define READ(suffix, T, is_integer, raw, Type, N, rank)                  \
  BUILTIN T##4 read_image##suffix(Type own, int##N at) {                 \
    require_type(IMAGE, is_integer);                                     \
    return FROM_##T(read_at(IMAGE, rank, no_sampler, FOUR_##N(int)));    \
  }

#define SAMPLE(suffix, T, is_integer, raw, Type, N, rank)                        \
  BUILTIN T##4 read_image##suffix(Type own, sampler_t sampler, int##N at) {      \
    require_type(IMAGE, is_integer);                                             \
    return FROM_##T(read_at(IMAGE, rank, SAMPLER & 0xff, FOUR_##N(int)));        \
  }                                                                              \
  BUILTIN T##4 read_image##suffix(Type own, sampler_t sampler, float##N at) {    \
    require_type(IMAGE, is_integer);                                             \
    return FROM_##T(sample(IMAGE, rank, SAMPLER, FOUR_##N(float)));              \
  }

#define WRITE(suffix, T, is_integer, raw, Type, N, rank)                                                        \
  BUILTIN void write_image##suffix(Type own, int##N at, T##4 color) {                                           \
    const int4 place = FOUR_##N(int);                                                                           \
    require_type(IMAGE, is_integer);                                                                            \
    if (is_inside(IMAGE, place, true)) __simgpu_write_texel(IMAGE, offset_of(IMAGE, place.x, place.y, place.z), raw); \
  }

#define QUERY(Result, name, type, value)                                                      \
  BUILTIN Result get_image_##name(read_only type own) { const Image image = IMAGE; return value; }  \
  BUILTIN Result get_image_##name(write_only type own) { const Image image = IMAGE; return value; } \
  BUILTIN Result get_image_##name(read_write type own) { const Image image = IMAGE; return value; }

#define UNSAMPLED(type, N, rank)                                                                  \
  EACH_COLOR(READ, read_only type, N, rank) EACH_COLOR(READ, read_write type, N, rank)            \
  EACH_COLOR(WRITE, write_only type, N, rank) EACH_COLOR(WRITE, read_write type, N, rank)         \
  QUERY(int, width, type, FIELD(width)) QUERY(int, channel_order, type, FIELD(channel_order))     \
  QUERY(int, channel_data_type, type, FIELD(channel_type))
#define SAMPLED(type, N, rank) UNSAMPLED(type, N, rank) EACH_COLOR(SAMPLE, read_only type, N, rank)

UNSAMPLED(image1d_buffer_t, , 1)
SAMPLED(image1d_t, , 1)
SAMPLED(image1d_array_t, 2, 1)
SAMPLED(image2d_t, 2, 2)
SAMPLED(image2d_array_t, 4, 2)
SAMPLED(image3d_t, 4, 3)

QUERY(int, height, image2d_t, FIELD(height))
QUERY(int, height, image2d_array_t, FIELD(height))
QUERY(int, height, image3d_t, FIELD(height))
QUERY(int, depth, image3d_t, FIELD(depth))
QUERY(int2, dim, image2d_t, size_of(image).xy)
QUERY(int2, dim, image2d_array_t, size_of(image).xy)
QUERY(int4, dim, image3d_t, (int4)(size_of(image).xyz, 0))
QUERY(size_t, array_size, image1d_array_t, FIELD(height))
QUERY(size_t, array_size, image2d_array_t, FIELD(depth))
