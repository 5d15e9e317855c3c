"""The largest eigenvalues of a symmetric operator, by the block Lanczos method."""

from collections.abc import Callable

import numpy as np

from ..checks import Array

Operator = Callable[[Array], Array]  # multiplies a matrix by each column of its argument
TOLERANCE = 1e-8
FEW = 3


def is_small(n: int, d: int) -> bool:
    """Whether a full decomposition is as quick as an iteration."""
    return n <= 100 + 10 * d


def lanczos(
    multiply: Operator, n: int, d: int, steps: int = 2000, blur: float = 0.0, noise: float = 0.0
) -> tuple[Array, Array]:
    """The d largest eigenvalues, falling, and their eigenvectors (n × d).

    It asks for no more than rounding allows: M is known to within `noise`, M⁻¹ to within `blur`.
    """
    if is_small(n, d):
        values, vectors = np.linalg.eigh(multiply(np.eye(n)))
        return values[: -d - 1 : -1], vectors[:, : -d - 1 : -1]
    # b start vectors find up to b copies of a repeated eigenvalue, as a square grid has. A few
    # are quickest; if as many values come out alike, there may be more copies, so start from d.
    if d > FEW:
        values, vectors = _iterate(multiply, n, d, FEW, steps * d // FEW, blur, noise)
        high, low = values[: 1 - FEW], values[FEW - 1 :]
        alike = (1e-3 + 10 * blur * high) * np.abs(high) + 1e-12 * values[0] + noise
        if (high - low > alike).all():
            return values, vectors
    return _iterate(multiply, n, d, d, steps, blur, noise)


def _iterate(
    multiply: Operator, n: int, d: int, b: int, steps: int, blur: float, noise: float
) -> tuple[Array, Array]:
    """Grow a basis from V, MV, M²V, …, where V has b columns, and solve the small problem on it."""
    most = 40 + 8 * b + 2 * d
    basis, T, size = np.empty((most + b, n)), np.zeros((most + b, most + b)), 0
    block = np.linalg.qr(np.random.default_rng(0).random((n, b)) - 0.5)[0].T
    for _ in range(steps):
        basis[size : size + b], size = block, size + b
        V, block = basis[:size], multiply(block.T).T
        T[size - b : size, :size] = overlap = block @ V.T
        Q, R = np.linalg.qr((block - overlap @ V).T)
        values, vectors = np.linalg.eigh(T[:size, :size])
        values, vectors = values[::-1], vectors[:, ::-1]
        residuals = np.linalg.norm(R @ vectors[-b:, :d], axis=0)
        allowed = (TOLERANCE + blur * np.abs(values[:d])) * np.abs(values[:d])
        if size >= d and (residuals <= allowed + noise + 1e-15 * np.abs(values).max()).all():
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
