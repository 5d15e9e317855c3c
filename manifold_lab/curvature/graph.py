"""A better graph for curved data: cut the edges that leave the surface, and unroll the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from ..checks import Array
from ..graph import Graph, as_graph, keep_links
from ..numerics.batches import slices
from ..numerics.neighbors import TIE
from .surface import STEEP, Surface, fit_surface, gaussian_curvature, norm, rise, shadow

LOW = 1.2     # a short edge may rise by this many times the length of a typical one
ROUGH = 0.35  # data rougher than this is no surface, so its short edges and patches stay whole


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CurvatureGraph(Graph):
    """A Graph whose edges stay on the surface, and whose `lengths` are measured along it.

    Attributes
    ----------
    surface : the tangent planes, and the points settled onto them.
    cut : (count, 2). The edges of the plain graph that were removed, each once, as i < j.
    """

    surface: Surface
    cut: Array

    @property
    def tangents(self) -> Array:
        """An orthonormal basis (N, m, dimension) of the tangent plane at each point."""
        return self.surface.tangents

    @property
    def dimension(self) -> int:
        """The dimension of the surface, which need not be the d of an embedding."""
        return self.tangents.shape[2]

    @cached_property
    def curvature(self) -> Array:
        """The Gaussian curvature (N,) at each point, in 1 / length². A larger K steadies it."""
        bent = Graph(points=self.points, index=self.index, lengths=self.undirected)
        return gaussian_curvature(bent, self.tangents)

    def offsets(self, centres: Array, neighbors: Array) -> Array:
        """The offsets (b, K, m), unrolled into the tangent planes of their centres."""
        offsets = super().offsets(centres, neighbors)
        if self.surface.roughness > ROUGH:
            return offsets
        # An arc φ casts the shadow sin φ ≈ φ − φ³/6. Its rise φ²/2, laid on the far plane and
        # then on the near one, is φ³/2 long and points along the bend: a third of it mends that.
        mine, theirs = self.tangents[centres], self.tangents.take(neighbors, axis=0)
        return shadow(offsets + shadow(rise(offsets, mine), theirs) / 3, mine)

    def attach(self, X_new: Array) -> sparse.csr_array:
        """Link each new point only to its nearest point, and to neighbours joined to that one."""
        links = super().attach(X_new)
        return keep_links(links, lambda i, j: (i == j) | (self.undirected[i, j] > 0))

    def subgraph(self, members: Array) -> "CurvatureGraph":
        """The graph on some of the points, with their planes and the cut edges among them."""
        part, place = super().subgraph(members), np.full(len(self), -1)
        place[members] = part.index
        cut = np.sort(place[self.cut])
        return _upgrade(part, part.lengths, self.surface.part(members), cut[cut[:, 0] >= 0])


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
    X : (N, m) points, or a plain Graph of them.
    k : neighbours of each point before any are cut; 12 unless given. Leave it out with a Graph.
    dimension : the dimension of the surface; estimated unless given.
    like : a curvature graph of the same points at any K. Its surface is reused, to save time.

    Returns
    -------
    A graph that every graph method takes, with `tangents`, the `cut` edges and `curvature`.

    This is the project's own construction from known ideas, not a published algorithm.
    """
    graph = as_graph(X, k)
    if isinstance(graph, CurvatureGraph):
        raise ValueError("X is a curvature graph already. Give the points, or a plain graph.")
    if like and (dimension is not None or not np.array_equal(like.points, graph.points)):
        raise ValueError("like= needs a curvature graph of the same points, and no dimension=.")
    surface = like.surface if like else fit_surface(graph, dimension)  # 1. a plane at each point
    edges = measure_edges(graph, surface)                 # 2. how each edge meets the planes
    keep = confirm(edges, trusted_edges(edges, surface))  # 3. cut those that leave the surface
    lengths = _directed(edges.matrix(keep * edges.arcs), graph, surface)  # 4. chords become arcs
    return _upgrade(graph, lengths, surface, np.column_stack([edges.i, edges.j])[~keep])


@dataclass(frozen=True, eq=False, repr=False)
class Edges:
    """The edges i < j among n points. Each array has an entry for each edge."""

    n: int
    i: Array
    j: Array
    chords: Array  # the straight length
    arcs: Array    # the length along the surface
    slopes: Array  # the sine of the angle with the plane at its steeper end
    short: Array   # whether one end is among the 12 nearest of the other

    def matrix(self, values: Array) -> sparse.csr_array:
        """The symmetric n × n matrix with these values on the edges. A zero is no edge."""
        upper = sparse.csr_array((values.astype(float), (self.i, self.j)), shape=(self.n, self.n))
        return upper + upper.T

    def between_pieces(self, keep: Array) -> Array:
        """Whether the kept edges leave each edge's ends in different pieces."""
        pieces = connected_components(self.matrix(keep))[1]
        return pieces[self.i] != pieces[self.j]


def measure_edges(graph: Graph, surface: Surface) -> Edges:
    """Compare each edge, between settled points, with the planes at its ends."""
    upper = sparse.triu(graph.undirected, format="coo")
    (i, j), chords, points, tangents = upper.coords, upper.data, surface.settled, surface.tangents
    arcs, slopes = np.empty((2, len(i)))
    for part in slices(len(i), tangents[0].size, "Edges"):
        e = (points.take(i[part], axis=0) - points.take(j[part], axis=0)) / chords[part, None]
        length = np.maximum(norm(e), 0.1)  # points that settle on one spot stay distinct
        sines = [norm(rise(e, tangents.take(end[part], axis=0))) / length for end in (i, j)]
        # A circular arc that leaves its chord at the angle θ is θ / sin θ times as long. An edge
        # steeper than 53° is noise, not a bend.
        theta = np.arcsin(np.minimum(np.mean(sines, axis=0), 0.8))
        arcs[part] = chords[part] * length / np.sinc(theta / np.pi)
        slopes[part] = np.maximum(*sines)
    short = chords <= np.maximum(surface.radii[i], surface.radii[j]) * (1 + TIE)
    return Edges(len(graph), i, j, chords, arcs, slopes, short)


def trusted_edges(edges: Edges, surface: Surface) -> Array:
    """The short edges that stay on the surface, and enough more that no piece falls apart."""
    level = edges.slopes <= STEEP
    # Noise and tight bends make edges steep too, but do not lift them as high as another layer.
    typical = np.median(edges.chords[edges.short]) if edges.short.any() else 0
    low = edges.slopes * edges.chords <= LOW * typical
    keep = edges.short & (level | low | (surface.roughness > ROUGH))
    keep |= level & edges.between_pieces(keep)  # tight bursts have no short edge between them
    if edges.between_pieces(keep).any():        # join what is left by the shortest edges
        tree = minimum_spanning_tree(edges.matrix(1 + ~keep * edges.chords / edges.chords.max()))
        keep |= (tree + tree.T)[edges.i, edges.j] > 0
    return keep


def confirm(edges: Edges, trusted: Array) -> Array:
    """Add each level edge whose ends a few trusted steps join: it is no short circuit.

    A long edge can graze the next layer at a low angle, but no short walk leads there.
    """
    keep, steps = trusted.copy(), edges.matrix(trusted)
    for _ in range(3):
        waiting = ~keep & (edges.slopes <= STEEP)
        if waiting.any():
            walks, i, j = edges.matrix(keep) @ steps, edges.i[waiting], edges.j[waiting]
            keep[waiting] = walks[i, j] + walks[j, i] > 0
    return keep


def _directed(arcs: sparse.csr_array, graph: Graph, surface: Surface) -> sparse.csr_array:
    """Each point keeps the neighbours it chose; if too few are left, also those that chose it."""
    chosen = arcs.multiply(graph.lengths.sign())
    left, before = np.diff(chosen.indptr), np.diff(graph.lengths.indptr)
    starved = (left < before) & (left <= surface.tangents.shape[2] + 1)
    return chosen.maximum(sparse.diags_array(starved * 1.0) @ arcs).sorted_indices()


def _upgrade(
    graph: Graph, lengths: sparse.csr_array, surface: Surface, cut: Array
) -> CurvatureGraph:
    return CurvatureGraph(
        points=graph.points, index=graph.index, k=graph.k, radius=graph.radius,
        lengths=lengths, surface=surface, cut=cut,
    )
