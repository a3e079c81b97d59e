"""What the programs on graphs, Thrust and textures must print, by the rules of CUDA's manuals."""

from itertools import product

import numpy as np

CAPTURE_ERRORS = """\
cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal): cudaErrorStreamCaptureUnsupported
cudaStreamEndCapture(first, &graph): cudaErrorIllegalState
cudaStreamSynchronize(first): cudaErrorStreamCaptureUnsupported
{0}cudaMalloc(&cells, 4): cudaErrorStreamCaptureUnsupported
{0}cudaMemsetAsync(a, 0, 4, 0): cudaErrorStreamCaptureImplicit
{0}cudaDeviceSynchronize(): cudaErrorStreamCaptureUnsupported
{0}cudaEventSynchronize(event): cudaErrorCapturedEvent
{0}cudaStreamEndCapture(first, &graph): cudaErrorStreamCaptureUnjoined
""".format("cudaStreamEndCapture(first, &graph): cudaErrorStreamCaptureInvalidated\n")


def graphs():
    sums = [f"captured: {32 * a * 2 * launch}\n" for launch, a in enumerate([1, 3, 10, 15, 5, 5], 1)]
    sums.insert(3, "cudaGraphExecUpdate(exec, outer, &info): cudaErrorGraphExecUpdateFailure\n")
    cells = np.arange(640)
    for _ in range(3):
        tiles = np.roll(cells, -100).reshape(-1, 64)
        cells = ((tiles + tiles.sum(1, keepdims=True) + tiles[:, 37:38]) % 1009).ravel()
    return (
        f"6 nodes, 2 roots, 5 edges\n{''.join(sums)}{CAPTURE_ERRORS}the pool has 0 in use, and had 4096\n"
        f"rotated: {cells[0]} {cells[333]} {cells[639]}\n"
        "cudaLaunchKernelEx(&how, rotate, cells, 0): cudaErrorCooperativeLaunchTooLarge\n"
    )


def thrust_and_cub():
    keys, threads = np.sort(np.arange(20000) * 7919 % 4001).cumsum(), np.arange(64)
    mirrored = (keys[1024:][:320].reshape(5, 64) % 100 * (threads % 32))[:, ::-1]
    return f"{keys[-1]} {keys[777]} {keys[-1]} {(mirrored * threads).sum()}\n"


def sampled(texels, rank, mode, filters):
    """`texels` is indexed by x, y and z. An axis beyond the rank holds layers."""
    reads = np.arange(128)
    axes = []
    for size, factor in zip(texels.shape[:rank], (2654435761, 2246822519, 3266489917), strict=False):
        place = ((reads * factor % 2**32 >> 16) - 16384) * size / 32768 - 0.5 * filters
        first = np.floor(place).astype(int)
        axes.append([(first, 1 - (place - first) * filters), (first + 1, (place - first) * filters)])
    padded = np.pad(texels, [(16, 16)] * rank + [(0, 0)] * (texels.ndim - rank), mode)
    layers = [np.minimum(reads % 7, 4)] * (texels.ndim - rank)
    return sum(
        padded[(*(index + 16 for index, _ in corner), *layers)] * np.prod([weight for _, weight in corner], 0)
        for corner in product(*axes)
    )


def textures():
    squares = (np.arange(330) ** 2).reshape(5, 6, 11).T
    floats, integers = squares * 31 % 509 / 256 - 1, squares * 977
    arrays = {
        "nearest floats": floats,
        "filtered floats": floats,
        "filtered bytes": integers.astype(np.uint8) / 255,
        "filtered shorts": np.maximum(integers.astype(np.int16) / 32767, -1),
    }

    def line(name, texels, rank):
        modes = ("edge", "constant", "wrap", "symmetric")
        values = np.concatenate([sampled(texels, rank, mode, "nearest" not in name) for mode in modes])
        return f"{name} of rank {texels.ndim}:{''.join(f' {value:.5f}' for value in values)}\n"

    lines = [
        line(name, texels[(..., *[0] * (3 - rank))], rank) for rank in (1, 2, 3) for name, texels in arrays.items()
    ]
    lines += [
        line("layers", floats, 2),
        line("nearest bytes", np.maximum(integers.astype(np.int8)[..., 0] / 127, -1), 2),
    ]
    return "".join(lines) + "cudaErrorInvalidFilterSetting\n4 10002, -10 2004, 2002 3002 3001 2001\n"
