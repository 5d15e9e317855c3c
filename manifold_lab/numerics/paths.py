"""All shortest paths, by Floyd and Warshall's rule applied as sparse Gaussian elimination is.

Take the vertices out one at a time, joining the remaining neighbours of each by the path through
it: that changes no distance among those that remain. Then put them back in reverse: a vertex's
row of D is the least, over the neighbours that it had, of edge length plus that neighbour's row.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import depth_first_order, dijkstra

from ..checks import Array
from ..progress import progress
from .batches import slices
from .factor import factorize

RUN = 32  # vertices handled together, on a small copy of their part of the matrix


@dataclass(frozen=True)
class Run:
    """Vertices that were taken out together."""

    start: int
    front: Array  # they, and then their neighbours
    edges: list[tuple[Array, Array]]  # for each: its neighbours' places in the front; the lengths


@np.errstate()  # which puts the buffer size back afterwards
def all_shortest_paths(G: sparse.csr_array) -> Array:
    """The dense matrix of distances in a connected graph with symmetric edge lengths G."""
    np.setbufsize(64)  # so that numpy adds a column to short rows without copying them first
    n = G.shape[0]
    order, cheap = _elimination_order(G)
    place = np.argsort(order)
    # Vertex number v of the order has row order[v], and until the last step column v.
    D, edges = np.full((n, n), np.inf), G.tocoo()
    D[edges.row, place[edges.col]] = edges.data
    D[order, np.arange(n)] = 0

    starts = progress(range(0, cheap, RUN), "Shortest paths, 1/3")
    runs = [_take_out(D, order, start, min(start + RUN, cheap)) for start in starts]
    core = order[cheap:]
    for part in slices(len(core), 4 * n, "Shortest paths, 2/3"):
        D[core[part], cheap:] = dijkstra(G, indices=core[part])[:, core]
    for v in range(cheap, n):  # a path summed from its two ends may round differently
        D[order[v:], v] = D[order[v], v:]
    for run in progress(runs[::-1], "Shortest paths, 3/3"):
        _put_back(D, order, run)

    for part in slices(n, 32 * n):
        D[part] = D[part].take(place, axis=1, mode="clip")
    return D


def _elimination_order(G: sparse.csr_array) -> tuple[Array, int]:
    """An order that keeps neighbourhoods small, and how many vertices are cheap to take out."""
    n, pattern = G.shape[0], G.sign()
    factors = factorize(sparse.diags_array(pattern.sum(axis=1) + 1) - pattern)
    L = factors.L  # column v lists the neighbours that v has when it is taken out
    L.sort_indices()
    # Graphs of high-dimensional data end in a dense core, where Dijkstra's algorithm is quicker.
    dense = np.diff(L.indptr) ** 2 > 2 * G.nnz + 50 * n
    cheap = min(n - 1, int(np.argmax(dense)) if dense.any() else n)
    # A vertex need only go before its first neighbour. Depth first, nearby vertices go together.
    first = L.indices[L.indptr[:-2] + 1]
    tree = sparse.csr_array((np.ones(n - 1), (first, np.arange(n - 1, dtype=first.dtype))), (n, n))
    order = depth_first_order(tree, n - 1, return_predecessors=False)[::-1]
    order = np.concatenate([order[order < cheap], np.arange(cheap, n)])
    return np.argsort(factors.perm_c)[order], cheap


def _take_out(D: Array, order: Array, start: int, stop: int) -> Run:
    """Take out vertices start … stop − 1."""
    front = start + np.flatnonzero(D[order[start:stop], start:].min(axis=0) < np.inf)
    places = order[front, None] * len(D) + front
    F, edges = D.take(places), []
    for v, row in enumerate(F[: stop - start]):
        row[: v + 1] = np.inf
        near = (row < np.inf).nonzero()[0]
        lengths = row.take(near)[:, None]
        F[near] = np.minimum(F.take(near, axis=0), lengths + row)
        edges.append((near, lengths))
    D.ravel()[places] = F
    return Run(start, front, edges)


def _put_back(D: Array, order: Array, run: Run) -> None:
    """Fill in the rows and columns of a run's vertices, given those of all later ones."""
    rows, count = order[run.front], len(run.edges)
    start, stop = run.start, run.start + count
    F, later = D.take(rows[:, None] * len(D) + run.front), D[:, stop:]
    for v in range(count - 1, -1, -1):
        near, lengths = run.edges[v]
        best = np.minimum.reduce(F.take(near, axis=0) + lengths)
        best[v] = 0
        F[v] = F[:, v] = best
        # An edge that a detour beats starts no shortest path.
        direct = (lengths[:, 0] <= best.take(near)).nonzero()[0]
        through = later[rows.take(near.take(direct))]
        through += lengths.take(direct, axis=0)
        np.minimum.reduce(through, out=later[rows[v]])
    D[rows[:count], start:stop] = F[:count, :count]
    D[order[stop:], start:stop] = later[rows[:count]].T
