"""Short circuits where there are no planes: a sound edge has a short way round by safe edges.

The test needs only lengths, so it suits rough data, any metric, and a table of distances.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree, reverse_cuthill_mckee

from ..checks import Array
from ..graph import Graph
from ..numerics.batches import groups
from ..progress import progress
from .edges import Edges
from .nearby import burst_radius, narrowed, radii_of, rising

SAFE_EDGES = 4    # for each point: fewer tear a sheet, and more let short circuits in
DETOUR = 3.0      # an edge whose way round is over this many times its length is a short circuit
ZIGZAG = 1.8      # a way round may be this many times as long by its zigzag alone
SOURCES = 64      # the points whose ways round are sought together


def without_detours(edges: Edges, near: Graph, detour: float = DETOUR) -> Array:
    """The edges' lengths, with 0 for each short circuit. `near` is the graph of the few nearest.

    An edge that cuts a smaller corner stays, but is lengthened until its way round is at most
    ZIGZAG times as long. So the long edges of a large K gain little on the safe ones.
    """
    wider = max(near, edges.graph, key=lambda graph: graph.k or 0)
    r = rising(wider.lengths, wider.k or 1)
    copies = 1 + np.sum(r < burst_radius(r)) / len(r)  # near-copies use up neighbours and edges
    near = narrowed(wider, round(copies * (near.k or 1)))
    ways = ways_round(skeleton(near, copies * SAFE_EDGES), edges.i, edges.j, detour * edges.chords)
    sound = ways <= detour * edges.chords
    unknown = near.pieces[edges.i] != near.pieces[edges.j]  # no way round, and so no evidence
    lengths = np.where(sound, np.maximum(edges.chords, ways / ZIGZAG), edges.chords)
    return np.where(edges.rejoined(sound | unknown), lengths, 0)


def skeleton(near: Graph, each: float) -> sparse.csr_array:
    """The lengths of the safest edges, `each` to a point, and of a tree that holds them together.

    Short circuits start where points are sparse, so an edge is safe if it is short beside the
    radii of the neighbourhoods at both its ends: its risk is length / √(r_i r_j).
    """
    scale = sparse.diags_array(radii_of(near) ** -0.5)
    risk = sparse.triu(scale @ near.undirected @ scale, format="csr")
    risk.data = risk.data.round(7) + 1e-7  # so that rounding breaks no ties, and makes no zero
    tree = minimum_spanning_tree(risk)
    risk.data[risk.data > np.quantile(risk.data, min(1, each * len(near) / risk.nnz))] = 0
    safe = (risk + tree).sign()
    return near.undirected.multiply(safe + safe.T)


def ways_round(safe: sparse.csr_array, i: Array, j: Array, limits: Array) -> Array:
    """The length of the shortest path from each i to its j; it may be infinite past its limit."""
    ways = np.full(len(i), np.inf)
    # Points that are near one another reach the same few others, so search only among those.
    batch = np.argsort(reverse_cuthill_mckee(safe, symmetric_mode=True))[i] // SOURCES
    for edges in progress([edges for edges in groups(batch) if len(edges)], "Detours"):
        (sources, rows), limit = np.unique(i[edges], return_inverse=True), limits[edges].max()
        reached = np.isfinite(dijkstra(safe, indices=sources, limit=limit, min_only=True))
        reached[j[edges]] = True
        place = np.cumsum(reached) - 1
        D = dijkstra(safe[reached][:, reached], indices=place[sources], limit=limit)
        ways[edges] = D[rows, place[j[edges]]]
    return ways
