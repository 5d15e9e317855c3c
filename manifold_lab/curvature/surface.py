"""The surface near each point: its dimension, its tangent plane, and how it curves.

`near` is a graph of each point's few nearest neighbours. A plane is an orthonormal basis, m ×
dimension; where the neighbours span fewer directions than that, its last columns are zero.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..checks import Array
from ..graph import Graph
from ..numerics.batches import centred_and_scaled, equal_rows, principal_coordinates, unit_of
from ..numerics.neighbors import search
from .nearby import narrowed, radii_of, spread_sample

NEAR, WIDE = 12, 20  # the neighbours that give a point its plane, and the surface its dimension
FEW = 7              # those that give it its plane where NEAR would reach the next layer
CROWDED = 0.25       # the share of WIDE patches that must hold a second layer, for FEW to be tried
SPREAD = 0.2         # a direction counts if it has this share of the variance of the first
PROBES = 500         # the patches that measure the dimension and the roughness
AXES = 32            # planes are fitted in this many leading directions of wider data
STEEP = 0.45         # the sine of 27°: an edge that rises more steeply than this leaves the plane
SAME_LAYER = 0.6     # a neighbour higher than this share of the patch's radius is in another layer
SMOOTH = 0.2         # up to this roughness, planes can judge the edges
ROUGH = 0.35         # up to this they still can, if it comes from noise; above it, never
CARE = 1.3           # fitting the planes with care lowers the roughness by less than this factor


@dataclass(frozen=True, eq=False, repr=False)
class Surface:
    """What the points say about the surface that they lie on. None of it depends on K."""

    origin: Array     # (m,) and
    basis: Array      # (m, r): the flat space in which the next two are given
    planes: Array     # (N, r, dimension): the plane at each point
    places: Array     # (N, r): the points, moved onto the surface
    radii: Array      # (N,): the distance to the farthest point that shaped the plane
    roughness: float  # the median slope of the edges to those points
    smooth: bool      # whether the planes are good enough to judge edges by

    @cached_property
    def tangents(self) -> Array:
        """The planes (N, m, dimension), in the data's own coordinates."""
        return self.basis @ self.planes

    @property
    def settled(self) -> Array:
        """The points (N, m), moved onto the surface."""
        return self.origin + self.places @ self.basis.T

    def part(self, members: Array) -> "Surface":
        """The surface at some of the points."""
        planes, places = self.planes[members], self.places[members]
        return replace(self, planes=planes, places=places, radii=self.radii[members])


def fit_surface(near: Graph, dimension: int | None = None) -> Surface:
    """Find the surface under the points. Its dimension is estimated unless given."""
    origin, basis = near.points.mean(axis=0), leading_axes(near.points, max(AXES, dimension or 0))
    near = replace(near, points=(near.points - origin) @ basis)
    probes = spread_sample(centred_and_scaled(near.points), PROBES)
    spans = spanned_directions(near.points, probes)

    def fit(near: Graph, dimension: int) -> Surface:
        planes, places = fit_planes(near, dimension), near.points
        roughness, limit = measure_roughness(near, planes, probes)
        if roughness < CARE * limit:
            first = smooth_planes(near, planes)  # other layers may tilt these
            planes = smooth_planes(near, fit_planes(near, dimension, first))
            places = settle(near, planes)
            roughness, limit = measure_roughness(near, planes, probes)
        return Surface(origin, basis, planes, places, radii_of(near), roughness, roughness <= limit)

    # A sparse sheet looks solid, as its patches hold several layers. Smaller patches tell.
    if dimension in (None, 2) and len(near) > WIDE and np.mean(spans == 3) > CROWDED:
        if (sheet := fit(narrowed(near, FEW), 2)).roughness < SMOOTH:
            return sheet
    return fit(near, dimension or max(1, round(float(np.median(spans)))))


def leading_axes(points: Array, count: int) -> Array:
    """An orthonormal basis (m, count) near the first principal axes; all of space if m is less."""
    if points.shape[1] <= count:
        return np.eye(points.shape[1])
    Z = centred_and_scaled(points)
    basis = Z[np.resize(spread_sample(Z, count), count)].T
    for _ in range(2):  # the power method
        basis = np.linalg.qr(Z.T @ (Z @ basis))[0]
    return basis


def spanned_directions(points: Array, probes: Array) -> Array:
    """For each probe, the number of directions in which its WIDE nearest are spread out."""
    found = search(points, points[probes], k=min(WIDE + 1, len(points)))
    counts = []
    for _, places in equal_rows(found, points.shape[1]):
        patches = points[found.indices[places]] / unit_of(points)
        spread, _ = principal_coordinates(patches - patches.mean(axis=1, keepdims=True), 0)
        counts.append((spread > SPREAD * spread[:, :1]).sum(axis=1))
    return np.concatenate(counts)


def fit_planes(near: Graph, dimension: int, first: Array | None = None) -> Array:
    """Local PCA, in which close neighbours count most, and any off the `first` planes least."""
    planes = np.zeros((*near.points.shape, dimension))
    for centres, neighbors, offsets in near.patches():
        weights = _closeness(offsets)
        if first is not None:
            weights *= np.exp(-((slope(offsets, first, centres, neighbors) / STEEP) ** 4))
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


def measure_roughness(near: Graph, planes: Array, probes: Array) -> tuple[float, float]:
    """The median slope of the probes' edges, and the most at which planes could judge edges.

    Noise makes the shorter edges steep, and planes see past it. Wrinkles do so to the longer ones.
    The points may be a projection: what an edge has lost by that is off the plane too.
    """
    found = []
    for rows, places in equal_rows(lengths := near.lengths[probes], planes[0].size):
        i, j = probes[rows], lengths.indices[places]
        radii = lengths.data[places].max(axis=1, keepdims=True)
        sizes, offsets = lengths.data[places] / radii, near.offsets(i, j) / radii[..., None]
        level = (1 - slope(offsets, planes, i, j) ** 2) * (norm(offsets) / sizes) ** 2  # cos²
        found.append([sizes.ravel(), np.sqrt(np.maximum(1 - level, 0)).ravel()])
    sizes, slopes = np.hstack(found)
    noisy = np.mean((sizes - sizes.mean()) * slopes) < 0
    return float(np.median(slopes)), ROUGH if noisy else SMOOTH


def settle(near: Graph, planes: Array) -> Array:
    """The points (N, m), each moved along its normal to the level of its neighbours.

    Each height is the mean of those over the planes at both ends, so that a bend cancels.
    """
    settled, radii = near.points.copy(), radii_of(near)
    for centres, neighbors, offsets in near.patches():
        mine, theirs = planes[centres], planes.take(neighbors, axis=0)
        heights = (rise(offsets, mine) + rise(offsets, theirs)) / 2
        same_layer = np.exp(-((norm(heights) / SAME_LAYER) ** 4))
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
    radii = np.where(total == 0, 1, radii_of(graph))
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


def _closeness(offsets: Array) -> Array:
    """Weights that fall from 1 at the centre of a patch to e⁻² at its rim."""
    return np.exp(-2 * norm(offsets) ** 2)


def _mean(vectors: Array, weights: Array) -> Array:
    """The weighted mean (b, m) over a patch, whose centre has the vector 0 and the weight 1."""
    return (weights[:, None] @ vectors)[:, 0] / (1 + weights.sum(axis=1, keepdims=True))
