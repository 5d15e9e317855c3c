"""A better graph for curved data: cut the edges that leave the surface, and unroll the rest."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from .checks import Array, whole
from .graph import Graph, as_graph
from .numerics.neighbors import TIE, search
from .tangents import STEEP, edge_slopes, gaussian_curvature, slope, surface_dimension, tangent_planes

NEAR = 12
NOISE = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CurvatureGraph(Graph):
    """A Graph whose edges stay on the surface, and whose lengths are measured along it."""

    tangents: Array
    cut: Array

    @property
    def dimension(self) -> int:
        """The dimension of the surface, which need not be the d of an embedding."""
        return self.tangents.shape[2]

    @cached_property
    def curvature(self) -> Array:
        """The Gaussian curvature (N,) at each point, in 1 / length²."""
        chords = Graph(points=self.points, index=self.index, lengths=self.undirected)
        return gaussian_curvature(chords, self.tangents)

    def offsets(self, centres: Array, neighbors: Array) -> Array:
        """The offsets (b, K, m), laid down in the tangent plane at their length along the surface."""
        return unroll(super().offsets(centres, neighbors), self.tangents[centres])

    def attach(self, X_new: Array) -> sparse.csr_array:
        """Link each new point to its nearest point, and to those that are joined to that one."""
        links = super().attach(X_new)
        rows, columns = links.tocoo().coords
        nearest = columns[np.lexsort((links.data, rows))[links.indptr[:-1]]][rows]
        links.data *= (columns == nearest) | (self.undirected[nearest, columns] > 0)
        links.eliminate_zeros()
        return links

    def subgraph(self, members: Array) -> "CurvatureGraph":
        """The graph on some of the points."""
        part, place = super().subgraph(members), np.full(len(self), -1)
        place[members] = part.index
        cut = place[self.cut]
        return replace(
            self, points=part.points, index=part.index, lengths=part.lengths,
            tangents=self.tangents[members], cut=np.sort(cut[(cut >= 0).all(axis=1)]),
        )


def curvature_graph(
    X: ArrayLike | Graph, k: int | None = None, *, dimension: int | None = None
) -> CurvatureGraph:
    """The neighbour graph of X, corrected for the bending of the surface that X lies on."""
    graph = as_graph(X, k)
    points, n = graph.points, len(graph)
    near = replace(graph, lengths=search(points, k=min(NEAR, n - 1)))
    if dimension is None:
        dimension = surface_dimension(near)
    tangents = tangent_planes(near, whole("dimension", dimension, 1, points.shape[1]))
    edges = sparse.triu(graph.undirected, format="coo")
    (i, j), chords = edges.coords, edges.data
    slopes = edge_slopes(points, tangents, i, j, chords)
    keep = on_surface(near, i, j, chords, slopes.max(axis=0))
    arcs = _matrix(n, i, j, keep * chords * arc_over_chord(slopes.mean(axis=0)))
    lengths = arcs.multiply(graph.lengths.sign())
    return CurvatureGraph(
        points=points, index=graph.index, lengths=lengths, k=graph.k, radius=graph.radius,
        tangents=tangents, cut=np.column_stack([i, j])[~keep],
    )


def on_surface(near: Graph, i: Array, j: Array, chords: Array, slopes: Array) -> Array:
    n = len(near)
    radii = near.lengths.max(axis=1).toarray() * (1 + TIE)
    short, heights = chords <= np.maximum(radii[i], radii[j]), slopes * chords
    level = slopes <= STEEP
    noise = NOISE * np.median(heights[short]) if short.any() else 0
    keep = short & (level | (heights <= noise))
    pieces = connected_components(_matrix(n, i, j, keep))[1]
    keep |= level & (pieces[i] != pieces[j])
    count, pieces = connected_components(_matrix(n, i, j, keep))
    if count > 1:
        tree = minimum_spanning_tree(_matrix(n, i, j, np.where(keep, 0.5, 1 + chords / chords.max())))
        keep |= (tree + tree.T)[i, j] > 0
    steps = _matrix(n, i, j, keep)
    for _ in range(3):
        waiting = np.flatnonzero((level | short) & ~keep)
        if len(waiting):
            walks = _matrix(n, i, j, keep) @ steps
            keep[waiting] = walks[i[waiting], j[waiting]] + walks[j[waiting], i[waiting]] > 0
    return keep


def arc_over_chord(slopes: Array) -> Array:
    return 1 / np.sinc(np.arcsin(np.minimum(slopes, STEEP)) / np.pi)


def unroll(offsets: Array, planes: Array) -> Array:
    unit = np.abs(offsets).max(axis=(1, 2), keepdims=True)
    offsets = offsets / unit
    sine, flat = slope(offsets, planes[:, None]), offsets @ planes @ planes.mT
    left = 1 - np.sqrt(1 - sine**2) / np.maximum(sine, STEEP) * STEEP / np.sqrt(1 - STEEP**2)
    left = np.where(sine > STEEP, left, 0)
    stretch = arc_over_chord(sine) / np.sqrt(1 - sine**2 + (left * sine) ** 2)
    return (flat + left[..., None] * (offsets - flat)) * (stretch[..., None] * unit)


def _matrix(n: int, i: Array, j: Array, values: Array) -> sparse.csr_array:
    upper = sparse.csr_array((values.astype(float), (i, j)), shape=(n, n))
    return upper + upper.T
