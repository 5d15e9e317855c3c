"""What the distances to a point's neighbours tell, with no new search."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ..checks import Array
from ..graph import Graph
from ..numerics.batches import equal_rows

LOOSE_TIE = 1e-6  # wide enough for the ties that the search found far from the origin
GAP = 2.4         # twice the radius doubles the count even on a curve, so needing more is a gap


def narrowed(graph: Graph, k: int) -> Graph:
    """The plain graph at another K, ties included. Only a larger K needs a search."""
    if k >= (graph.k or 0):
        return graph.at(k)
    lengths, radii = graph.lengths.copy(), rising(graph.lengths, k)[:, -1] * (1 + LOOSE_TIE)
    lengths.data[lengths.data > radii.repeat(np.diff(lengths.indptr))] = 0
    lengths.eliminate_zeros()
    return replace(graph, lengths=lengths, k=k)


def rising(lengths: sparse.csr_array, k: int) -> Array:
    """The k least entries of each row, in order. A short row ends in infinities."""
    least = np.full((lengths.shape[0], k), np.inf)
    for rows, places in equal_rows(lengths, 1):
        least[rows, : places.shape[1]] = np.sort(lengths.data[places])[:, :k]
    return least


def burst_radius(r: Array) -> float:
    """The radius that holds a burst of near-copies, or 0 if the points do not come in bursts.

    Each row of r holds the distances from a point to its nearest neighbours.
    """
    inner, outer = r[:, : r.shape[1] // 2], r[:, 1::2]  # to the j-th neighbour, and the 2j-th
    growth = np.median(outer / inner, axis=0)
    if growth.max(initial=0) < GAP:
        return 0.0
    return float(np.median(inner[:, growth.argmax()]) * np.sqrt(growth.max()))


def radii_of(graph: Graph) -> Array:
    """The distance (N,) from each point to its farthest neighbour."""
    return graph.lengths.max(axis=1).toarray()


def spread_sample(points: Array, count: int) -> Array:
    """Indices of up to `count` centred points, from the middle outwards, whatever the row order."""
    order = np.argsort(np.einsum("ij,ij->i", points, points), kind="stable")
    count = min(count, len(points))
    return order[(2 * np.arange(count) + 1) * len(points) // (2 * count)]
