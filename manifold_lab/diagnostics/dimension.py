"""Finding the dimension: on a manifold of d dimensions, the points within r grow as r^d."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import Array, Refusal, as_points, warn
from ..curvature.nearby import burst_radius, rising, spread_sample
from ..graph import DEFAULT_K, distinct
from ..numerics.batches import centred_and_scaled, principal_coordinates
from ..numerics.neighbors import search

PROBES, PATCHES = 2000, 100  # the points that the estimates, and local PCA, are averaged over
WIDEST = 256       # neighbours at the largest scale; never over a quarter of the points
LEAST_PATCH = 32   # neighbours that local PCA needs to tell a spectrum from chance
LEAST_BURSTS = 30  # fewer are clusters: too few to show a manifold, and each has its own
LEVEL = 0.05       # a plateau is three successive estimates that differ by this share,
SAME = 0.3         # or by too little to change the whole number
STEADY = 1.45      # edges and bends alone make the estimates drift by this factor
PREFER_LOW = 0.2   # noise, and the whole shape, make false levels, and those lie above d
CHANCE = 0.03      # of levels this nearly equal, the smallest scale is the least bent
GAPS = 0.8         # an estimate below this comes from the gaps between clumps


@dataclass(frozen=True, eq=False)
class DimensionEvidence:
    """The dimension as seen at each scale.

    Attributes
    ----------
    k, estimates : (scales,). Each estimate uses the neighbours from the (k / 4)-th to the k-th.
    level_k, dimension : the scale at which the estimate is most nearly level, and its value there.
    spectrum : local PCA at that scale: each direction's mean share of a patch's variance, falling.
    range : the least and greatest estimate if there is no plateau at that scale; else None.
    bursts : the number of bursts of near-copies, whose means stood in for the points; or 0.
    """

    k: Array
    estimates: Array
    level_k: int
    dimension: float
    spectrum: Array
    range: tuple[float, float] | None
    bursts: int = 0


def estimate_dimension(X: ArrayLike) -> float:
    """The dimension of the manifold that X (N × m) lies on. It warns if no one number holds."""
    found = dimension_evidence(X)
    if found.range:
        warn(
            "The dimension depends on the scale: it ranges from {:.1f} to {:.1f}, with no plateau. "
            "Quote that range, and see plots.dimension_evidence(X).".format(*found.range)
        )
    return found.dimension


def dimension_evidence(X: ArrayLike) -> DimensionEvidence:
    """Estimate the dimension by maximum likelihood at each scale, and read it where it is level.

    If r_j is the distance to a point's j-th neighbour, j log(r_j+1 / r_j) has mean 1 / d. That
    holds for points that fall independently, so a burst of near-copies is replaced by its mean.

    Levina and Bickel (2004), Advances in Neural Information Processing Systems 17.
    """
    points = centred_and_scaled(distinct(as_points(X))[0])
    if len(points) < 5:
        raise Refusal(f"X has {len(points)} distinct points, but a dimension needs at least 5.")
    k = 2 ** np.arange(2, int(np.log2(np.clip(len(points) // 4, 4, WIDEST))) + 1)
    found = search(points, points[spread_sample(points, PROBES)], k=k[-1] + 1)
    r = rising(found, k[-1] + 1)[:, 1:]  # the nearest point to a probe is itself
    if (radius := burst_radius(r)) and LEAST_BURSTS <= len(means := burst_means(points, radius)):
        return replace(dimension_evidence(means), bursts=len(means))
    growth = np.arange(1, k[-1]) * np.diff(np.log(r)).mean(axis=0)
    inverses = np.array([growth[last // 4 - 1 : last - 1].mean() for last in k])
    if inverses.max() < 1e-6:
        raise Refusal("The neighbours of each point of X are equally far: it has no dimension.")
    estimates = 1 / np.maximum(inverses, 1 / points.shape[1])  # no more than the space has
    level = _level(1 / np.maximum(inverses, 1e-6))
    spectrum = _local_pca(points, found, min(max(k[level], LEAST_PATCH), k[-1]))
    return DimensionEvidence(
        k, estimates, int(k[level]), float(estimates[level]), spectrum, _range(estimates, level)
    )


def burst_means(points: Array, radius: float) -> Array:
    """The mean of each group of points that steps shorter than the radius join."""
    steps = search(points, k=min(DEFAULT_K, len(points) - 1))
    steps.data = steps.data < radius
    steps.eliminate_zeros()
    bursts = connected_components(steps, directed=False)[1]
    shares = 1 / np.bincount(bursts)[bursts]
    return sparse.csr_array((shares, (bursts, np.arange(len(points))))) @ points


def _level(estimates: Array) -> int:
    """The place of the lower of two successive estimates that agree best."""
    if len(estimates) == 1:
        return 0
    cost = np.abs(np.diff(np.log(estimates))) + PREFER_LOW * np.log(estimates[:-1])
    cost[np.minimum(estimates[:-1], estimates[1:]) < GAPS] += 10  # a last resort
    first = int(np.argmax(cost <= cost.min() + CHANCE))
    return first + int(estimates[first : first + 2].argmin())


def _range(estimates: Array, level: int) -> tuple[float, float] | None:
    """The span of the estimates, unless the level is part of a plateau."""
    around = estimates[max(0, level - 2) : level + 3]
    runs = np.lib.stride_tricks.sliding_window_view(around, min(3, len(around)))
    plateau = np.ptp(runs, axis=1).min() <= max(LEVEL * estimates[level], SAME)
    low, high = float(estimates.min()), float(estimates.max())
    return None if plateau or high < STEADY * low else (low, high)


def _local_pca(points: Array, found: sparse.csr_array, size: int) -> Array:
    """The mean share of each principal direction, in patches of some of the probes' neighbours."""
    rows = [found[[i]] for i in range(0, found.shape[0], found.shape[0] // PATCHES + 1)]
    patches = points[[row.indices[row.data.argsort()[: size + 1]] for row in rows]]
    variances = principal_coordinates(patches - patches.mean(axis=1, keepdims=True), 0)[0]
    return (variances / np.maximum(variances.sum(axis=1, keepdims=True), 1e-300)).mean(axis=0)
