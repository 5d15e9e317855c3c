"""The surface near each point: its dimension, its tangent plane, and how it curves.

`near` is a graph of each point's few nearest neighbours. A plane is an orthonormal basis, m ×
dimension; where the neighbours span fewer directions than that, its last columns are zero.
"""

import numpy as np

from .checks import Array
from .graph import Graph
from .numerics.batches import principal_coordinates

STEEP = 0.45  # the sine of 27°: an edge that rises more steeply than this leaves the plane


def surface_dimension(near: Graph) -> int:
    """How many directions of a typical patch have over a fifth of the variance of its first."""
    counts = []
    for _, _, offsets in near.patches():
        spread, _ = principal_coordinates(offsets - offsets.mean(axis=1, keepdims=True))
        counts.append((spread > spread[:, :1] / 5).sum(axis=1))
    return max(1, round(float(np.median(np.concatenate(counts)))))


def tangent_planes(near: Graph, dimension: int) -> Array:
    """Planes (N, m, dimension) that a few neighbours from another layer cannot tilt."""
    rough = smooth_planes(near, fit_planes(near, dimension))
    return smooth_planes(near, fit_planes(near, dimension, rough))


def fit_planes(near: Graph, dimension: int, rough: Array | None = None) -> Array:
    """Local PCA, in which close neighbours count most, and any off the `rough` planes least."""
    planes = np.zeros((*near.points.shape, dimension))
    for centres, neighbors, offsets in near.patches():
        weights = _closeness(offsets)
        if rough is not None:
            rise = np.maximum(*(norm(offsets - a) for a in shadows(offsets, rough, centres, neighbors)))
            weights *= np.exp(-((rise / np.maximum(STEEP * norm(offsets), 1e-30)) ** 4))
        mean = _mean(offsets, weights)[:, None]
        Z = np.concatenate([-mean, np.sqrt(weights)[..., None] * (offsets - mean)], axis=1)
        axes = principal_coordinates(Z.mT)[1][..., :dimension]
        planes[centres, :, : axes.shape[2]] = axes
    return planes


def smooth_planes(near: Graph, planes: Array) -> Array:
    """Replace each plane by the one that best fits its own axes and those of its neighbours."""
    smooth = np.empty_like(planes)
    for centres, neighbors, offsets in near.patches():
        theirs = planes.take(neighbors, axis=0) * np.sqrt(_closeness(offsets))[..., None, None]
        axes = np.concatenate([planes[centres], *theirs.swapaxes(0, 1)], axis=2)
        smooth[centres] = principal_coordinates(axes)[1][..., : planes.shape[2]]
    return smooth


def settle(near: Graph, planes: Array) -> Array:
    """The points (N, m), each moved along its normal to the level of its neighbours.

    Heights are measured from both ends' planes and averaged. A bend then cancels, and noise does not.
    """
    settled, radii = near.points.copy(), patch_radii(near)
    for centres, neighbors, offsets in near.patches():
        mine, theirs = shadows(offsets, planes, centres, neighbors)
        heights = offsets - (mine + theirs) / 2
        shift = _mean(heights, _closeness(offsets) * np.exp(-((norm(heights) / 0.6) ** 4)))
        settled[centres] += (shift - shadow(shift, planes[centres])) * radii[centres, None]
    return settled


def gaussian_curvature(graph: Graph, planes: Array) -> Array:
    """Fit each patch by heights ½ Σ H_ab u_a u_b over its plane; then K = H₁₁·H₂₂ − |H₁₂|².

    That is Gauss's equation, and each H_ab is a normal vector, so it holds for any m. Above two
    dimensions this takes its mean over all pairs of axes; a curve has no pair, and gets 0.
    """
    dimension, curvature = planes.shape[2], np.zeros(len(graph))
    a, b = np.triu_indices(dimension)
    for centres, _, offsets in graph.patches():
        offsets = np.pad(offsets, [(0, 0), (1, 0), (0, 0)])  # the centre belongs to its patch
        u = offsets @ planes[centres]
        quadratic = u[..., a] * u[..., b] * np.where(a == b, 0.5, np.sqrt(0.5))
        terms = np.concatenate([quadratic, u, np.ones_like(u[..., :1])], axis=2)
        H = (np.linalg.pinv(terms, rtol=1e-6) @ (offsets - u @ planes[centres].mT))[:, : len(a)]
        # H holds √2 H_ab off the diagonal, so this is Σ H_aa·H_bb − |H_ab|² over all a and b.
        curvature[centres] = norm(H[:, a == b].sum(axis=1)) ** 2 - (H**2).sum(axis=(1, 2))
    radii = np.where(curvature == 0, 1, patch_radii(graph))
    with np.errstate(over="ignore"):  # in a unit near 1e-160, 1 / length² is no longer a float
        return curvature / max(1, dimension * (dimension - 1)) / radii / radii


def shadow(vectors: Array, planes: Array) -> Array:
    """The part of each vector (…, m) that lies in its plane (…, m, dimension)."""
    return np.einsum("...d,...md->...m", np.einsum("...m,...md->...d", vectors, planes), planes)


def shadows(offsets: Array, planes: Array, centres: Array, neighbors: Array) -> tuple[Array, Array]:
    """The shadows of offsets (b, K, m) on their centres' planes, and on their neighbours'."""
    mine = planes[centres]
    return offsets @ mine @ mine.mT, shadow(offsets, planes.take(neighbors, axis=0))


def norm(vectors: Array) -> Array:
    """The length of each vector (…, m)."""
    return np.sqrt(np.einsum("...m,...m->...", vectors, vectors))


def patch_radii(graph: Graph) -> Array:
    """The distance (N,) from each point to its farthest neighbour."""
    return graph.lengths.max(axis=1).toarray()


def _closeness(offsets: Array) -> Array:
    """Weights that fall from 1 at the centre of a patch to e⁻² at its rim."""
    return np.exp(-2 * norm(offsets) ** 2)


def _mean(vectors: Array, weights: Array) -> Array:
    """The weighted mean (b, m) over a patch, whose centre has the vector 0 and the weight 1."""
    return (weights[:, None] @ vectors)[:, 0] / (1 + weights.sum(axis=1, keepdims=True))
