"""The least K, or the least radius, that joins a graph's pieces."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from ..checks import Array
from .batches import groups, slices, unit_of
from .neighbors import TIE, search


def least_joining(points: Array, pieces: Array, by_rank: bool) -> float:
    """The least K (by_rank) or radius at which the labelled pieces become one.

    Borůvka's idea: collect each point's cheapest way out of its piece. The dearest link of a
    spanning tree over those is enough, and it is the least once no cheaper way out remains.
    """
    unit, count = unit_of(points), pieces.max() + 1
    points = points / unit
    costs: dict[tuple[int, int], float] = {}
    labels, enough = pieces, np.inf
    while True:
        target, gap = _exits(points, labels)
        cost = _ranks(points, labels, gap) if by_rank else gap
        if cost.min() >= enough:
            return enough if by_rank else enough * unit
        for i in np.flatnonzero(cost < enough):
            link = pieces[i], pieces[target[i]]
            costs[link] = min(cost[i], costs.get(link, np.inf))
        ends = np.array(list(costs), dtype=np.int32).T
        links = sparse.csr_array((list(costs.values()), tuple(ends)), shape=(count, count))
        tree = minimum_spanning_tree(links)
        if tree.nnz == count - 1:
            enough = tree.data.max()
            tree.data[tree.data == enough] = 0
            tree.eliminate_zeros()
        labels = connected_components(tree, directed=False)[1][pieces]


def _exits(points: Array, labels: Array) -> tuple[Array, Array]:
    """For each point, the nearest point with another label, and its distance."""
    target, gap = np.zeros(len(points), dtype=int), np.full(len(points), np.inf)
    for bit in range(int(labels.max()).bit_length()):  # unequal labels differ in some bit
        sides = [np.flatnonzero(labels >> bit & 1 == side) for side in (0, 1)]
        for inside, outside in (sides, sides[::-1]):
            found = search(points[outside], points[inside], k=1)
            first = found.indptr[:-1]
            better = found.data[first] < gap[inside]
            target[inside[better]] = outside[found.indices[first[better]]]
            gap[inside[better]] = found.data[first[better]]
    return target, gap


def _ranks(points: Array, labels: Array, gap: Array) -> Array:
    """The least K at which each point reaches across its gap: its own side's points come first."""
    ranks = np.empty(len(points))
    for members in groups(labels):
        P = points[members] - points[members[0]]
        p2 = (P * P).sum(axis=1)
        bound = (gap[members] / (1 + TIE)) ** 2 - p2
        left, right = np.column_stack([-2 * P, np.ones(len(P))]), np.column_stack([P, p2]).T
        for part in slices(len(P), len(P), "Finding a K that joins the pieces"):
            closer = left[part] @ right < bound[part, None]
            ranks[members[part]] = np.bitwise_count(np.packbits(closer, axis=1)).sum(axis=1)
    return np.maximum(ranks, 1)
