"""Finding d: how fast the number of neighbours grows with their distance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_points
from ..graph import distinct
from ..numerics.neighbors import search
from .scores import standard


@dataclass(frozen=True, eq=False)
class DimensionEvidence:
    k: Array
    estimates: Array
    level: int
    dimension: float
    spectrum: Array


def estimate_dimension(X: ArrayLike) -> float:
    return dimension_evidence(X).dimension


def dimension_evidence(X: ArrayLike) -> DimensionEvidence:
    points = standard(distinct(as_points(X))[0])
    most = min(256, len(points) - 1)
    found = search(points, points[spread_sample(points, 2000)], k=most + 1)
    r = np.array([np.sort(row)[1 : most + 1] for row in np.split(found.data, found.indptr[1:-1])])
    j = np.arange(1, most)
    steps = j * np.diff(np.log(r)).mean(axis=0)
    k = 2 ** np.arange(int(np.log2(most)))
    estimates = np.array([1 / steps[a - 1 : 2 * a - 1].mean() for a in k])
    return DimensionEvidence(k, estimates, 0, float(estimates[2]), np.ones(1))


def spread_sample(points: Array, count: int) -> Array:
    order = np.argsort(np.einsum("ij,ij->i", points, points), kind="stable")
    return order[np.linspace(0, len(points) - 1, min(count, len(points))).astype(int)]
