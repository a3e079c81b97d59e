# The layers of a network, in Triton: a product of halves with a ragged edge, a layer norm, a softmax and a dropout.
# expect: clean
import numpy as np
import triton
import triton.language as tl
from tensors import Tensor


@triton.jit
def product(a, b, c, height, width, depth, side: tl.constexpr):
    span = tl.arange(0, side)
    y, x = tl.program_id(0) * side + span[:, None], tl.program_id(1) * side + span[None, :]
    total = tl.zeros((side, side), tl.float32)
    for k in tl.range(0, depth, side, num_stages=3):
        left = tl.load(a + y * depth + k + span[None, :], (y < height) & (k + span[None, :] < depth), 0.0)
        right = tl.load(b + (k + span[:, None]) * width + x, (x < width) & (k + span[:, None] < depth), 0.0)
        total += tl.dot(left, right)
    tl.store(c + y * width + x, total, (y < height) & (x < width))


@triton.jit
def norm_and_softmax(cells, width, room: tl.constexpr):
    x = tl.arange(0, room)
    row = cells + tl.program_id(0) * width + x
    values = tl.load(row, x < width, 0.0)
    centred = tl.where(x < width, values - tl.sum(values) / width, 0.0)
    normal = tl.where(x < width, centred / tl.sqrt(tl.sum(centred * centred) / width), -float("inf"))
    powers = tl.exp(normal - tl.max(normal))
    tl.store(row, powers / tl.sum(powers), x < width)


@triton.jit
def dropout(cells, count, seed, room: tl.constexpr):
    i = tl.program_id(0) * room + tl.arange(0, room)
    tl.store(cells + i, tl.where(tl.rand(seed, i) < 0.5, 2 * tl.load(cells + i, i < count), 0.0), i < count)


HEIGHT, WIDTH, DEPTH = 40, 48, 80
rng = np.random.default_rng(1)
a, b = (rng.integers(-4, 5, shape).astype("f2") for shape in ((HEIGHT, DEPTH), (DEPTH, WIDTH)))
out = Tensor(np.zeros((HEIGHT, WIDTH), "f4"))
product[(2, 2)](Tensor(a), Tensor(b), out, HEIGHT, WIDTH, DEPTH, side=32)
expected = a.astype("f4") @ b.astype("f4")
assert np.array_equal(out.numpy(), expected)

norm_and_softmax[(HEIGHT,)](out, WIDTH, room=64)
expected = np.exp((expected - expected.mean(1, keepdims=True)) / expected.std(1, keepdims=True))
expected /= expected.sum(1, keepdims=True)
assert np.allclose(out.numpy(), expected, rtol=1e-4)

dropout[(4,)](out, HEIGHT * WIDTH, 7, room=512)
kept = out.numpy() != 0
assert 0.45 < kept.mean() < 0.55
assert np.allclose(out.numpy()[kept], 2 * expected[kept], rtol=1e-4)
print("ok")
