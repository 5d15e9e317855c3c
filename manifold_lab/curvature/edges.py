"""Short circuits on a smooth surface: a sound edge lies in the tangent planes at its ends."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from ..checks import Array
from ..graph import Graph
from ..numerics.batches import slices
from .nearby import LOOSE_TIE
from .surface import STEEP, Surface, norm, rise

LOW = 1.2       # a short edge may rise by this many times the length of a typical one
WALK = 4        # the trusted steps in which a long edge's ends must be joined
MOST_BENT = 0.8  # the sine of 53°: an edge steeper than this is noise, not a bend
LEAST = 0.1     # the share of its length that an edge keeps if its ends settle on one spot


@dataclass(frozen=True, eq=False, repr=False)
class Edges:
    """The edges i < j of a graph, and their straight lengths."""

    graph: Graph
    i: Array
    j: Array
    chords: Array

    @classmethod
    def of(cls, graph: Graph) -> "Edges":
        """Each of the graph's edges, once."""
        upper = sparse.triu(graph.undirected, format="coo")
        return cls(graph, upper.row, upper.col, upper.data)

    def matrix(self, values: Array) -> sparse.csr_array:
        """The symmetric N × N matrix with these values on the edges. A zero is no edge."""
        upper = sparse.csr_array((values, (self.i, self.j)), self.graph.lengths.shape, float)
        return upper + upper.T

    def pairs(self, which: Array) -> Array:
        """The ends (count, 2) of some of the edges."""
        return np.column_stack([self.i, self.j])[which]

    def between_pieces(self, keep: Array) -> Array:
        """Whether the kept edges leave each edge's ends in different pieces."""
        pieces = connected_components(self.matrix(keep))[1]
        return pieces[self.i] != pieces[self.j]

    def rejoined(self, keep: Array) -> Array:
        """The kept edges, and the shortest others that stop a piece from falling apart."""
        if not self.between_pieces(keep).any():
            return keep
        costs = np.where(keep, 1, 1 + self.chords / self.chords.max())
        tree = minimum_spanning_tree(self.matrix(costs))
        return keep | ((tree + tree.T)[self.i, self.j] > 0)


def along_surface(edges: Edges, surface: Surface) -> Array:
    """Each edge's length along the surface, or 0 if it leaves the surface."""
    arcs, slopes = arcs_and_slopes(edges, surface)
    level = slopes <= STEEP
    return np.where(confirmed(edges, trusted(edges, slopes, surface.radii), level), arcs, 0)


def arcs_and_slopes(edges: Edges, surface: Surface) -> Array:
    """Between settled points: each edge's arc, and its slope to the plane at its steeper end."""
    found = np.empty((2, len(edges.i)))
    for part in slices(len(edges.i), surface.planes[0].size, "Edges"):
        i, j, chords = edges.i[part], edges.j[part], edges.chords[part]
        e = (surface.places.take(i, axis=0) - surface.places.take(j, axis=0)) / chords[:, None]
        length = np.maximum(norm(e), LEAST)
        sines = [norm(rise(e, surface.planes.take(end, axis=0))) / length for end in (i, j)]
        # A circular arc that leaves its chord at the angle θ is θ / sin θ times as long.
        theta = np.arcsin(np.minimum(np.mean(sines, axis=0), MOST_BENT))
        found[:, part] = chords * length / np.sinc(theta / np.pi), np.maximum(*sines)
    return found


def trusted(edges: Edges, slopes: Array, radii: Array) -> Array:
    """The short edges that stay on the surface, and enough more that no piece falls apart."""
    short = edges.chords <= np.maximum(radii[edges.i], radii[edges.j]) * (1 + LOOSE_TIE)
    # Noise and tight bends make edges steep too, but do not lift them as high as another layer.
    typical = np.median(edges.chords[short]) if short.any() else 0
    level, low = slopes <= STEEP, slopes * edges.chords <= LOW * typical
    keep = short & (level | low)
    keep |= level & edges.between_pieces(keep)  # tight bursts have no short edge between them
    return edges.rejoined(keep)


def confirmed(edges: Edges, trusted: Array, level: Array) -> Array:
    """Add each level edge whose ends a few trusted steps join: it is no short circuit.

    A long edge can graze the next layer at a low angle, but no short walk leads there.
    """
    keep, steps = trusted.copy(), edges.matrix(trusted)
    for _ in range(WALK - 1):
        if (waiting := level & ~keep).any():
            walks, i, j = edges.matrix(keep) @ steps, edges.i[waiting], edges.j[waiting]
            keep[waiting] = walks[i, j] + walks[j, i] > 0
    return keep
