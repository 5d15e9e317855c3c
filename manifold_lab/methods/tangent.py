"""The tangent methods: flatten each patch, then find coordinates that agree with all of them.

Each gives every patch a small matrix that measures how badly coordinates fit it, adds those up
to the alignment matrix A, and takes A's bottom eigenvectors. They differ only in the small matrix.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, NeighborhoodError, check_d, warn
from ..graph import Graph, connected_graph
from ..numerics.batches import ZERO, add_blocks, principal_coordinates
from ..numerics.eigen import bottom_eigenvectors
from .lle import MixtureEmbedding

Patches = Iterator[tuple[Array, Array]]  # members (b, K + 1), centre first, and a matrix for each
NO_COST = 1e-15  # of A's largest entry: a cost below this is only rounding
# A unit vector that is spread evenly over c points has Σ y⁴ = 1 / c. An axis is a lump if c is
# under 10 and under 2% of the points. Those with an entry above 0.2 are named.
LUMP_POINTS, LUMP_SHARE, LUMP_ENTRY = 10, 0.02, 0.2


@dataclass(frozen=True, eq=False, repr=False)
class TangentResult(MixtureEmbedding):
    """Holds the sparse alignment matrix A (N × N): the sum of the patches' costs."""

    A: sparse.csr_array


def ltsa(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> TangentResult:
    """Local tangent space alignment: on each patch, Y is an affine image of the tangent plane.

    X, k and d are as in `lle`; K must be above d. Returns Y, `eigenvalues`, `graph` and A.

    Zhang and Zha (2004), SIAM Journal on Scientific Computing 26, 313-338.
    """
    graph = patched_graph("LTSA", X, k, d)                           # 1. who is near whom
    patches = tangent_coordinates(graph, d, least=d + 1)             # 2. flatten each patch
    costs = ((members, affine_misfit(U)) for members, U in patches)  # 3. what U cannot explain
    return align(graph, costs, d)                                    # 4. sum to A; its eigenvectors


def hessian_lle(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> TangentResult:
    """Hessian LLE: on each patch, Y has no second derivative along the tangent plane.

    X, k and d are as in `lle`; K must be at least d (d + 3) / 2. Returns as `ltsa` does.

    Donoho and Grimes (2003), Proceedings of the National Academy of Sciences 100, 5591-5596.
    """
    graph = patched_graph("Hessian LLE", X, k, d)                    # 1. who is near whom
    patches = tangent_coordinates(graph, d, least=d * (d + 3) // 2)  # 2. flatten each patch
    if d == 1:
        patches = _also_without_centres(patches)
    costs = ((members, hessian_form(U)) for members, U in patches)   # 3. the Hessian's square
    return align(graph, costs, d)                                    # 4. sum to A; its eigenvectors


def affine_misfit(U: Array) -> Array:
    """I − 11ᵀ / n − U Uᵀ for each patch of n points: it removes the best affine function of U."""
    n = U.shape[1]
    return np.eye(n) - 1 / n - U @ U.mT


def hessian_form(U: Array) -> Array:
    """H Hᵀ for each patch, where Hᵀy estimates the second derivatives of y along U."""
    a, b = np.triu_indices(U.shape[2])
    Q = U[..., a] * U[..., b]           # the d (d + 1) / 2 quadratic functions,
    Q -= Q.mean(axis=1, keepdims=True)  # less their constant
    Q -= U @ (U.mT @ Q)                 # and linear parts,
    size, H = principal_coordinates(Q)  # made orthonormal
    return np.where(size[:, None] > ZERO, H, 0) @ H.mT


def _also_without_centres(patches: Patches) -> Patches:
    """On a curve a patch asks only one thing, and points often share a patch: too few conditions
    to hold N points. Without its centre, each point's patch is its own."""
    for members, U in patches:
        yield members, U
        rest = U[:, 1:] - U[:, 1:].mean(axis=1, keepdims=True)
        yield members[:, 1:], principal_coordinates(rest)[1]


def patched_graph(method: str, X: ArrayLike | Graph, k: int | None, d: int) -> Graph:
    """The graph of X, which must be in one piece, and have at least d coordinates."""
    graph = connected_graph(X, k)
    graph.check_coordinates(method)
    check_d(d, *graph.points.shape)
    return graph


def tangent_coordinates(graph: Graph, d: int, least: int) -> Patches:
    """Yield patches' members and their coordinates U (b, K + 1, d), orthonormal, by local PCA."""
    spreads = []
    for members, offsets in usable_patches(graph, d, least):
        Z = np.pad(offsets, [(0, 0), (1, 0), (0, 0)])  # the centre belongs to its patch
        spread, U = principal_coordinates(Z - Z.mean(axis=1, keepdims=True), d)
        spreads.append(spread)
        yield members, U
    check_span(spreads, d)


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


def check_span(spreads: list[Array], d: int) -> None:
    """Refuse to look for d tangent directions in patches that have fewer."""
    spans = np.concatenate([(spread > 0).sum(axis=1) for spread in spreads])
    if (span := int(np.median(spans))) < d:
        dimensions = "dimension" if span == 1 else "dimensions"
        raise NeighborhoodError(
            f"d={d}: the neighbourhoods span only {span} {dimensions}, so they "
            f"have no tangent space of {d}. Use a d from 1 to {span}."
        )


def align(graph: Graph, costs: Iterable[tuple[Array, Array]], d: int) -> TangentResult:
    """Add the patches' costs up to A, and find the coordinates of least cost."""
    A = add_blocks(costs, len(graph))           # A[members, members] += cost, for each patch
    eigenvalues, Y = bottom_eigenvectors(A, d)  # eigenvectors 2 … d+1
    result = TangentResult.from_graph(graph, Y, eigenvalues, A=A)
    _check_held(result)
    return result


def _check_held(result: TangentResult) -> None:
    """Refuse if more than d axes cost nothing, and warn if a few points have one to themselves."""
    graph, A, Y = result.graph, result.A, result.distinct_Y
    (n, d), free = Y.shape, NO_COST * A.diagonal().max()
    all_free = result.eigenvalues[-1] <= free and d + 1 < n
    if A.diagonal().min() <= free or (all_free and bottom_eigenvectors(A, d + 1)[0][-1] <= free):
        raise NeighborhoodError(
            f"At {graph.rule} the patches do not hold one another in place, so the answer for "
            f"d = {d} is not determined. They overlap too little, or too many of them are the "
            "same. Use larger neighbourhoods (but well short of all the points), or another d."
        )
    if (lumps := np.square(Y * Y).sum(axis=0) > 1 / min(LUMP_POINTS, LUMP_SHARE * n)).any():
        rows = np.flatnonzero(np.abs(result.Y[:, lumps]).max(axis=1) > LUMP_ENTRY)
        warn(
            f"At {graph.rule}, a few loosely held points (row {graph.source.rows(rows)}) fill an "
            "axis of the embedding. Use larger neighbourhoods, or drop them."
        )
