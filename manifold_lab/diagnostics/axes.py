"""Choosing axes: skip the eigenvectors that are only functions of earlier ones.

Dsilva, Talmon, Coifman and Kevrekidis (2018), Applied and Computational Harmonic Analysis 44.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..checks import Array, as_array, whole
from ..graph import distinct
from .dimension import spread_sample
from .scores import standard

NEW = 0.6


def axis_novelty(Y: ArrayLike) -> Array:
    Z = _standard_sample(Y)
    return np.array([_residuals(Z[:, :j], Z[:, [j]])[0] for j in range(Z.shape[1])])


def independent_axes(Y: ArrayLike, d: int = 2) -> list[int]:
    Z = _standard_sample(Y)
    spare = list(range(Z.shape[1]))
    chosen: list[int] = []
    for _ in range(whole("d", d, 1, len(spare), f", as Y has {len(spare)} columns")):
        novelty = _residuals(Z[:, chosen], Z[:, spare])
        chosen.append(spare.pop(np.argmax(novelty >= NEW * novelty.max())))
    return sorted(chosen)


def _standard_sample(Y: ArrayLike) -> Array:
    Z = np.column_stack([standard(y) for y in distinct(as_array(Y, "Y"))[0].T])
    Z /= np.maximum(Z.std(axis=0), 1e-300)
    return Z[spread_sample(Z, 1000)]


def _residuals(known: Array, targets: Array) -> Array:
    if not known.any():
        return targets.any(axis=0).astype(float)
    probes = np.arange(0, len(known), len(known) // 201 + 1)
    squares = cdist(known[probes], known, "sqeuclidean")
    weights = np.exp(-np.minimum(squares / (np.median(squares[:, probes]) / 9 + 1e-12), 30))
    weights[np.arange(len(probes)), probes] = 0
    A = np.column_stack([np.ones(len(known)), known])
    gram = (weights @ (A[:, :, None] * A[:, None]).reshape(len(A), -1)).reshape(-1, A.shape[1], A.shape[1])
    gram += (1e-6 * gram[:, :1, :1] + 1e-300) * np.eye(A.shape[1])
    mix = weights * (np.linalg.solve(gram, A[probes, :, None])[..., 0] @ A.T)
    errors = targets[probes] - mix @ targets
    return np.sqrt((errors**2).sum(axis=0) / np.maximum((targets[probes] ** 2).sum(axis=0), 1e-300)).clip(max=1)
