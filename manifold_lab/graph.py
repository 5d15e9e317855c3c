"""Step 1 of every graph method: who is near whom."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context, Decimal
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .checks import Array, NeighborhoodError, as_points, check_float, check_int, listing
from .numerics.batches import equal_rows
from .numerics.joining import least_joining
from .numerics.neighbors import search

DEFAULT_K = 12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph:
    """The neighbours of each distinct point, and how far away they are.

    Attributes
    ----------
    points : (N, m). The distinct rows of the input, in order of first appearance.
    index : (rows,). Input row r is ``points[index[r]]``.
    lengths : (N, N) sparse. Row i holds the distances from point i to its neighbours.
    k, radius : the rule that chose the neighbours. One of them is None.
    """

    points: Array
    index: Array
    lengths: sparse.csr_array
    k: int | None = None
    radius: float | None = None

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

    def offsets(self, centres: Array, neighbors: Array) -> Array:
        """x_j − x_i, of shape (b, K, m), for centres i (b,) and their neighbours j (b, K)."""
        return self.points.take(neighbors, axis=0) - self.points[centres, None]

    def patches(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield centres (b,), neighbours (b, K) and offsets (b, K, m), in stacks of equal K.

        Each patch is scaled to radius 1: the local methods do not depend on its size.
        """
        for centres, places in equal_rows(self.lengths, self.points.shape[1]):
            neighbors = self.lengths.indices[places]
            radii = self.lengths.data[places].max(axis=1)
            yield centres, neighbors, self.offsets(centres, neighbors) / radii[:, None, None]

    def attach(self, X_new: Array) -> sparse.csr_array:
        """Distances (new × N) from new points to their neighbours here: at least one each."""
        if self.radius is None:
            return search(self.points, X_new, k=min(self.k or DEFAULT_K, len(self)))
        return search(self.points, X_new, k=1).maximum(
            search(self.points, X_new, radius=self.radius)
        )

    def subgraph(self, members: Array) -> "Graph":
        """The graph on some of the points."""
        lengths = self.lengths[members][:, members]
        index = np.arange(len(members))
        return replace(self, points=self.points[members], index=index, lengths=lengths)

    def check_connected(self) -> None:
        """Raise NeighborhoodError if the graph is in pieces, and say what would join them."""
        if self.n_pieces == 1:
            return
        least = least_joining(self.points, self.pieces, by_rank=self.radius is None)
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


def knn_graph(X: ArrayLike, k: int = DEFAULT_K) -> Graph:
    """Give each point of X (N × m) its k nearest others, and any that tie with the k-th."""
    points, index = distinct(as_points(X))
    k = check_int("k", k, 1, len(points) - 1, f", as there are {len(points)} distinct points")
    return Graph(points=points, index=index, lengths=search(points, k=k), k=k)


def radius_graph(X: ArrayLike, radius: float) -> Graph:
    """Give each point of X (N × m) all others that are at most `radius` away."""
    points, index = distinct(as_points(X))
    radius = check_float("radius", radius)
    return Graph(points=points, index=index, lengths=search(points, radius=radius), radius=radius)


def as_graph(X: ArrayLike | Graph, k: int | None) -> Graph:
    """X itself if it is a graph; else its K-nearest graph, with K = 12 unless given."""
    if not isinstance(X, Graph):
        return knn_graph(X, DEFAULT_K if k is None else k)
    if k is not None:
        raise ValueError(f"k={k!r} was given with a graph, which has its own ({X.rule}). Omit k.")
    return X


def connected_graph(X: ArrayLike | Graph, k: int | None) -> Graph:
    """The graph of X, which must be in one piece to have an embedding."""
    graph = as_graph(X, k)
    graph.check_connected()
    return graph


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
    nearest = columns[np.lexsort((links.data, rows))[links.indptr[:-1]]]
    links.data *= related(nearest[rows], columns)
    links.eliminate_zeros()
    return links
