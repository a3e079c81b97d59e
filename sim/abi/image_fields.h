// What a kernel can ask of an OpenCL image. The OpenCL C of the device library shares this with the simulator.
#pragma once

enum ImageField {
  // These follow the address in the kernel's argument, 64 bits each. An array's layers are along the next axis.
  image_width,
  image_height,
  image_depth,
  image_row_pitch,
  image_slice_pitch,
  image_channel_order,
  image_channel_type,

  // These are constants, since a kernel is built for its images' formats.
  image_texel_bytes,
  image_is_integer,
  image_has_alpha,
  image_filter_format,
  // The integers that a channel can hold, or 0 and 0 for reals. A normalised channel has the greatest for 1.
  image_least,
  image_greatest,
};
