"""The surface near each point: its dimension, its tangent plane, and how it curves.

`near` is a graph of each point's few nearest neighbours. A plane is an orthonormal basis, m ×
dimension; where the neighbours span fewer directions than that, its last columns are zero.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..checks import Array, check_int
from ..graph import Graph
from ..numerics.batches import principal_coordinates
from ..numerics.neighbors import search

NEAR, WIDE = 12, 20  # the neighbours that give a point its plane, and the surface its dimension
STEEP = 0.45         # the sine of 27°: an edge that rises more steeply than this leaves the plane


@dataclass(frozen=True, eq=False, repr=False)
class Surface:
    """What the points say about the surface that they lie on. None of it depends on K."""

    tangents: Array   # (N, m, dimension): the plane at each point
    settled: Array    # (N, m): the points, moved onto the surface
    radii: Array      # (N,): the distance to the farthest of the NEAR nearest points
    roughness: float  # the median slope of the edges to those

    def part(self, members: Array) -> "Surface":
        """The surface at some of the points."""
        tangents, settled = self.tangents[members], self.settled[members]
        return replace(self, tangents=tangents, settled=settled, radii=self.radii[members])


def fit_surface(graph: Graph, dimension: int | None = None) -> Surface:
    """Find the surface under a graph's points. Its dimension is estimated unless given."""
    if dimension is None:
        dimension = surface_dimension(_nearest(graph, WIDE))
    near, m = _nearest(graph, NEAR), graph.points.shape[1]
    dimension = check_int("dimension", dimension, 1, m, f", as the data has {m} dimensions")
    rough = smooth_planes(near, fit_planes(near, dimension))  # other layers may tilt these
    tangents = smooth_planes(near, fit_planes(near, dimension, rough))
    slopes = [slope(Z, tangents, i, j).ravel() for i, j, Z in near.patches()]
    roughness = float(np.median(np.concatenate(slopes)))
    return Surface(tangents, settle(near, tangents), _radii(near), roughness)


def surface_dimension(near: Graph) -> int:
    """How many directions of a typical patch have over a fifth of the variance of its first."""
    counts = []
    for _, _, offsets in near.patches():
        spread, _ = principal_coordinates(offsets - offsets.mean(axis=1, keepdims=True), 0)
        counts.append((spread > spread[:, :1] / 5).sum(axis=1))
    return max(1, round(float(np.median(np.concatenate(counts)))))


def fit_planes(near: Graph, dimension: int, rough: Array | None = None) -> Array:
    """Local PCA, in which close neighbours count most, and any off the `rough` planes least."""
    planes = np.zeros((*near.points.shape, dimension))
    for centres, neighbors, offsets in near.patches():
        weights = _closeness(offsets)
        if rough is not None:
            weights *= np.exp(-((slope(offsets, rough, centres, neighbors) / STEEP) ** 4))
        mean = _mean(offsets, weights)[:, None]
        Z = np.concatenate([-mean, np.sqrt(weights)[..., None] * (offsets - mean)], axis=1)
        axes = principal_coordinates(Z.mT, dimension)[1]
        planes[centres, :, : axes.shape[2]] = axes
    return planes


def smooth_planes(near: Graph, planes: Array) -> Array:
    """Replace each plane T_i by the leading directions of T_i T_iᵀ + Σ_j w_j T_j T_jᵀ."""
    smooth, rows = np.empty_like(planes), planes.mT.copy()
    _, m, dimension = planes.shape
    for centres, neighbors, offsets in near.patches():
        axes = rows.take(neighbors, axis=0).reshape(len(centres), -1, m)
        weights = _closeness(offsets).repeat(dimension, axis=1)[..., None]
        T = own = planes[centres]
        for _ in range(4):  # the power method, which needs no m × m matrix
            T = own @ (own.mT @ T) + axes.mT @ (weights * (axes @ T))
        smooth[centres] = principal_coordinates(T)[1]
    return smooth


def settle(near: Graph, planes: Array) -> Array:
    """The points (N, m), each moved along its normal to the level of its neighbours.

    Each height is the mean of those over the planes at both ends, so that a bend cancels.
    """
    settled, radii = near.points.copy(), _radii(near)
    for centres, neighbors, offsets in near.patches():
        mine, theirs = planes[centres], planes.take(neighbors, axis=0)
        heights = (rise(offsets, mine) + rise(offsets, theirs)) / 2
        same_layer = np.exp(-((norm(heights) / 0.6) ** 4))
        shift = rise(_mean(heights, _closeness(offsets) * same_layer), mine)
        settled[centres] += shift * radii[centres, None]
    return settled


def gaussian_curvature(graph: Graph, planes: Array) -> Array:
    """Fit each patch by heights ½ Σ H_ab u_a u_b over its plane, and take H₁₁·H₂₂ − |H₁₂|².

    That is Gauss's equation. Each H_ab is a normal vector, so it holds for any m. Above two
    dimensions this is its mean over all pairs of axes; a curve has no pair, and gets 0.
    """
    dimension, total = planes.shape[2], np.zeros(len(graph))
    if dimension in (1, graph.points.shape[1]):  # a solid has no normal to bend into
        return total
    a, b = np.triu_indices(dimension)
    for centres, _, offsets in graph.patches():
        offsets = np.pad(offsets, [(0, 0), (1, 0), (0, 0)])  # the centre belongs to its patch
        u = offsets @ planes[centres]
        quadratic = u[..., a] * u[..., b] * np.where(a == b, 0.5, np.sqrt(0.5))
        terms = np.concatenate([quadratic, u, np.ones_like(u[..., :1])], axis=2)
        H = np.linalg.pinv(terms, rtol=1e-6)[:, : len(a)] @ rise(offsets, planes[centres])
        # H holds √2 H_ab where a < b, so this is Σ H_aa·H_bb − |H_ab|² over all a and b.
        total[centres] = norm(H[:, a == b].sum(axis=1)) ** 2 - (H**2).sum(axis=(1, 2))
    radii = np.where(total == 0, 1, _radii(graph))
    with np.errstate(over="ignore"):  # in a unit near 1e-160, 1 / length² is too large for a float
        return total / (dimension * (dimension - 1)) / radii / radii


def shadow(vectors: Array, planes: Array) -> Array:
    """The part of each vector (…, m) that lies in its plane (…, m, dimension).

    Patches (b, K, m) may have a plane for each patch, or one for each neighbour.
    """
    if vectors.ndim == planes.ndim:
        return vectors @ planes @ planes.mT
    return (planes @ (vectors[..., None, :] @ planes).mT)[..., 0]


def rise(vectors: Array, planes: Array) -> Array:
    """The part of each vector that sticks out of its plane."""
    return vectors - shadow(vectors, planes)


def slope(offsets: Array, planes: Array, i: Array, j: Array) -> Array:
    """The sine of the angle between each edge from i to j and the plane at its steeper end."""
    heights = (norm(rise(offsets, planes.take(end, axis=0))) for end in (i, j))
    return np.maximum(*heights) / np.maximum(norm(offsets), 1e-30)


def norm(vectors: Array) -> Array:
    """The length of each vector (…, m)."""
    return np.sqrt(np.einsum("...m,...m->...", vectors, vectors))


def _nearest(graph: Graph, k: int) -> Graph:
    """The plain graph of the same points at another K."""
    k = min(k, len(graph) - 1)
    if k == graph.k:
        return graph
    return replace(graph, lengths=search(graph.points, k=k), k=k, radius=None)


def _radii(graph: Graph) -> Array:
    return graph.lengths.max(axis=1).toarray()


def _closeness(offsets: Array) -> Array:
    """Weights that fall from 1 at the centre of a patch to e⁻² at its rim."""
    return np.exp(-2 * norm(offsets) ** 2)


def _mean(vectors: Array, weights: Array) -> Array:
    """The weighted mean (b, m) over a patch, whose centre has the vector 0 and the weight 1."""
    return (weights[:, None] @ vectors)[:, 0] / (1 + weights.sum(axis=1, keepdims=True))
