"""The surface near each point: its dimension, its tangent plane, and how it curves.

`near` is a graph of each point's few nearest neighbours. A plane is an orthonormal basis, m ×
dimension; where the neighbours span fewer directions than that, the last columns are zero.
"""

import numpy as np

from .checks import Array
from .graph import Graph
from .numerics.batches import principal_coordinates, slices

STEEP = 0.45  # the sine of 27°: an edge that rises more steeply than this leaves the surface


def surface_dimension(near: Graph) -> int:
    """How many directions of a typical patch have over a quarter of the variance of its first."""
    counts = []
    for _, _, offsets in near.patches():
        spread = principal_coordinates(offsets)[0]
        counts.append((spread > spread[:, :1] / 4).sum(axis=1))
    return round(float(np.median(np.concatenate(counts))))


def tangent_planes(near: Graph, dimension: int) -> Array:
    """Planes (N, m, dimension) that a few neighbours from another layer cannot tilt."""
    rough = smooth_planes(near, fit_planes(near, dimension))
    return smooth_planes(near, fit_planes(near, dimension, rough))


def fit_planes(near: Graph, dimension: int, rough: Array | None = None) -> Array:
    """Local PCA, in which close neighbours count most, and those off the `rough` planes least."""
    planes = np.zeros((*near.points.shape, dimension))
    for centres, neighbors, offsets in near.patches():
        weights = _closeness(offsets)
        if rough is not None:
            weights *= _agreement(offsets, rough[centres, None], rough[neighbors])
        mean = weights[:, None] @ offsets / (1 + weights.sum(axis=1))[:, None, None]
        Z = np.concatenate([-mean, np.sqrt(weights)[..., None] * (offsets - mean)], axis=1)
        axes = principal_coordinates(Z.mT)[1][..., :dimension]
        planes[centres, :, : axes.shape[2]] = axes
    return planes


def smooth_planes(near: Graph, planes: Array) -> Array:
    """Replace each plane by the one that best fits it and its neighbours' planes."""
    smooth, dimension = np.empty_like(planes), planes.shape[2]
    for centres, neighbors, offsets in near.patches():
        theirs = planes[neighbors] * np.sqrt(_closeness(offsets))[..., None, None]
        axes = np.concatenate([planes[centres], *theirs.swapaxes(0, 1)], axis=2)
        smooth[centres] = principal_coordinates(axes)[1][..., :dimension]
    return smooth


def _closeness(offsets: Array) -> Array:
    return np.exp(-2 * np.einsum("bkm,bkm->bk", offsets, offsets))


def _agreement(offsets: Array, mine: Array, theirs: Array) -> Array:
    return np.exp(-(np.maximum(slope(offsets, mine), slope(offsets, theirs)) / STEEP) ** 4)


def slope(offsets: Array, planes: Array) -> Array:
    """The sine of the angle between each offset (…, m) and its plane (…, m, dimension)."""
    along = np.einsum("...m,...md->...d", offsets, planes)
    inside, whole = (np.einsum("...i,...i->...", v, v) for v in (along, offsets))
    return np.sqrt(np.maximum(1 - inside / np.maximum(whole, 1e-300), 0))


def edge_slopes(points: Array, planes: Array, i: Array, j: Array, lengths: Array) -> Array:
    """The slopes (2, edges) at which the edges from i to j leave the planes at i and at j."""
    slopes = np.empty((2, len(i)))
    for part in slices(len(i), planes[0].size, "Edges"):
        offsets = (points.take(j[part], 0) - points.take(i[part], 0)) / lengths[part, None]
        slopes[:, part] = [slope(offsets, planes.take(end[part], 0)) for end in (i, j)]
    return slopes


def gaussian_curvature(graph: Graph, planes: Array) -> Array:
    """Fit each patch by a quadratic over its plane, and apply Gauss's equation."""
    dimension = planes.shape[2]
    a, b = np.triu_indices(dimension)
    curvature, radii = np.zeros(len(graph)), graph.lengths.max(axis=1).toarray()
    for centres, _, offsets in graph.patches():
        if dimension == 1 or offsets.shape[1] < len(a) + dimension:
            continue
        u = offsets @ planes[centres]
        heights = offsets - u @ planes[centres].mT
        terms = np.concatenate([u[..., a] * u[..., b] / np.where(a == b, 2, 1), u], axis=2)
        H = (np.linalg.pinv(terms, rtol=1e-6) @ heights)[:, : len(a)]
        trace, pure, mixed = H[:, a == b].sum(axis=1), H[:, a == b], H[:, a != b]
        total = (trace**2).sum(axis=1) - (pure**2).sum(axis=(1, 2)) - 2 * (mixed**2).sum(axis=(1, 2))
        with np.errstate(over="ignore"):
            curvature[centres] = total / (dimension * (dimension - 1)) / radii[centres] / radii[centres]
    return curvature
