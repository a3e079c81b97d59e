# A histogram in Numba, with shared memory, atomics and a shuffle, on a stream.
# expect: clean
import numpy as np
from numba import cuda, int32

BINS = 32


@cuda.jit
def histogram(values, counts, swapped):
    own = cuda.shared.array(BINS, int32)
    lane = cuda.threadIdx.x
    own[lane] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(own, values[i] % BINS, 1)
    cuda.syncthreads()
    cuda.atomic.add(counts, lane, own[lane])
    if cuda.blockIdx.x == 0:
        swapped[lane] = cuda.shfl_xor_sync(0xFFFFFFFF, values[lane], 1)


values = np.random.default_rng(1).integers(0, 1000, 999)
stream = cuda.stream()
counts, swapped = cuda.to_device(np.zeros(BINS, "i4"), stream), cuda.device_array(BINS, "i8")
histogram[3, BINS, stream](cuda.to_device(values, stream), counts, swapped)
stream.synchronize()
assert np.array_equal(counts.copy_to_host(), np.bincount(values % BINS))
assert np.array_equal(swapped.copy_to_host(), values[np.arange(BINS) ^ 1])
print("ok")
