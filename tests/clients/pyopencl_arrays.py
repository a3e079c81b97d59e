"""PyOpenCL's arrays against NumPy. With an argument, its `local_barrier()` also fences global memory."""

import sys

import numpy as np
import pyopencl as cl
from pyopencl import array, clmath, clrandom, scan


def main() -> None:
    if sys.argv[1:]:
        scan.SCAN_INTERVALS_SOURCE = scan.SCAN_INTERVALS_SOURCE.replace(
            "local_barrier();", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
        )
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    rng = np.random.default_rng(1)
    reals = rng.random(10_007, dtype=np.float32)
    whole = rng.integers(0, len(reals), len(reals), dtype=np.int32)
    x, n = array.to_device(queue, reals), array.to_device(queue, whole)

    assert np.allclose((2 * x + x * x - 1 / (x + 1)).get(), 2 * reals + reals * reals - 1 / (reals + 1), atol=1e-6)
    assert np.allclose(clmath.exp(x[5:100]).get(), np.exp(reals[5:100]))
    assert np.allclose((x.astype(np.complex128) * (1 + 2j)).conj().get(), reals * np.complex128(1 - 2j))
    assert np.isclose(array.dot(x, x).get(), reals @ reals)
    assert (array.sum(n).get(), array.max(n).get()) == (whole.sum(), whole.max())
    assert np.array_equal(array.take(x, n).get(), reals[whole])
    assert np.array_equal(
        array.concatenate([n[:9], array.arange(queue, 3, dtype=np.int32)]).get()[8:], [whole[8], 0, 1, 2]
    )
    assert np.array_equal(array.cumsum(n).get(), whole.cumsum())
    assert 0.48 < clrandom.PhiloxGenerator(queue.context, seed=1).uniform(queue, 10_000, np.float32).get().mean() < 0.52
    print("right")


if __name__ == "__main__":
    main()
