#include <simgpu/kernel.h>

// Counts the pixels that are brighter than the threshold.
kernel void count_bright(SIMGPU_DENSE2D(const uchar, image), uchar threshold, global uint* count) {
  const size_t column = get_global_id(0), row = get_global_id(1);
  if (row >= SIMGPU_HEIGHT(image) || column >= SIMGPU_WIDTH(image)) return;
  if (SIMGPU_AT(image, row, column) > threshold) atomic_inc(count);
}
