"""Exact neighbour search: a k-d tree in few dimensions, matrix products in many."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..checks import Array, Refusal
from .batches import slices, unit_of

TIE = 1e-9  # distances that differ by less than this share are equal
WIDEST_TIE = 1e-5  # or by this share, far from the origin, where the coordinates are that coarse
TREE_DIMENSIONS = 6  # above this, products are quicker
CELL = 64  # queries that share one look-up of the points within a radius
Edges = Iterator[tuple[Array, Array, Array]]  # query, point, distance


class TooManyEdges(Refusal):
    """Ties, or a long radius, would give more edges than are allowed."""


def search(
    points: Array,
    queries: Array | None = None,
    *,
    k: int = 0,
    radius: float = 0.0,
    p: float = 2,
    max_edges: float = np.inf,
) -> sparse.csr_array:
    """Distances from each query to its k nearest points, ties included, or to all within radius.

    With no queries, each point is one, and is not its own neighbour. `p` is the norm's power.
    """
    own = queries is None
    both = points if queries is None else np.vstack([points, queries])
    if (same := both[0] == both[-1]).any():  # a constant column adds only rounding error
        same[same] = (both[:, same] == both[0, same]).all(axis=0)
        both = both if same.all() or not same.any() else both.compress(~same, axis=1)
    unit = 1.0 if 1e-9 < (size := unit_of(both)) < 1e9 else size
    both = both if unit == 1 else both / unit
    points, queries = (both, both) if own else np.split(both, [len(points)])
    rounding = 4 * np.finfo(float).eps * np.sqrt(np.einsum("ij,ij->i", queries, queries))
    rule = k + own if k else 0, radius / unit, rounding
    if p != 2 or suits_a_tree(points):
        route = _by_tree(points, queries, *rule, p)
    else:
        route = _by_products(points, queries, *rule)
    found, count = [], 0
    for i, j, lengths in route:
        i, j, edge = np.asarray(i, np.int32), np.asarray(j, np.int32), i != j if own else ...
        # A sparse matrix would lose an edge of length 0.
        found.append((i[edge], j[edge], np.maximum(lengths[edge], 1e-100 * size / unit) * unit))
        if (count := count + len(found[-1][0])) > max_edges:
            raise TooManyEdges(f"The graph would have over {max_edges:,} edges.")
    i, j, lengths = map(np.concatenate, zip(*found, strict=True))
    return sparse.csr_array((lengths, (i, j)), shape=(len(queries), len(points)))


def suits_a_tree(points: Array) -> bool:
    """Whether the points have few dimensions; or not many, and fill at most about four of them."""
    n, m = points.shape
    if not TREE_DIMENSIONS < m <= 3 * TREE_DIMENSIONS or n <= 64:
        return m <= TREE_DIMENSIONS
    near, far = np.partition(cdist(points[:: n // 9], points), [4, 64])[:, [4, 64]].T
    return bool(np.mean(far > 2 * near) > 0.5)  # twice as far holds only 2⁴ times as many


def _with_ties(reach: Array | float, rounding: Array) -> Array:
    return reach * (1 + TIE) + np.minimum(rounding, WIDEST_TIE * reach)


def _by_tree(
    points: Array, queries: Array, k: int, radius: float, rounding: Array, p: float
) -> Edges:
    """Ask for a few more than are needed, and ask again wherever all of them were kept."""
    tree = KDTree(points, leafsize=16, balanced_tree=False)
    farthest = np.inf if k else radius * (1 + 2 * WIDEST_TIE)

    def nearest(pending: Array, count: int) -> Edges:
        for part in slices(len(pending), count, "Neighbours"):
            rows = pending[part]
            workers = -1 if len(rows) * count > 10_000 else 1
            lengths, j = tree.query(queries[rows], count, 0, p, farthest, workers)
            keep = lengths <= _with_ties(lengths[:, [k - 1]] if k else radius, rounding[rows, None])
            again = keep[:, -1].copy()
            keep[again] = False
            yield np.repeat(rows, keep.sum(axis=1)), j[keep], lengths[keep]
            if k or not again.any():
                yield from nearest(rows[again], 2 * count)
            else:
                yield from map(within, np.array_split(rows[again], again.sum() // CELL + 1))

    def within(rows: Array) -> tuple[Array, Array, Array]:
        """Measure a cell of queries against every point that its ball, widened, takes in."""
        Q, reach = queries[rows], _with_ties(radius, rounding[rows, None])
        centre = (Q.min(axis=0) + Q.max(axis=0)) / 2
        bound = (np.linalg.norm(Q - centre, p, axis=1).max() + reach.max()) * (1 + TIE)
        near = np.array(tree.query_ball_point(centre, bound, p, return_sorted=True), dtype=np.int32)
        lengths = cdist(Q, points[near], "minkowski", p=p)
        keep = lengths <= reach
        i = rows.astype(np.int32).repeat(keep.sum(axis=1))
        return i, np.broadcast_to(near, keep.shape)[keep], lengths[keep]

    rows = (tree if queries is points else KDTree(queries)).indices  # near ones together
    return nearest(rows, k + 1 if k else 24)


def _by_products(points: Array, queries: Array, k: int, radius: float, rounding: Array) -> Edges:
    """Shortlist by fast, rough products; then measure the shortlist exactly, and choose from it."""
    for rows, columns in _regions(points, queries, k, radius):
        near = points if len(columns) == len(points) else points[columns]
        asking = queries if len(rows) == len(queries) else queries[rows]
        for i, j, lengths in _shortlist(near, asking, k, radius):
            i, j = rows[i], columns[j]
            lengths[(i == j) & (queries is points)] = 0
            rough = np.isnan(lengths)
            lengths[rough] = distances(queries, i[rough], points, j[rough])
            keep = lengths <= _with_ties(_kth(i, lengths, k) if k else radius, rounding[i])
            yield i[keep], j[keep], lengths[keep]


def _kth(i: Array, lengths: Array, k: int) -> Array:
    """For each entry, the k-th least length in its run of equal i."""
    counts = np.unique(i, return_counts=True)[1]
    table = np.full((len(counts), counts.max(initial=k)), np.inf)
    table[np.arange(table.shape[1]) < counts[:, None]] = lengths
    return np.partition(table, k - 1)[:, k - 1].repeat(counts)


def _shortlist(points: Array, queries: Array, k: int, radius: float) -> Edges:
    """Pairs that surely include every neighbour, with their lengths, or NaN where those are rough.

    |q − p|² = |q|² − 2 (q·p − |p|² / 2) has an error that grows with q's distance from the centre.
    Queries that it leaves in a crowd go again, in double precision, round a centre of their own.
    """
    n, m = points.shape
    rows, centre = np.arange(len(queries)), np.median(queries[:: len(queries) // 9 + 1], axis=0)
    single = (n > 50 * k or m < 200) and m < 5000  # else measuring again costs too much
    moved = 2 * centre @ centre > np.sum((queries[0] - centre) ** 2)  # else spare the copy
    centre = centre if single or moved else np.zeros(m)
    groups = min(n, max(256, 16 * k))
    while len(rows):
        dtype = np.float32 if single else np.float64
        P = points
        if single or moved:
            P = np.subtract(points, centre, out=np.empty((n, m), dtype))
        p2, error = np.einsum("ij,ij->i", P, P), (m + 8) * float(np.finfo(dtype).eps)
        same = queries is points and len(rows) == n
        Q: Array = P if same else (queries[rows] - centre).astype(dtype)
        q2 = (p2 if same else np.einsum("ij,ij->i", Q, Q)).astype(float)
        crowded = np.zeros(len(rows), dtype=bool)
        for part in slices(len(Q), min(n // 2 + 1, 4096), "Neighbours"):
            score = Q[part] @ P.T
            score -= p2 / 2
            reach, blur = min(radius, 1e15) ** 2, 3 * error * q2[part] + 1e-30 * single
            if k:  # k groups each hold a point this near, so the k-th neighbour is no farther
                best = score[:, : n - n % groups].reshape(len(score), -1, groups).max(axis=1)
                reach = np.abs(q2[part] - 2 * np.partition(best, -k)[:, -k])
            bound = (reach + 2 * blur) * (1 + 5 * error + 3 * WIDEST_TIE)
            listed = np.flatnonzero(score >= ((q2[part] - bound) / 2).astype(dtype)[:, None])
            counts = np.diff(np.searchsorted(listed, n * np.arange(len(score) + 1)))
            crowded[part] = (counts > 2 * k + n / 50) & (single | (blur > 1e-6 * reach))
            i, j = np.divmod(listed[~crowded[part].repeat(counts)], n)
            squares = q2[part][i] - 2 * score[i, j]
            exact = (100 * squares > q2[part][i] + p2[j]) & (not single)  # few digits cancelled
            yield rows[part][i], j, np.sqrt(np.where(exact, squares, np.nan))
        rows, single, moved = rows[crowded], False, True
        centre = queries[rows[:1]]


def _regions(points: Array, queries: Array, k: int, radius: float) -> Iterator[tuple[Array, Array]]:
    """Split a search into cells of nearby queries, each with the points in its reach.

    A projection never lengthens a distance: what is out of reach in it is out of reach.
    """
    n, rows = len(points), np.arange(len(queries))
    if n > 1500 and len(rows) > 500:
        sample = points[:: n // 64]
        _, spread, axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)
    if n <= 1500 or len(rows) <= 500 or (spread[:6] ** 2).sum() <= 0.75 * (spread**2).sum():
        yield rows, np.arange(n)  # too few, or too round, to gain by it
        return
    P, Q = axes[:6] @ points.T, axes[:6] @ queries.T
    cells, size = [rows], int(4 * np.sqrt(n))
    while cells:
        rows = cells.pop()
        low, high = Q[:, rows].min(axis=1), Q[:, rows].max(axis=1)
        axis = np.argmax(high - low)
        left = Q[axis, rows] < (low[axis] + high[axis]) / 2
        if len(rows) > size and left.any():  # halve the cell across its widest side
            cells += [rows[left], rows[~left]]
            continue
        gap = np.linalg.norm(P - P.clip(low[:, None], high[:, None]), axis=0)
        reach = radius
        if k:  # the k-th nearest of some points is no nearer than the k-th nearest of all
            some = np.argpartition(gap, min(size + k, n - 1))[: size + k]
            a, b = queries[rows] - queries[rows[0]], points[some] - queries[rows[0]]
            a2, b2 = (a * a).sum(axis=1) * (1 + TIE), (b * b).sum(axis=1) * (1 + TIE)
            reach = np.sqrt((np.partition(b2 - 2 * a @ b.T, k - 1)[:, k - 1] + a2).max())
        rounding = 1e-12 * np.abs(queries[rows]).max()
        yield rows, np.flatnonzero(gap <= reach * (1 + 2 * WIDEST_TIE) + rounding)


def distances(A: Array, i: Array, B: Array, j: Array) -> Array:
    """|A[i] − B[j]| for each pair, from the differences themselves."""
    squares = np.empty(len(i))
    for part in slices(len(i), 16 * A.shape[1], "Measuring"):
        offsets = A.take(i[part], axis=0) - B.take(j[part], axis=0)
        squares[part] = np.einsum("ij,ij->i", offsets, offsets)
    return np.sqrt(squares)
