"""Step 1 of every graph method: who is near whom."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context, Decimal
from functools import cached_property, partial
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .checks import (
    MAX_DENSE,
    Array,
    NeighborhoodError,
    Refusal,
    as_array,
    as_points,
    check_dense,
    check_float,
    check_int,
    listing,
    warn,
)
from .distances import as_distances, copies
from .metrics import GIVEN, Metric, check_metric, joining, nearest
from .numerics.batches import equal_rows, groups
from .numerics.neighbors import TooManyEdges
from .source import Source, source_of

DEFAULT_K = 12
MAX_EDGES = 50_000_000  # finding so many takes about 3 GB
TIED = (
    "So many distances are tied that K = {k} gives each point {count} neighbours: the values are "
    "too coarse to say who is nearest. To break the ties, add noise of a thousandth of their step."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph:
    """The neighbours of each distinct point, and how far away they are.

    Attributes
    ----------
    points : (N, m). The distinct rows of the input, in order of first appearance.
    index : (rows,). Input row r is ``points[index[r]]``.
    lengths : (N, N) sparse. Row i holds the distances from point i to its neighbours.
    k, radius : the rule that chose the neighbours. One of them is None.
    metric : how the lengths were measured. If they were given, it is "precomputed", and each row
        of `points` holds that point's distances to the rows of the input.
    source : the labels of the input's rows and columns.
    """

    points: Array
    index: Array
    lengths: sparse.csr_array
    k: int | None = None
    radius: float | None = None
    metric: Metric = "euclidean"
    source: Source = Source()

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        pieces = f", in {self.n_pieces} pieces" if self.n_pieces > 1 else ""
        edges = self.undirected.nnz // 2
        return f"{type(self).__name__}: {len(self):,} points, {self.rule}, {edges:,} edges{pieces}"

    @property
    def rule(self) -> str:
        """The neighbour rule, in words."""
        return f"K = {self.k}" if self.radius is None else f"radius = {self.radius:.3g}"

    @property
    def reach(self) -> float:
        """The median distance from a point to its farthest neighbour."""
        return float(np.median(self.lengths.max(axis=1).data)) if self.lengths.nnz else 0.0

    def neighbors(self, i: int) -> Array:
        """The neighbours of point i, nearest first."""
        row = self.lengths[[i]]
        return row.indices[np.argsort(row.data, kind="stable")]

    @cached_property
    def undirected(self) -> sparse.csr_array:
        """Symmetric edge lengths: i and j are joined if either is a neighbour of the other."""
        return self.lengths.maximum(self.lengths.T)

    @cached_property
    def pieces(self) -> Array:
        """For each point, the number of the connected piece that it lies in."""
        return connected_components(self.lengths, directed=False)[1]

    @property
    def n_pieces(self) -> int:
        """The number of connected pieces."""
        return int(self.pieces.max()) + 1

    @cached_property
    def closed_groups(self) -> list[Array]:
        """The groups of points that choose all their neighbours among themselves."""
        count, labels = connected_components(self.lengths, connection="strong")
        if count == 1:
            return [np.arange(len(self))]
        i, j = labels[np.stack(self.lengths.tocoo().coords)]
        members = groups(labels)
        return [members[label] for label in np.setdiff1d(np.arange(count), i[i != j])]

    def offsets(self, centres: Array, neighbors: Array) -> Array:
        """x_j − x_i, of shape (b, K, m), for centres i (b,) and their neighbours j (b, K)."""
        return self.points.take(neighbors, axis=0) - self.points[centres, None]

    def patches(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield centres (b,), neighbours (b, K) and offsets (b, K, m), in stacks of equal K.

        Each patch is scaled to radius 1: the local methods do not depend on its size.
        """
        self.check_coordinates("A patch")
        for centres, places in equal_rows(self.lengths, self.points.shape[1]):
            neighbors = self.lengths.indices[places]
            offsets, radii = self.offsets(centres, neighbors), self.lengths.data[places].max(axis=1)
            if self.metric != "euclidean":  # the lengths are in some other unit
                radii = np.abs(offsets).max(axis=(1, 2))
            yield centres, neighbors, offsets / radii[:, None, None]

    def attach(self, X_new: Array) -> sparse.csr_array:
        """Distances (new × N) from new points to their neighbours here: at least one each."""
        find = partial(nearest, self.points, X_new, self.metric)
        if self.radius is None:
            return find(k=min(self.k or DEFAULT_K, len(self)))
        return find(k=1).maximum(find(radius=self.radius))

    def at(self, k: int) -> "Graph":
        """The plain graph of the same points at another K, or at the largest that they allow."""
        k = min(k, len(self) - 1)
        if k == self.k and type(self) is Graph:
            return self
        lengths = nearest(self.points, metric=self.metric, k=k)
        same: Any = {name: getattr(self, name) for name in ("points", "index", "metric", "source")}
        return Graph(lengths=lengths, k=k, **same)

    def subgraph(self, members: Array) -> "Graph":
        """The graph on some of the points."""
        lengths = self.lengths[members][:, members]
        points, index = self.points[members], np.arange(len(members))
        rows = self._first_rows[members]
        labels = rows if self.source.index is None else self.source.index[rows]
        source = replace(self.source, index=labels)
        return replace(self, points=points, index=index, lengths=lengths, source=source)

    @cached_property
    def _first_rows(self) -> Array:
        return first_rows(self.index)

    def check_coordinates(self, who: str) -> None:
        """Refuse a graph that was made from distances alone."""
        if self.metric == GIVEN:
            raise Refusal(
                f"{who} needs coordinates, but this graph has only distances. Use isomap, "
                "laplacian_eigenmaps or tsne; or make coordinates by mds(distances=D, d=10).Y."
            )

    def check_connected(self) -> None:
        """Raise NeighborhoodError if the graph is in pieces, and say what would join them."""
        if self.n_pieces == 1:
            return
        least = joining(self.points, self.pieces, self.metric, by_rank=self.radius is None)
        if self.radius is None:
            cure = f"K that joins them is {least:.0f}"
        else:  # rounded up, so that the number as printed does join them
            rounded = Context(4, ROUND_CEILING).create_decimal(Decimal(f"{least:.11g}"))
            cure = f"radius that joins them is {float(rounded):g}"
        sizes = listing(np.sort(np.bincount(self.pieces))[::-1])
        raise NeighborhoodError(
            f"At {self.rule} the graph falls into {self.n_pieces} pieces (sizes {sizes}), which "
            f"have no joint embedding. The least {cure}. Or use embed_pieces, which embeds each "
            "piece alone and lays them side by side."
        )


def knn_graph(
    X: ArrayLike | None = None,
    k: int = DEFAULT_K,
    *,
    metric: Metric = "euclidean",
    distances: ArrayLike | None = None,
) -> Graph:
    """Give each point its k nearest others, and any that tie with the k-th.

    Give the points X (N × m), with a `metric` that scipy's cdist knows, such as "cosine"; or
    their `distances`, as a square table, one triangle of it, or the vector that pdist returns.
    """
    graph = checked_points(X, metric, distances)
    n = len(graph)
    k = check_int("k", k, 1, n - 1, f", as there are {n} distinct points")
    _check_edges(f"k={k}", n * k)
    usual = 2 * k + 20  # a lattice's ties add a few neighbours; those of sparse counts, all points
    most = max(usual, min(5 * k + 40, n // 2))
    try:
        lengths = nearest(graph.points, metric=graph.metric, k=k, max_edges=n * most)
    except TooManyEdges:
        raise NeighborhoodError(TIED.format(k=k, count=f"over {most}")) from None
    if lengths.nnz > n * usual:
        warn(TIED.format(k=k, count=f"about {lengths.nnz // n}"))
    return replace(graph, lengths=lengths, k=k)


def radius_graph(
    X: ArrayLike | None = None,
    radius: float | None = None,
    *,
    metric: Metric = "euclidean",
    distances: ArrayLike | None = None,
) -> Graph:
    """Give each point all others that are at most `radius` away. The rest is as in `knn_graph`."""
    graph, radius = checked_points(X, metric, distances), check_float("radius", radius)
    points, n = graph.points, len(graph)
    if n * n > MAX_EDGES:  # count the neighbours of a few points first
        probes = points[np.random.default_rng(0).choice(n, 30)]
        found = nearest(points, probes, graph.metric, radius=radius)
        _check_edges(f"radius={radius:g}", n * found.nnz / len(probes))
    lengths = nearest(points, metric=graph.metric, radius=radius)
    return replace(graph, lengths=lengths, radius=radius)


def as_graph(X: ArrayLike | Graph, k: int | None) -> Graph:
    """X itself if it is a graph; else its K-nearest graph, with K = 12 unless given."""
    if not isinstance(X, Graph):
        return knn_graph(X, DEFAULT_K if k is None else k)
    if k is not None:
        raise Refusal(f"k={k!r} was given with a graph, which has its own ({X.rule}). Omit k.")
    return X


def connected_graph(X: ArrayLike | Graph, k: int | None, *, dense: bool = False) -> Graph:
    """The graph of X, which must be in one piece to have an embedding.

    If a `dense` N × N matrix is to follow, too many points are refused before any work.
    """
    if dense:
        check_dense(count_points(X, MAX_DENSE))
    graph = as_graph(X, k)
    graph.check_connected()
    return graph


def count_points(X: ArrayLike | Graph, limit: int) -> int:
    """The rows of X, for a check of size. Only past the limit are equal rows merged first."""
    if (rows := length_hint(X)) <= limit or isinstance(X, Graph):
        return rows
    return len(distinct(as_array(X))[0])


def checked_points(X: Any, metric: Metric, distances: Any) -> Graph:
    """The distinct points of the input, checked, and with no edges yet."""
    if (X is None) == (distances is None) or X is None and metric not in ("euclidean", GIVEN):
        raise Refusal("Give either the points X, with their metric, or distances=, but not both.")
    if X is None or metric == GIVEN:
        D, source = as_distances(X if distances is None else distances)
        metric, index = GIVEN, copies(D)
        points = D[first_rows(index)] if index.max() < len(D) - 1 else D
    else:
        source = source_of(X)
        points, index = distinct(as_points(X))
        metric = check_metric(metric, points, lambda rows: source.rows(first_rows(index)[rows]))
    lengths = sparse.csr_array((len(points), len(points)))
    return Graph(points=points, index=index, lengths=lengths, metric=metric, source=source)


def _check_edges(setting: str, count: float) -> None:
    if count > MAX_EDGES:
        raise Refusal(
            f"{setting} gives about {count / 1e6:,.0f} million edges; the limit is "
            f"{MAX_EDGES / 1e6:.0f} million. Use smaller neighbourhoods, or a sample of the points."
        )


def distinct(X: Array) -> tuple[Array, Array]:
    """The distinct rows of X in order of first appearance, and each row's place among them."""
    X = X + 0.0  # a copy, in which −0.0 has become 0.0
    if np.diff(np.sort(X[:, 0])).all():  # the first column alone tells them apart
        return X, np.arange(len(X))
    rows = X.view(f"V{X.itemsize * X.shape[1]}").ravel()
    _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return X[np.sort(first)], np.argsort(np.argsort(first))[inverse]


def first_rows(index: Array) -> Array:
    """The input row in which each distinct point first appears."""
    return np.unique(index, return_index=True)[1]


def keep_links(
    links: sparse.csr_array, related: Callable[[Array, Array], Array]
) -> sparse.csr_array:
    """Drop each new point's link to j unless related(its nearest point, j)."""
    rows, columns = links.tocoo().coords
    closest = columns[np.lexsort((links.data, rows))[links.indptr[:-1]]]
    links.data *= related(closest[rows], columns)
    links.eliminate_zeros()
    return links
