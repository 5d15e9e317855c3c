"""The tangent methods: flatten each patch, then find coordinates that agree with all of them.

Each gives every patch a small matrix that measures how badly coordinates fit it, adds those up
to the alignment matrix A, and takes A's bottom eigenvectors. They differ only in the small matrix.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, NeighborhoodError, check_d, listing, warn
from ..graph import Graph, connected_graph
from ..numerics.batches import ZERO, add_blocks, principal_coordinates
from ..numerics.eigen import bottom_eigenvectors
from .result import GraphEmbedding, by_row

Patches = Iterator[tuple[Array, Array]]  # members (b, K + 1), centre first, and a matrix for each


@dataclass(frozen=True, eq=False, repr=False)
class TangentResult(GraphEmbedding):
    """Holds the sparse alignment matrix A (N × N): the sum of the patches' costs."""

    A: sparse.csr_array


def ltsa(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> TangentResult:
    """Local tangent space alignment: on each patch, Y is an affine image of the tangent plane.

    X, k and d are as in `lle`; K must be above d. Returns Y, `eigenvalues`, `graph` and A.

    Zhang and Zha (2004), SIAM Journal on Scientific Computing 26, 313-338.
    """
    graph = connected_graph(X, k)
    d = check_d(d, *graph.points.shape)

    def costs() -> Patches:
        for members, U in tangent_coordinates(graph, d, least=d + 1):
            size = members.shape[1]
            yield members, np.eye(size) - 1 / size - U @ U.mT  # what no affine map explains

    return align(graph, costs(), d)


def hessian_lle(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> TangentResult:
    """Hessian LLE: on each patch, Y has no second derivative along the tangent plane.

    X, k and d are as in `lle`; K must be at least d (d + 3) / 2. Returns as `ltsa` does.

    Donoho and Grimes (2003), Proceedings of the National Academy of Sciences 100, 5591-5596.
    """
    graph = connected_graph(X, k)
    d = check_d(d, *graph.points.shape)
    a, b = np.triu_indices(d)

    def costs() -> Patches:
        for members, U in tangent_coordinates(graph, d, least=d * (d + 3) // 2):
            Q = U[..., a] * U[..., b]               # the d (d + 1) / 2 quadratic functions,
            Q -= Q.mean(axis=1, keepdims=True)      # less their constant
            Q -= U @ (U.mT @ Q)                     # and linear parts,
            size, H = principal_coordinates(Q)      # made orthonormal, estimate the Hessian
            yield members, (H * (size > ZERO)[:, None]) @ H.mT

    return align(graph, costs(), d)


def tangent_coordinates(graph: Graph, d: int, least: int) -> Patches:
    """Yield patches' members and their coordinates U (b, K + 1, d), orthonormal, by local PCA."""
    spans = []
    for members, offsets in usable_patches(graph, d, least):
        Z = np.pad(offsets, [(0, 0), (1, 0), (0, 0)])  # the centre belongs to its patch
        spread, U = principal_coordinates(Z - Z.mean(axis=1, keepdims=True), d)
        spans.append((spread > 0).sum(axis=1))
        yield members, U
    check_span(np.concatenate(spans), d)


def usable_patches(graph: Graph, d: int, least: int) -> Patches:
    """Yield patches' members and offsets. Most must have `least` neighbours.

    A patch of only d + 1 points fits any coordinates, so it is passed over.
    """
    if np.median(np.diff(graph.lengths.indptr)) < least:
        raise NeighborhoodError(
            f"{graph.rule} is too small: for d = {d} this method needs at least {least} "
            "neighbours at most points. Use larger neighbourhoods, or a smaller d."
        )
    for centres, neighbors, offsets in graph.patches():
        if neighbors.shape[1] > d:
            yield np.column_stack([centres, neighbors]), offsets


def check_span(spans: Array, d: int) -> None:
    """Refuse to look for d tangent directions in patches that have fewer."""
    if (span := int(np.median(spans))) < d:
        raise NeighborhoodError(
            f"d={d}: the neighbourhoods span only {span} dimension{'s' * (span != 1)}, so they "
            f"have no tangent space of {d}. Use a d from 1 to {span}."
        )


def align(graph: Graph, costs: Iterable[tuple[Array, Array]], d: int) -> TangentResult:
    """Add the patches' costs up to A, and find the coordinates of least cost."""
    n = len(graph)
    A = add_blocks(costs, n)
    eigenvalues, Y = bottom_eigenvectors(A, d)
    free = 1e-14 * A.diagonal().max()
    if A.diagonal().min() <= free or (
        eigenvalues[-1] <= free and d + 1 < n and bottom_eigenvectors(A, d + 1)[0][-1] <= free
    ):
        raise NeighborhoodError(
            f"At {graph.rule} the patches do not hold one another in place, so the answer for "
            f"d = {d} is not determined. They overlap too little, or too many of them are the "
            "same. Use larger neighbourhoods (but well short of all the points), or another d."
        )
    # A unit vector that is spread evenly over c points has Σ y⁴ = 1 / c.
    if (lumps := np.square(Y * Y).sum(axis=0) > max(0.1, 50 / n)).any():
        rows = np.flatnonzero(np.abs(Y[graph.index][:, lumps]).max(axis=1) > 0.2)
        warn(
            f"At {graph.rule}, a few loosely held points (row {listing(rows)}) fill an axis of "
            "the embedding. Use larger neighbourhoods, or drop them."
        )
    return TangentResult(by_row(Y, graph), eigenvalues, graph, A)
