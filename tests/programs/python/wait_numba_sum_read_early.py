# The host prints a sum in managed memory, which a kernel gathers with atomics, and has not waited for it.
# expect: missing-wait
import numpy as np
from numba import cuda


@cuda.jit
def add_up(values, total):
    cuda.atomic.add(total, 0, values[cuda.grid(1)])


total = cuda.managed_array(1, "i4")
total[0] = 0
values = cuda.to_device(np.arange(64, dtype="i4"))
add_up[2, 32](values, total)
print(total[0])
