"""A better graph for curved data: cut the edges that leave the surface, and unroll the rest."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, Refusal, check_int
from ..graph import Graph, as_graph
from .detours import without_detours
from .edges import Edges, along_surface
from .nearby import narrowed
from .surface import NEAR, ROUGH, Surface, fit_surface, gaussian_curvature, rise, shadow


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CurvatureGraph(Graph):
    """A Graph whose edges stay on the surface, and whose `lengths` are measured along it.

    Attributes
    ----------
    fitted : the `surface`, or None if the lengths are not Euclidean, and so give no planes.
    cut : (count, 2). The edges of the plain graph that were removed, each once, as i < j.
    """

    fitted: Surface | None
    cut: Array

    @property
    def surface(self) -> Surface:
        """The tangent planes, the points settled onto them, and how rough the data is."""
        if self.fitted is None:
            raise Refusal(
                f"With metric={self.metric!r} there are no tangent planes, and so no curvature. "
                "Build the graph from points, with the Euclidean metric."
            )
        return self.fitted

    @property
    def tangents(self) -> Array:
        """An orthonormal basis (N, m, dimension) of the tangent plane at each point."""
        return self.surface.tangents

    @property
    def dimension(self) -> int:
        """The dimension of the surface, which need not be the d of an embedding."""
        return self.surface.planes.shape[2]

    @cached_property
    def curvature(self) -> Array:
        """The Gaussian curvature (N,) at each point, in 1 / length². A larger K steadies it."""
        bent = Graph(points=self.points, index=self.index, lengths=self.undirected)
        return gaussian_curvature(bent, self.tangents)

    def offsets(self, centres: Array, neighbors: Array) -> Array:
        """The offsets (b, K, m), unrolled into the tangent planes of their centres."""
        offsets = super().offsets(centres, neighbors)
        # A curve's patches stay bent, or the tangent methods could not draw a loop in two axes.
        if not self.fitted or self.fitted.roughness > ROUGH or self.dimension == 1:
            return offsets
        # An arc φ casts the shadow sin φ ≈ φ − φ³/6. Its rise φ²/2, laid on the far plane and
        # then on the near one, is φ³/2 long and points along the bend: a third of it mends that.
        mine, theirs = self.tangents[centres], self.tangents.take(neighbors, axis=0)
        return shadow(offsets + shadow(rise(offsets, mine), theirs) / 3, mine)

    def attach(self, X_new: Array) -> sparse.csr_array:
        """Link each new point only to its nearest point, and to neighbours joined to that one."""
        links = super().attach(X_new)
        rows, j = links.tocoo().coords
        first = np.lexsort((links.data, rows))[links.indptr[rows]]
        step, onward = links.data[first], self.undirected[j[first], j]
        # The triangle inequality makes the lengths tend to the graph's own near a fitted point.
        lengths = np.clip(links.data, onward - step, onward + step)
        links.data = np.where((onward > 0) | (j == j[first]), lengths, 0)
        links.eliminate_zeros()
        return links

    def subgraph(self, members: Array) -> "CurvatureGraph":
        """The graph on some of the points, with their planes and the cut edges among them."""
        part, place = super().subgraph(members), np.full(len(self), -1)
        place[members] = part.index
        cut, surface = np.sort(place[self.cut]), self.fitted and self.fitted.part(members)
        return _upgrade(part, part.lengths, surface, cut[cut[:, 0] >= 0])


def curvature_graph(
    X: ArrayLike | Graph,
    k: int | None = None,
    *,
    dimension: int | None = None,
    like: CurvatureGraph | None = None,
) -> CurvatureGraph:
    """The neighbour graph of X, corrected for the bending of the surface that X lies on.

    Parameters
    ----------
    X : (N, m) points, or a plain Graph, which may have any metric, or only distances.
    k : neighbours of each point before any are cut; 12 unless given. Leave it out with a Graph.
    dimension : the dimension of the surface; estimated unless given.
    like : a curvature graph of the same points at any K. Its surface is reused, to save time.

    Returns
    -------
    A graph that every graph method takes, with `tangents`, the `cut` edges and `curvature`.

    This is the project's own construction from known ideas, not a published algorithm.
    """
    graph = as_graph(X, k)
    _check(graph, dimension, like)
    edges, surface = Edges.of(graph), like.fitted if like else None
    if graph.metric == "euclidean" and not like:     # 1. a plane at each point
        surface = fit_surface(narrowed(graph, NEAR), dimension)
    if surface and surface.smooth:                   # 2. cut the edges that leave their planes,
        lengths = along_surface(edges, surface)
    else:                                            #    or those that have no short way round
        lengths = without_detours(edges, narrowed(graph, NEAR))
    cut = edges.pairs(lengths == 0)
    return _upgrade(graph, _directed(edges.matrix(lengths), graph, surface), surface, cut)


def _check(graph: Graph, dimension: int | None, like: CurvatureGraph | None) -> None:
    if isinstance(graph, CurvatureGraph):
        raise Refusal("X is a curvature graph already. Give the points, or a plain graph.")
    if like is not None and not (
        isinstance(like, CurvatureGraph) and dimension is None and like.metric == graph.metric
        and np.array_equal(like.points, graph.points)
    ):
        raise Refusal(
            "like= needs a curvature graph of the same points and metric, and no dimension=."
        )
    if dimension is not None:
        if graph.metric != "euclidean":
            raise Refusal(f"With metric={graph.metric!r} no planes are fitted. Omit dimension=.")
        m = graph.points.shape[1]
        check_int("dimension", dimension, 1, m, f", as the data has {m} dimensions")


def _directed(arcs: sparse.csr_array, graph: Graph, surface: Surface | None) -> sparse.csr_array:
    """Each point keeps the neighbours it chose; if too few are left, also those that chose it."""
    chosen = arcs.multiply(graph.lengths.sign())
    left, before = np.diff(chosen.indptr), np.diff(graph.lengths.indptr)
    dimension = surface.planes.shape[2] if surface else 2
    starved = (left < before) & (left <= dimension + 1)
    return chosen.maximum(sparse.diags_array(starved.astype(float)) @ arcs).sorted_indices()


def _upgrade(
    graph: Graph, lengths: sparse.csr_array, surface: Surface | None, cut: Array
) -> CurvatureGraph:
    plain = {field.name: getattr(graph, field.name) for field in fields(Graph)}
    return CurvatureGraph(**plain | {"lengths": lengths}, fitted=surface, cut=cut)
