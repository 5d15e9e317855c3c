"""The largest eigenvalues of a symmetric operator, by the block Lanczos method."""

from collections.abc import Callable

import numpy as np

from ..checks import Array

Operator = Callable[[Array], Array]  # multiplies a matrix by each column of its argument
TOLERANCE = 1e-8


def is_small(n: int, d: int) -> bool:
    """Whether a full decomposition is as quick as an iteration."""
    return n <= 100 + 10 * d


def lanczos(
    multiply: Operator, n: int, d: int, steps: int = 2000, blur: float = 0.0, noise: float = 0.0
) -> tuple[Array, Array]:
    """The d largest eigenvalues, falling, and their eigenvectors (n × d).

    Grows a basis from V, MV, M²V, … and solves the small problem on it. One start vector can
    miss a repeated eigenvalue, as a square grid has; the d columns of V cannot.
    It asks for no more than rounding allows: M is known to within `noise`, M⁻¹ to within `blur`.
    """
    if is_small(n, d):
        values, vectors = np.linalg.eigh(multiply(np.eye(n)))
        return values[: -d - 1 : -1], vectors[:, : -d - 1 : -1]
    most = 40 + 8 * d
    basis, T, size = np.empty((most + d, n)), np.zeros((most + d, most + d)), 0
    block = np.linalg.qr(np.random.default_rng(0).random((n, d)) - 0.5)[0].T
    for _ in range(steps):
        basis[size : size + d], size = block, size + d
        V, block = basis[:size], multiply(block.T).T
        T[size - d : size, :size] = overlap = block @ V.T
        Q, R = np.linalg.qr((block - overlap @ V).T)
        values, vectors = np.linalg.eigh(T[:size, :size])
        values, vectors = values[::-1], vectors[:, ::-1]
        residuals = np.linalg.norm(R @ vectors[-d:, :d], axis=0)
        allowed = (TOLERANCE + blur * np.abs(values[:d])) * np.abs(values[:d])
        if (residuals <= allowed + noise + 1e-15 * np.abs(values).max()).all():
            return values[:d], V.T @ vectors[:, :d]
        block = _orthonormal(Q.T, V)
        if size >= most:  # start again from the best half
            size = most // 2
            basis[:size], T[:size, :size] = vectors[:, :size].T @ V, np.diag(values[:size])
    raise ValueError(
        f"The eigenvalues at the cut after d={d} lie too close together to be told apart. "
        "Try another d, or larger neighbourhoods."
    )


def without(u: Array, V: Array) -> Array:
    """The columns of V, less their parts along the unit vector u."""
    return V - ((u @ V)[:, None] * u).T


def _orthonormal(block: Array, V: Array) -> Array:
    """Remove what rounding left of V in the block: much, if the block was nearly used up."""
    for _ in range(3):
        overlap = block @ V.T
        block = block - overlap @ V
        if np.abs(overlap).max() < 1e-8:
            break
        block = np.linalg.qr(block.T)[0].T
    return block
