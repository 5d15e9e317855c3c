"""Rigid unfolding: flatten each patch, then lay the patches down, turned but never stretched."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, check_d
from ..curvature.graph import curvature_graph
from ..graph import Graph, connected_graph
from ..numerics.batches import principal_coordinates, unit_of
from ..numerics.factor import factorize
from .isomap import IsomapResult, landmark_isomap
from .lle import MixtureEmbedding
from .pca import principal_components

STEPS = 60


@dataclass(frozen=True, eq=False, repr=False)
class UnfoldResult(MixtureEmbedding):
    """Holds the `start`, the flat edges Z, each patch's rotation R, and each point's `strain`."""

    start: IsomapResult
    Z: Array
    R: Array
    strain: Array
    in_input_units = True


def unfold(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> UnfoldResult:
    """Lay X flat so that each patch keeps its shape and its size."""
    graph = connected_graph(X, k)
    graph.check_coordinates("unfold")
    d = check_d(d, *graph.points.shape)
    if not isinstance(X, Graph):
        graph = curvature_graph(graph)
    start, unit = landmark_isomap(graph, d=d), unit_of(graph.lengths.data)
    (i, j), Z = graph.lengths.tocoo().coords, flat_edges(graph, d) / unit
    n, edges = len(graph), np.arange(len(i))
    B = sparse.csr_array((np.ones(len(i)), (edges, j)), shape=(len(i), n))
    own = sparse.csr_array((np.ones(len(i)), (edges, i)), shape=(len(i), n))
    B -= own
    G = sparse.vstack([own.T.multiply(z) @ B for z in Z.T], format="csr")
    solve, Y = factorize((B.T @ B)[1:, 1:]).solve, start.distinct_Y / unit
    before = Y = Y - Y[0]
    for step in range(STEPS):
        ahead = Y + step / (step + 3) * (Y - before)
        R = nearest_rotation((G @ ahead).reshape(d, n, d).swapaxes(0, 1))
        before, Y = Y, np.pad(solve((G.T @ R.swapaxes(0, 1).reshape(-1, d))[1:]), [(1, 0), (0, 0)])
    misfit = B @ Y - np.einsum("ea,eab->eb", Z, R[i])
    strain = np.sqrt(own.T @ (misfit**2).sum(axis=1) / (own.T @ (Z**2).sum(axis=1) + 1e-300))
    view = principal_components(Y * unit, d)
    return UnfoldResult.from_graph(
        graph, view.Y, view.eigenvalues, start=start, Z=Z * unit, R=R, strain=strain
    )


def flat_edges(graph: Graph, d: int) -> Array:
    """Z (edges × d): each edge, as it lies in the plane of its patch."""
    Z = np.zeros((graph.lengths.nnz, d))
    for centres, neighbors, offsets in graph.patches():
        spread, U = principal_coordinates(offsets, d)
        places = graph.lengths.indptr[centres, None] + np.arange(neighbors.shape[1])
        Z[places, : U.shape[2]] = U * np.sqrt(spread[:, None, :d])
    return Z * (graph.lengths.data / np.maximum(np.linalg.norm(Z, axis=1), 1e-9))[:, None]


def nearest_rotation(M: Array) -> Array:
    """The rotation or reflection nearest to each M = U S Vᵀ (b, d, d) is U Vᵀ."""
    U, _, Vt = np.linalg.svd(M)
    return U @ Vt
