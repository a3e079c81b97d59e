"""What the program on cuBLAS, cuFFT and cuSPARSE must print, with NumPy for the arithmetic."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

X, Y, U, V = 1.5, -0.5, 1 + 2j, 0.5 - 1j
INDEX = np.arange(1024)
A, B = INDEX * INDEX % 13 / 16 + 2 * (INDEX % 9 < 1), INDEX % 7 - 2.0
ZA, ZB = A.view(complex), B.view(complex)


def laid(cells, shape, steps):
    return as_strided(cells, shape, [step * cells.itemsize for step in steps])


def by_columns(cells, rows, columns, leading):
    return laid(cells, (rows, columns), (1, leading))


def changed(place, result, status=0):
    """`place` picks the output from the real and the complex view of `c`, and `result` maps its old values to new."""
    before = INDEX % 5 + 1.0
    c = before.copy()
    target = place(c, c.view(complex))
    target[...] = result(target.copy())
    return f"{status}, {((c - before) * (1 + INDEX % 17)).sum() / 9:.6g}\n"


def level_1():
    yield changed(lambda c, _: c[:60:3], lambda y: y + X * A[:40:2][::-1])
    yield changed(lambda _, z: z[:40:2], lambda y: X * y)
    yield changed(lambda c, _: c[:20], lambda _: A[:60:3])
    yield changed(lambda c, _: c[:40:2], lambda _: A[:20])
    yield changed(lambda _, z: z[:20], lambda y: X * y - np.conj(U) * ZA[:20])
    yield changed(lambda _, z: z[:1], lambda _: np.vdot(ZA[:30], ZB[:60:2]))
    yield changed(lambda c, _: c[:1], lambda _: np.linalg.norm(ZA[:60:2]))
    yield changed(lambda c, _: c[:1], lambda _: abs(B[:60]).sum())
    yield f"{100 * (A[1:61:2].argmax() + 1)}, 0\n"


def level_2():
    square, upper = by_columns(A, 6, 6, 8), np.triu(by_columns(ZA, 6, 6, 8), 1)
    hermitian = upper + upper.conj().T + np.diag(ZA[:54:9].real)
    yield changed(lambda c, _: c[:21:3], lambda y: X * by_columns(A, 5, 7, 8).T @ B[:10:2] + Y * y)
    yield changed(lambda _, z: by_columns(z, 5, 7, 6), lambda m: m + U * np.outer(ZA[:5], ZB[:14:2].conj()))
    yield changed(lambda _, z: z[:6], lambda y: U * hermitian @ ZB[:6] + V * y)
    yield changed(lambda c, _: by_columns(c, 6, 6, 7), lambda m: m + np.tril(X * np.outer(B[:6], B[:6])))
    yield changed(lambda c, _: c[:12:2], lambda x: (np.tril(square, -1) + np.eye(6)).T @ x)
    yield changed(lambda c, _: c[:6], lambda x: np.linalg.solve(np.triu(square), x))


def level_3():
    def real(c, _):
        return by_columns(c, 5, 6, 10)

    def rank_update(old):
        new = X * by_columns(ZA, 6, 5, 8).conj().T @ by_columns(ZA, 6, 5, 8) + Y * old
        return np.tril(old, -1) + np.triu(new, 1) + np.diag(new.diagonal().real)

    product = by_columns(ZA, 7, 5, 8).conj().T @ by_columns(ZB, 6, 7, 9).T
    yield changed(lambda _, z: by_columns(z, 5, 6, 10), lambda m: U * product + V * m)
    yield "7, 0\n"
    products = by_columns(A, 7, 5, 8).T @ laid(B, (3, 7, 6), (60, 1, 9))
    yield changed(lambda c, _: laid(c, (3, 5, 6), (40, 1, 5)), lambda m: X * products + Y * m)
    square, b = by_columns(A, 6, 6, 8), by_columns(B, 5, 6, 9)
    yield changed(real, lambda m: X * b @ (np.tril(square) + np.tril(square, -1).T) + Y * m)
    yield changed(lambda _, z: by_columns(z, 5, 5, 10), rank_update)
    yield changed(real, lambda _: X * np.triu(square[:5, :5]).T @ b)
    inverse = np.linalg.inv((np.tril(by_columns(ZA, 4, 4, 8), -1) + np.eye(4)).conj().T)
    yield changed(lambda _, z: by_columns(z, 5, 4, 10), lambda m: U * m @ inverse)
    yield changed(real, lambda _: X * by_columns(A, 6, 5, 8).T + Y * b)
    yield changed(real, lambda _: by_columns(A, 5, 6, 8) * B[:12:2])
    listed = laid(A, (2, 5, 7), (100, 1, 8)) @ laid(B[200:], (2, 7, 6), (100, 9, 1))
    yield changed(lambda c, _: laid(c[400:], (2, 5, 6), (100, 1, 10)), lambda m: X * listed + Y * m)
    yield changed(lambda c, _: c[:10], lambda x: A[:50] @ B[:50] * np.array([1, *x[1:]]))


def transforms():
    yield changed(lambda _, z: z[:45].reshape(3, 15), lambda _: 15 * np.fft.ifft(ZA[:45].reshape(3, 15)))
    yield changed(lambda _, z: z[:72].reshape(3, 4, 6), lambda old: np.fft.rfftn(old.view(float)[..., :10]))
    yield changed(lambda c, _: c[:120], lambda _: 120 * A[:120])
    yield changed(lambda _, z: laid(z, (2, 4, 6), (40, 9, 1)), lambda _: np.fft.fft2(laid(ZA, (2, 4, 6), (80, 14, 2))))


def sparse():
    matrix = np.zeros((3, 4))
    matrix[[0, 0, 2, 2, 2], [1, 3, 0, 2, 3]] = A[:5]
    yield changed(lambda c, _: c[:4], lambda y: X * matrix.T @ B[:3] + Y * y)
    yield changed(lambda c, _: laid(c, (3, 5), (7, 1)), lambda m: X * matrix @ laid(B, (5, 4), (6, 1)).T + Y * m)


def math_libraries():
    return "".join([*level_1(), *level_2(), *level_3(), *transforms(), *sparse()])
