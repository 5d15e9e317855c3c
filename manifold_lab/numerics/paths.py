"""All shortest paths, by Floyd and Warshall's rule applied as sparse Gaussian elimination is.

Take the vertices out one at a time, joining the remaining neighbours of each by the path through
it: that changes no distance among those that remain. Then put them back in reverse: a vertex's
row of D is the least, over the neighbours that it had, of edge length plus that neighbour's row.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree
from scipy.sparse.linalg import spilu

from ..checks import Array
from ..progress import progress
from .batches import slices
from .factor import banded

RUN = 32  # vertices handled together. They and their neighbours are the run's front
DETOURS = 16  # the shortest edges of a vertex, by which detours are tried
DENSE = 15  # once a front² passes this many times the edges, sweeping is quicker
WIDE = 0.65  # as it is if the graph's band holds this share of the vertices


@np.errstate()  # which puts the buffer size back afterwards
def all_shortest_paths(G: sparse.csr_array) -> Array:
    """The dense matrix of distances in a connected graph with symmetric edge lengths G."""
    np.setbufsize(64)  # so that numpy adds a column to short rows without copying them first
    n = G.shape[0]
    # Vertex number v of the order has row order[v], and until the last step column v.
    D = np.empty((n, n))
    order = _eliminate(D, G) if banded(G)[1] < WIDE * n else None
    place = np.argsort(_sweep(D, G) if order is None else order)
    for part in slices(n, 32 * n, "Shortest paths"):
        D[part] = D[part].take(place, axis=1, mode="clip")
    return D


def _eliminate(D: Array, G: sparse.csr_array) -> Array | None:
    """Fill D, and return the order of its columns; or give up, if the fronts grow too large."""
    n, edges, runs = len(D), G.tocoo(), []
    order = _elimination_order(edges)
    D[:] = np.inf
    D[edges.row, np.argsort(order)[edges.col]] = edges.data
    D[order, np.arange(n)] = 0
    for start in progress(range(0, n - 1, RUN), "Shortest paths, 1/2"):
        rows = order[start : min(start + RUN, n - 1)]
        front = start + np.flatnonzero(D[rows, start:].min(axis=0) < np.inf)
        if len(front) ** 2 > DENSE * G.nnz:
            return None
        runs.append((front, _take_out(D, order[front], front, len(rows))))
    for front, F in progress(runs[::-1], "Shortest paths, 2/2"):
        _put_back(D, order, front, F)
    return order


def _elimination_order(G: sparse.coo_array) -> Array:
    """An order that keeps fronts small: SuperLU's minimum-degree order, with near ones together."""
    n = G.shape[0]
    pattern = sparse.csc_array(G.sign() + n * sparse.eye_array(n))
    place = spilu(pattern, drop_tol=1, fill_factor=1, permc_spec="MMD_AT_PLUS_A").perm_c
    # A vertex need only go before its parent, the first later one to touch its piece of the graph.
    i, j = place[G.row], place[G.col]
    links = sparse.csr_array((i[i > j], (i[i > j], j[i > j])), shape=(n, n))
    parent, top = np.zeros(n - 1, dtype=np.int32), list(range(n))
    for late, v in np.transpose(minimum_spanning_tree(links).nonzero()).tolist():
        while top[v] != v:
            top[v], v = late, top[v]
        parent[v] = top[v] = late
    tree = sparse.csr_array((np.ones(n - 1), (parent, np.arange(n - 1, dtype=np.int32))), (n, n))
    return np.argsort(place)[depth_first_order(tree, n - 1, return_predecessors=False)[::-1]]


def _take_out(D: Array, rows: Array, front: Array, count: int) -> Array:
    """Take out the front's first vertices. Return the lengths F of their edges to later ones."""
    F = D[rows[:count, None], front]
    for v, row in enumerate(F):
        row[: v + 1] = np.inf
        np.minimum(F[v + 1 :], row[v + 1 : count, None] + row, out=F[v + 1 :])
    step = max(1, 4096 // len(front))  # rows whose sums stay in the cache
    for a in range(count, len(front), step):  # join each to later ones, by a (min, +) product
        used = F[F[:, a : a + step].min(axis=1) < np.inf, a:]
        joined = np.minimum.reduce(used[:, :step, None] + used[:, None])
        places = rows[a : a + step, None] * len(D) + front[a:]
        D.ravel()[places] = np.minimum(D.take(places), joined)
    return F


def _put_back(D: Array, order: Array, front: Array, F: Array) -> None:
    """Fill in the rows and columns of a run's vertices, given those of all later ones."""
    rows, start, count = order[front], front[0], len(F)
    # An edge that a detour by a shorter edge beats is on no shortest path.
    out = F[:, count:]
    via = np.argsort(out)[:, :DETOURS]
    detours = D[rows[count:]].take(front[count:], axis=1)[via]
    detours += np.take_along_axis(out, via, axis=1)[..., None]
    out[detours.min(axis=1) < out] = np.inf
    later, front = D[:, start:], front - start
    for v in range(count - 1, -1, -1):
        near = (F[v] < np.inf).nonzero()[0]
        best = _through(later, rows.take(near), F[v].take(near), out=later[rows[v]])
        best[v] = 0
        later[:, v][rows] = best.take(front)
    D[order[start + count :], start : start + count] = later[rows[:count], count:].T


def _through(D: Array, near: Array, lengths: Array, out: Array) -> Array:
    """The least, over the neighbours, of edge length plus that neighbour's row."""
    paths = D[near]
    paths += lengths[:, None]
    return np.minimum.reduce(paths, out=out)


def _sweep(D: Array, G: sparse.csr_array) -> Array:
    """Fill D by that rule alone, until nothing changes; return the order of its columns.

    In data of high dimension the fronts are huge, but paths have few steps, so few sweeps do.
    """
    order, changed = np.argsort(-np.diff(G.indptr), kind="stable"), True  # hubs first
    D[:] = np.inf
    D[order, np.arange(len(D))] = 0
    while changed:
        changed = False
        for start in progress(range(0, len(D), RUN), "Shortest paths"):
            rows, half = order[start : start + RUN], D[:, : start + RUN]
            before = half[rows]
            for v, row in enumerate(rows, start):
                edges = slice(*G.indptr[row : row + 2])
                _through(half, G.indices[edges], G.data[edges], out=half[row])[v] = 0
            after = half[rows]
            half[rows, start:] = np.minimum(after[:, start:], after[:, start:].T)
            half[order[:start], start:] = after[:, :start].T
            changed |= bool((after < before * (1 - 1e-14)).any())  # by more than rounding
    return order
