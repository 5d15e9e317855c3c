"""Finding d: on a manifold of d dimensions, the number of points within r grows as r^d."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, as_points
from ..graph import distinct
from ..numerics.batches import centred_and_scaled, principal_coordinates
from ..numerics.neighbors import search


@dataclass(frozen=True, eq=False)
class DimensionEvidence:
    """The dimension as seen at each scale.

    Attributes
    ----------
    k, estimates : (scales,). Each estimate uses the neighbours from the (k / 4)-th to the k-th.
    level_k, dimension : the scale at which the estimate is level, and its value there.
    spectrum : local PCA at that scale: each direction's mean share of a patch's variance, falling.
    """

    k: Array
    estimates: Array
    level_k: int
    dimension: float
    spectrum: Array


def estimate_dimension(X: ArrayLike) -> float:
    """The dimension of the manifold that X (N × m) lies on. Round it to get d."""
    return dimension_evidence(X).dimension


def dimension_evidence(X: ArrayLike) -> DimensionEvidence:
    """Estimate the dimension by maximum likelihood at each scale, and read it where it is level.

    If r_j is the distance to a point's j-th neighbour, j log(r_j+1 / r_j) has mean 1 / d.

    Levina and Bickel (2004), Advances in Neural Information Processing Systems 17.
    """
    points = centred_and_scaled(distinct(as_points(X))[0])
    if len(points) < 5:
        raise ValueError(f"X has {len(points)} distinct points, but a dimension needs at least 5.")
    k = 2 ** np.arange(2, int(np.log2(np.clip(len(points) // 4, 4, 256))) + 1)
    probes = points[spread_sample(points, 2000)]
    found = search(points, probes, k=k[-1] + 1)
    r = rising(found, k[-1] + 1)[:, 1:]  # the nearest point to a probe is itself
    growth = np.arange(1, k[-1]) * np.diff(np.log(r)).mean(axis=0)
    inverses = np.array([growth[last // 4 - 1 : last - 1].mean() for last in k])
    if inverses.max() < 1e-6:
        raise ValueError("The neighbours of each point of X are equally far: it has no dimension.")
    estimates = 1 / np.maximum(inverses, 1 / points.shape[1])  # no more than the space has
    level = _level(1 / np.maximum(inverses, 1e-6))
    size = min(max(k[level], 32), k[-1])
    nearest = [found[[i]] for i in range(0, len(probes), len(probes) // 100 + 1)]
    spectrum = _local_pca(points[[row.indices[row.data.argsort()[: size + 1]] for row in nearest]])
    return DimensionEvidence(k, estimates, int(k[level]), float(estimates[level]), spectrum)


def spread_sample(points: Array, count: int) -> Array:
    """Indices of up to `count` centred points, from the middle outwards, whatever the row order."""
    order = np.argsort(np.einsum("ij,ij->i", points, points), kind="stable")
    count = min(count, len(points))
    return order[(2 * np.arange(count) + 1) * len(points) // (2 * count)]


def rising(lengths: sparse.csr_array, k: int) -> Array:
    """The k least entries of each row, in order."""
    return np.array([np.sort(row)[:k] for row in np.split(lengths.data, lengths.indptr[1:-1])])


def _level(estimates: Array) -> int:
    """The place of the lower of two successive estimates that agree best."""
    if len(estimates) == 1:
        return 0
    lower = np.minimum(estimates[:-1], estimates[1:])
    cost = np.abs(np.diff(np.log(estimates)))
    cost += 0.2 * np.log(estimates[:-1])  # noise, and the whole shape, make false levels above d
    cost += 10 * (lower < 0.8)  # a scale that spans the gaps between clumps
    first = int(np.argmax(cost <= cost.min() + 0.03))  # within chance: the least bent scale wins
    return first + int(estimates[first : first + 2].argmin())


def _local_pca(patches: Array) -> Array:
    variances = principal_coordinates(patches - patches.mean(axis=1, keepdims=True), 0)[0]
    return (variances / np.maximum(variances.sum(axis=1, keepdims=True), 1e-300)).mean(axis=0)
