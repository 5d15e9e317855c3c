"""Choosing axes: skip the eigenvectors that are only functions of earlier ones.

After Dsilva, Talmon, Coifman and Kevrekidis (2018), Applied and Computational Harmonic Analysis 44.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..checks import Array, as_array, check_int
from ..curvature.nearby import spread_sample
from ..graph import distinct

NEW = 0.5  # a column is a new direction if its residual is at least this
LATER = 0.88  # what a column is worth beside the one before it, which is smoother
ROWS, PROBES = 1000, 250  # the rows that predict, and those predicted: enough for two digits


def axis_novelty(Y: ArrayLike) -> Array:
    """For each column of Y, the share of its spread that the new columns before it do not predict.

    It is near 1 for a new direction, and near 0 for a function of earlier ones, or a constant.
    """
    Z = _standard_sample(Y)
    novelty = _residuals(Z[:, :0], Z)
    for j in range(1, Z.shape[1]):
        if novelty[j - 1] >= NEW:
            novelty[j:] = _residuals(Z[:, :j][:, novelty[:j] >= NEW], Z[:, j:])
    return novelty


def independent_axes(Y: ArrayLike, d: int = 2) -> list[int]:
    """The indices, rising, of d early columns of Y that do not predict one another.

    Give Y columns to spare: ``Y = laplacian_eigenmaps(X, d=10).Y``, then draw
    ``Y[:, independent_axes(Y)]``. If too few are new, the least predictable make up the number.
    """
    Z = _standard_sample(Y)
    spare = list(range(Z.shape[1]))
    chosen: list[int] = []
    for _ in range(check_int("d", d, 1, len(spare), f", as Y has {len(spare)} columns")):
        novelty = _residuals(Z[:, chosen], Z[:, spare])
        worth = np.where(novelty >= min(NEW, novelty.max()), novelty * LATER ** np.array(spare), 0)
        chosen.append(spare.pop(worth.argmax()))
    return sorted(chosen)


def _standard_sample(Y: ArrayLike) -> Array:
    """Up to ROWS distinct rows of Y, with each column of variance 1, or zero if it is constant."""
    Y = as_array(Y, "Y")
    span = np.ptp(Y, axis=0)
    span[span <= 1e-13 * np.abs(Y).max(axis=0)] = np.inf
    Z = distinct(np.round((Y - Y.min(axis=0)) / span, 6))[0]
    Z = (Z - Z.mean(axis=0)) / np.maximum(Z.std(axis=0), 1e-12)
    return Z[spread_sample(Z, ROWS)]


def _residuals(known: Array, targets: Array) -> Array:
    """|y − ŷ| / |y| for each target y, where ŷ is a local linear fit to the known columns."""
    if not known.any():
        return targets.any(axis=0).astype(float)
    n, probes = len(known), np.arange(0, len(known), len(known) // (PROBES + 1) + 1)
    squares = cdist(known[probes], known, "sqeuclidean")
    near = min(n - 1, max(6, n // 40))  # the kernel is as wide as this many neighbours
    weights = np.exp(-np.minimum(squares / (np.partition(squares, near)[:, [near]] + 1e-12), 30))
    weights[np.arange(len(probes)), probes] = 0  # no point helps to predict itself
    A = np.column_stack([np.ones(n), known])
    gram = np.tensordot(weights, A[:, :, None] * A[:, None], 1)  # Aᵀ diag(weights) A, by probe
    gram += 1e-8 * gram[:, :1, :1] * np.eye(A.shape[1])
    fitted = (weights * (np.linalg.solve(gram, A[probes, :, None])[..., 0] @ A.T)) @ targets
    error, size = np.linalg.norm([targets[probes] - fitted, targets[probes]], axis=1)
    return np.minimum(error / np.maximum(size, 1e-12), 1)
