"""All shortest paths, by Floyd and Warshall's rule applied as sparse Gaussian elimination is.

Take the vertices out one at a time, joining the remaining neighbours of each by the path through
it: that changes no distance among those that remain. Then put them back in reverse: a vertex's
row of D is the least, over the neighbours that it had, of edge length plus that neighbour's row.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import depth_first_order, dijkstra

from ..checks import Array
from ..progress import progress
from .batches import slices
from .factor import factorize

RUN = 24  # vertices handled together, on a small copy of their part of the matrix


def all_shortest_paths(G: sparse.csr_array) -> Array:
    """The dense matrix of distances in a connected graph with symmetric edge lengths G."""
    n = G.shape[0]
    order, cheap = _elimination_order(G)
    G = G[order][:, order]
    D = np.full((n, n), np.inf)
    D[G.tocoo().coords] = G.data
    np.fill_diagonal(D, 0)

    runs = [(start, min(start + RUN, cheap)) for start in range(0, cheap, RUN)]
    fronts = [_take_out(D, start, stop) for start, stop in progress(runs, "Shortest paths, 1/3")]
    core = np.arange(cheap, n)
    for part in slices(len(core), 4 * n, "Shortest paths, 2/3"):
        D[core[part], cheap:] = dijkstra(G, indices=core[part])[:, cheap:]
    for row in core:  # a path summed from its two ends may round differently
        D[row:, row] = D[row, row:]
    for run in progress(range(len(runs))[::-1], "Shortest paths, 3/3"):
        _put_back(D, *runs[run], fronts[run])

    back, result = np.argsort(order), np.empty_like(D)
    for row, vertex in zip(D, order, strict=True):
        row.take(back, out=result[vertex], mode="clip")
    return result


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


def _take_out(D: Array, start: int, stop: int) -> Array:
    """Take out vertices start … stop − 1. Return their front: they and their neighbours."""
    front = start + np.flatnonzero(D[start:stop, start:].min(axis=0) < np.inf)
    places = front[:, None] * len(D) + front
    F = D.take(places)
    for v in range(stop - start):
        near = (F[v, v + 1 :] < np.inf).nonzero()[0] + (v + 1)
        F[near] = np.minimum(F.take(near, axis=0), F[v].take(near)[:, None] + F[v])
    D.ravel()[places] = F
    return front


def _put_back(D: Array, start: int, stop: int, front: Array) -> None:
    """Fill in the rows and columns of vertices start … stop − 1, given all later ones."""
    F = D.take(front[:, None] * len(D) + front)
    for v in range(stop - start - 1, -1, -1):
        near = (F[v, v + 1 :] < np.inf).nonzero()[0] + (v + 1)
        lengths = F[v].take(near)
        best = np.minimum.reduce(F.take(near, axis=0) + lengths[:, None])
        F[v, v + 1 :] = F[v + 1 :, v] = best[v + 1 :]
        direct = lengths <= best.take(near)  # an edge that a detour beats starts no shortest path
        rows = D[front.take(near[direct]), stop:]
        rows += lengths[direct, None]
        np.minimum.reduce(rows, out=D[start + v, stop:])
    D[start:stop, start:stop] = F[: stop - start, : stop - start]
    D[stop:, start:stop] = D[start:stop, stop:].T
