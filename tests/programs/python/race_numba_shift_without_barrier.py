# Each thread reads its neighbour's shared cell with no barrier after the write. The kernel does not ask for lines.
# expect: data-race
import numpy as np
from numba import cuda, float32


@cuda.jit
def rotate(cells):
    tile = cuda.shared.array(64, float32)
    i = cuda.threadIdx.x
    tile[i] = cells[i]  # <-
    cells[i] = tile[(i + 1) % 64]  # <-


cells = cuda.to_device(np.arange(64, dtype="f4"))
rotate[1, 64](cells)
cuda.synchronize()
