# The load is masked, and the store is not.
# expect: out-of-bounds
import numpy as np
import triton
import triton.language as tl
from tensors import Tensor


@triton.jit
def negate(cells, count, room: tl.constexpr):
    i = tl.arange(0, room)
    values = tl.load(cells + i, i < count, 0.0)
    tl.store(cells + i, -values)  # <-


cells = Tensor(np.ones(100, "f4"))
negate[(1,)](cells, 100, room=128)
cells.numpy()
