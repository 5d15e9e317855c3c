"""t-SNE's repulsion between all pairs of points: exact, but never an N × N matrix."""

import numpy as np

from ..checks import Array
from .factor import one_thread

ROWS = 128  # in one block of q, which then stays in the cache


@one_thread()
def repulsion(Y: Array) -> Array:
    """Σ_j q_ij² (y_i − y_j) / Σ_kl q_kl for each point i, with q_ij = 1 / (1 + |y_i − y_j|²)."""
    n, squares = len(Y), np.square(Y).sum(axis=1)
    # 1 + |y_i − y_j|² = a_i · b_j, so a block of it is one product. Seven digits steer well enough.
    a = np.column_stack([1 + squares, -2 * Y, np.ones(n)]).astype(np.float32)
    b = np.column_stack([np.ones(n), Y, squares]).astype(np.float32)
    sums = np.zeros(b.shape)  # Σ_j q_ij² b_j
    for top in range(0, n, ROWS):  # q is symmetric, so the blocks above its diagonal serve twice
        end = top + ROWS
        block = a[top:end] @ b[top:].T
        np.fill_diagonal(block, np.inf)
        np.reciprocal(np.square(block, out=block), out=block)
        sums[top:end] += block @ b[top:]
        sums[end:] += block[:, ROWS:].T @ b[top:end]
    return (sums[:, :1] * Y - sums[:, 1:-1]) / (a * sums).sum()  # as q_ij = q_ij² a_i · b_j
