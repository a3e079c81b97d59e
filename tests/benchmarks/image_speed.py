"""Times a 3x3 filter on an image against the same on a buffer, with all checks on."""

import os
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

from harness.command import SIMGPU

SIDE = 1024
TARGET = 2
SOURCE = """
#define FILTER(read) \
  int x = get_global_id(0), y = get_global_id(1); \
  float4 sum = 0; \
  for (int v = y - 1; v <= y + 1; ++v) \
    for (int u = x - 1; u <= x + 1; ++u) sum += read;
kernel void on_image(read_only image2d_t in, write_only image2d_t out) {
  const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  FILTER(read_imagef(in, edge, (int2)(u, v)))
  write_imagef(out, (int2)(x, y), sum / 9);
}
kernel void on_buffer(global const float4* in, global float4* out) {
  FILTER(in[clamp(v, 0, SIDE - 1) * SIDE + clamp(u, 0, SIDE - 1)])
  out[y * SIDE + x] = sum / 9;
}"""


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(15):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure() -> int:
    import pyopencl as cl

    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    program = cl.Program(context, SOURCE).build(f"-DSIDE={SIDE}", cache_dir=False)
    pixels = np.random.default_rng(1).random((SIDE, SIDE, 4), np.float32)
    shape, copy = (SIDE, SIDE), cl.mem_flags.COPY_HOST_PTR
    rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    images = [cl.Image(context, copy, rgba, shape, hostbuf=pixels) for _ in range(2)]
    buffers = [cl.Buffer(context, copy, hostbuf=pixels) for _ in range(2)]
    on_image, on_buffer = program.on_image, program.on_buffer
    image_seconds = median_seconds(lambda: on_image(queue, shape, (32, 8), *images).wait())
    buffer_seconds = median_seconds(lambda: on_buffer(queue, shape, (32, 8), *buffers).wait())
    from_image, from_buffer = np.empty_like(pixels), np.empty_like(pixels)
    cl.enqueue_copy(queue, from_image, images[1], origin=(0, 0), region=shape)
    cl.enqueue_copy(queue, from_buffer, buffers[1])
    ratio = image_seconds / buffer_seconds
    print(f"image {image_seconds * 1e3:.1f} ms, buffer {buffer_seconds * 1e3:.1f} ms: {ratio:.2f} (target {TARGET})")
    return 0 if ratio <= TARGET and np.array_equal(from_image, from_buffer) else 1


if __name__ == "__main__":
    if sys.argv[1:] != ["measure"]:
        os.execv(SIMGPU, [SIMGPU, "check", "--checks", "all", "--", sys.executable, __file__, "measure"])
    sys.exit(measure())
