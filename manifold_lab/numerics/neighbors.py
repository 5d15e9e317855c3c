"""Exact neighbour search: a k-d tree in few dimensions, matrix products in many."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ..checks import Array
from ..progress import progress
from .batches import slices, unit_of

TIE = 1e-9  # distances that differ by less than this share are equal
TREE_DIMENSIONS = 6
Edges = tuple[Array, Array, Array]  # query, point, distance


def search(
    points: Array, queries: Array | None = None, *, k: int = 0, radius: float = 0.0
) -> sparse.csr_array:
    """Distances from each query to its k nearest points, ties included, or to all within radius.

    With no queries, each point is one, and is not its own neighbour.
    """
    own = queries is None
    unit = unit_of(points) if queries is None else max(unit_of(points), unit_of(queries))
    points = points / unit
    queries = points if queries is None else queries / unit
    # Far from the origin, the coordinates' own rounding also decides what is a tie.
    slack = 4 * np.finfo(float).eps * np.sqrt(np.einsum("ij,ij->i", queries, queries))
    route = _by_tree if points.shape[1] <= TREE_DIMENSIONS else _by_products
    found = route(points, queries, k + own if k else 0, radius / unit, slack)
    i, j, lengths = map(np.concatenate, zip(*found, strict=True))
    if own:
        i, j, lengths = i[i != j], j[i != j], lengths[i != j]
    lengths = np.maximum(lengths, 1e-100) * unit  # a sparse matrix would lose an edge of length 0
    index = i.astype(np.int32), j.astype(np.int32)
    return sparse.csr_array((lengths, index), shape=(len(queries), len(points)))


def _by_tree(
    points: Array, queries: Array, k: int, radius: float, slack: Array
) -> Iterator[Edges]:
    """Ask for a few more than are needed; ask again, for twice as many, where all were kept."""
    tree = KDTree(points, leafsize=16, balanced_tree=False)
    rows = tree.indices if queries is points else np.arange(len(queries))  # near ones together
    count = k + 1 if k else 16
    bound = np.inf if k else radius * (1 + 2 * TIE) + 2 * slack.max()
    while len(rows):
        workers = -1 if len(rows) * count > 10_000 else 1
        lengths, j = tree.query(queries[rows], count, distance_upper_bound=bound, workers=workers)
        reach = lengths[:, k - 1] if k else radius
        keep = lengths <= (reach * (1 + TIE) + slack[rows])[:, None]
        again = keep[:, -1].copy()
        keep[again] = False
        yield np.repeat(rows, keep.sum(axis=1)), j[keep], lengths[keep]
        rows, count = rows[again], 2 * count


def _by_products(
    points: Array, queries: Array, k: int, radius: float, slack: Array
) -> Iterator[Edges]:
    """Shortlist by fast, rough products; then measure the shortlist exactly, and choose from it."""
    for rows, columns in _regions(points, queries, k, radius):
        for i, j in _shortlist(points[columns], queries[rows], k, radius):
            i, j = rows[i], columns[j]
            lengths = distances(queries, i, points, j)
            reach: Array | float = radius
            if k:
                reach = lengths[np.lexsort((lengths, i))][np.searchsorted(i, i) + k - 1]
            keep = lengths <= reach * (1 + TIE) + slack[i]
            yield i[keep], j[keep], lengths[keep]


def _shortlist(
    points: Array, queries: Array, k: int, radius: float
) -> Iterator[tuple[Array, Array]]:
    """Pairs (query, point), in the queries' order, that surely include every true neighbour."""
    n, m = points.shape
    centre = queries[:: len(queries) // 64 + 1].mean(axis=0)
    P, Q = points - centre, queries - centre
    unit = max(unit_of(P), unit_of(Q))
    P, Q = (P / unit).astype(np.float32), (Q / unit).astype(np.float32)
    p2, q2 = np.einsum("ij,ij->i", P, P), np.einsum("ij,ij->i", Q, Q)
    # |q − p|² − |q|² = |p|² − 2 q·p, to within error × (|p|² + |q|²) in single precision.
    error = np.float32(2 * (m + 8) * np.finfo(np.float32).eps)
    P, Q = np.column_stack([P, (1 - error) * p2]), np.column_stack([-2 * Q, np.ones_like(q2)])
    groups = min(n, max(256, 16 * k))
    whole = n - n % groups
    margin = 2 * error * p2[:whole].reshape(-1, groups).max(axis=0)
    for part in slices(len(Q), min(n // 4 + 1, 4096), "Neighbours"):
        rough = Q[part] @ P.T
        if k:  # k groups each hold a point this near, so the k-th neighbour is no farther
            best = rough[:, :whole].reshape(len(rough), -1, groups).min(axis=1) + margin
            bound = np.partition(best, k - 1)[:, k - 1]
        else:
            bound = np.float32(min(radius / unit, 1e9) ** 2 * (1 + 1e-6)) - q2[part]
        bound += 2 * error * q2[part] + 1e-30
        i, j = np.divmod(np.flatnonzero(rough <= bound[:, None]), n)
        yield i + part.start, j


def _regions(points: Array, queries: Array, k: int, radius: float) -> Iterator[tuple[Array, Array]]:
    """Split a large search into groups of nearby queries, each with the points in its reach."""
    if len(points) * len(queries) < 1e8 or len(points) < 2000:
        yield np.arange(len(queries)), np.arange(len(points))
        return
    # A projection never lengthens a distance: what is out of reach in it is out of reach.
    sample = points[:: len(points) // 200]
    axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:6]
    P, Q = axes @ points.T, axes @ queries.T
    cells = [np.arange(len(queries))]
    while len(cells[0]) > 1000:  # halve each cell across its widest axis
        ordered = (cell[np.argsort(Q[np.ptp(Q[:, cell], axis=1).argmax(), cell])] for cell in cells)
        cells = [half for cell in ordered for half in np.array_split(cell, 2)]
    for rows in progress(cells, "Neighbours"):
        low, high = Q[:, rows].min(axis=1, keepdims=True), Q[:, rows].max(axis=1, keepdims=True)
        gap = np.linalg.norm(P - P.clip(low, high), axis=0)
        reach = radius
        if k:  # the k-th nearest of some points is no nearer than the k-th nearest of all
            some = np.argpartition(gap, min(1000 + k, len(gap) - 1))[: 1001 + k]
            centre = queries[rows[0]]
            a, b = queries[rows] - centre, points[some] - centre
            a2, b2 = (a * a).sum(axis=1) * (1 + 1e-9), (b * b).sum(axis=1) * (1 + 1e-9)
            reach = np.sqrt((np.partition(b2 - 2 * a @ b.T, k - 1)[:, k - 1] + a2).max())
        yield np.sort(rows), np.flatnonzero(gap <= reach * (1 + 1e-6) + 1e-12)


def distances(A: Array, i: Array, B: Array, j: Array) -> Array:
    """|A[i] − B[j]| for each pair, from the differences themselves."""
    squares = np.empty(len(i))
    for part in slices(len(i), 32 * A.shape[1]):
        offsets = A.take(i[part], axis=0) - B.take(j[part], axis=0)
        squares[part] = np.einsum("ij,ij->i", offsets, offsets)
    return np.sqrt(squares)
