"""An ordinary test of a Numba kernel, which knows nothing of simgpu."""

import numpy as np
from numba import cuda


@cuda.jit
def double(values):
    i = cuda.grid(1)
    if i < values.size:
        values[i] *= 2


def test_each_value_is_doubled():
    values = cuda.to_device(np.arange(100))
    double[4, 32](values)
    assert np.array_equal(values.copy_to_host(), 2 * np.arange(100))
