// An NVIDIA GPU's sampling, to the bit. CUDA's textures and OpenCL's images share it.
#pragma once

// clang-format off
enum Addressing { address_wrap, address_clamp, address_mirror, address_border };
enum Filtered { filter_float, filter_half, filter_unorm8, filter_snorm8, filter_unorm16, filter_snorm16 };
// clang-format on

#ifdef __OPENCL_C_VERSION__
// The texel at or before a coordinate, times 256, plus how many 256ths of the way it is to the next if it is filtered.
// `extent` is 0 unless the coordinate is normalised: then it is the most of the width, the height and 4 times the
// depth.
long __simgpu_locate(float coordinate, int size, int extent, int filters, enum Addressing mode);
// The texel that stands for one that may be outside, or -1 for the border.
int __simgpu_address(int index, int size, enum Addressing mode);
// The share in 256 of a corner, which has a bit for each axis, given the 256ths along each.
int __simgpu_weight(int corner, int x, int y, int z);
// The corners are the bits of floats, or for a normalised format integers.
float __simgpu_filter(uint c0, uint c1, uint c2, uint c3, uint c4, uint c5, uint c6, uint c7, int x, int y, int z,
                      enum Filtered format);
#endif
