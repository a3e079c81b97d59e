"""What the program on tensor cores must print, by the register layouts of the PTX manual."""

import numpy as np

LANES = np.arange(32)
# What NVIDIA's own header gave on a host.
FP8 = """\
00 00 00 00 00 0
01 01 14 14 76 0.00195312
2a 2a 35 35 7e 0.3125
d8 d8 cc cc 84 -16
5a 5a 4d 4d 84 20
7e 7e 5f 5f 88 448
7f 7e 5f 5f 88 448
7f 7e 7c 7b 8f 448
7f 7e 7c 7b fe 448
7f 7f 7f 7f ff nan
"""


def by_fragments(m, n, k, a_by_rows, b_by_rows):
    cells = np.arange(1024).reshape(32, 32)
    a, b, c = cells * 7 % 5, cells * cells % 11 % 4, cells % 9
    c[:m, :n] = (a if a_by_rows else a.T)[:m, :k] @ (b if b_by_rows else b.T)[:k, :n] + c.T[:m, :n]
    return (c * (cells * cells + 1)).sum()


def small(seed, elements):
    return (LANES[:, None] * 5 + seed * 3 + np.arange(elements) ** 2) % 7 - 3


def words(seed):
    return (LANES * 0x9E3779B9 + seed * 0x85EBCA6B).astype(np.uint32)


def tile(register):
    """Eight rows, each held by four lanes in turn."""
    return register.reshape(8, -1).astype(np.int64)


def multiplied(a, b, c):
    """Each is a list of registers. The result has a row for each lane."""
    left = np.hstack([np.vstack([tile(each) for each in a[at : at + 2]]) for at in range(0, len(a), 2)])
    product = left @ np.hstack([tile(each) for each in b]).T
    return np.hstack([half.reshape(32, 2) for half in np.split(product, len(product) // 8)]) + c


def digest(values):
    return (values.astype(np.int64) * (LANES[:, None] ** 2 * 4 + np.arange(values.shape[1]) + 1)).sum()


def tensor_cores():
    shapes = [(16, 16, 16, 1, 0), (32, 8, 16, 0, 1), (8, 32, 16, 1, 1), (16, 16, 16, 0, 0), (16, 16, 8, 1, 0)]
    digests = [by_fragments(*shape) for shape in [*shapes, (8, 8, 4, 1, 0)]]
    first = np.column_stack([LANES * 0 + 1, LANES * 0 + 2, LANES * 0 + 3, LANES])
    forms = [[small(seed, elements) for seed in range(6)] for elements in (1, 2, 2, 4)]
    forms.append([words(seed).view(np.int8 if seed < 4 else np.uint8) for seed in range(6)])
    digests += [digest(multiplied(registers[:4], registers[4:], first)) for registers in forms]
    halves = multiplied([small(0, 2), small(1, 2)], [small(2, 2)], np.hstack([small(7, 2), small(8, 2)]))
    digests.append(digest(halves.astype(np.float16).view(np.uint32)))
    digests.append(digest(multiplied([LANES + 1], [LANES % 5 + 2], first[:, ::3])))
    rows = np.zeros((16, 8), np.uint16)
    rows[np.arange(16) * 3 % 16] = np.concatenate([words(1), words(2)]).view(np.uint16).reshape(16, 8)
    digests.append(digest(np.column_stack([each.T.ravel().view(np.uint32) for each in np.split(rows, 2)])))
    digests.append(digest(rows[:8].ravel().view(np.uint32)[:, None]))
    return "".join(f"{index}: {value % 2**32}\n" for index, value in enumerate(digests)) + FP8
