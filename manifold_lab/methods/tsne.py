"""t-SNE: neighbours attract, as in Laplacian eigenmaps, and all points repel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import Array, NeighborhoodError, Refusal, check_d, check_float
from ..graph import Graph, as_graph
from ..numerics.batches import groups
from ..numerics.eigen import bottom_eigenvectors
from ..numerics.repulsion import repulsion
from ..progress import progress
from .eigenmaps import affinities, laplacian
from .result import GraphEmbedding

MAX_POINTS = 10_000
STRONGEST = 100
STEPS, EARLY, EARLY_ATTRACTION = 250, 60, 12


@dataclass(frozen=True, eq=False, repr=False)
class TSNEResult(GraphEmbedding):
    """Holds the sparse affinities W, and the `path` (steps + 1, N, d) from the start to Y."""

    W: sparse.csr_array
    path: Array

    def _place(self, X_new: Array, neighbors: Array, lengths: Array, Y: Array) -> Array:
        """Go where most of the neighbours are: their mean might lie between two clusters."""
        return np.median(Y[neighbors], axis=1)


def tsne(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, attraction: float = 1.0
) -> TSNEResult:
    """Embed X so that neighbours stay close, and the rest keep their distance."""
    graph = as_graph(X, k)
    if len(graph) > MAX_POINTS:
        raise Refusal(f"{len(graph):,} points; the limit is {MAX_POINTS:,}. Use openTSNE.")
    d, attraction = check_d(d, len(graph)), check_float("attraction", attraction, high=STRONGEST)
    W = affinities(graph)
    if not W.nnz:
        raise NeighborhoodError(f"At {graph.rule} no point has a neighbour. Use a larger radius.")
    spacing = graph.undirected.sum(axis=1)
    order = np.lexsort([*graph.points.T[:3], (spacing / spacing.max()).round(9)])
    V = W[order][:, order].sorted_indices()
    path = descend(V, spectral_start(V, d), attraction)[:, np.argsort(order)]
    return TSNEResult(path[-1][graph.index], path[-1].var(axis=0), graph, W, path)


def spectral_start(W: sparse.csr_array, d: int) -> Array:
    """Laplacian eigenmaps of each piece, at places drawn by lot."""
    rng, (count, pieces) = np.random.default_rng(0), connected_components(W)
    Y = 3 * rng.normal(size=(count, d))[pieces] + 1e-3 * rng.normal(size=(len(pieces), d))
    for piece in groups(pieces):
        if len(piece) > d:
            part = W[piece][:, piece]
            modes = bottom_eigenvectors(laplacian(part), d, degrees=part.sum(axis=1))[1]
            Y[piece] += modes / modes.std(axis=0)
    return (Y - Y.mean(axis=0)) / Y.std(axis=0)


def gradient(W: sparse.csr_array, Y: Array, attraction: float) -> Array:
    """A quarter of the cost's gradient."""
    gaps = Y.repeat(np.diff(W.indptr), axis=0) - Y.take(W.indices, axis=0)
    q = 1 / (1 + np.einsum("ed,ed->e", gaps, gaps))
    springs = sparse.csr_array((W.data * q / W.data.sum(), W.indices, W.indptr), shape=W.shape)
    return attraction * (springs.sum(axis=1)[:, None] * Y - springs @ Y) - repulsion(Y)


def descend(W: sparse.csr_array, Y: Array, attraction: float) -> Array:
    """Gradient descent with momentum."""
    rate, velocity, path = W.sum() / np.maximum(W.sum(axis=1), 1)[:, None], 0.0 * Y, [Y]
    for step in progress(range(STEPS), "t-SNE"):
        pull = max(attraction, EARLY_ATTRACTION) if step < EARLY else attraction
        velocity = 0.8 * velocity - rate / pull * gradient(W, Y, pull)
        Y = keep_open(Y + velocity, attraction / STRONGEST)
        path.append(Y)
    return np.array(path)


def keep_open(Y: Array, share: float) -> Array:
    """Stretch any axis that has less than `share` of the variance of the widest."""
    Y = Y - Y.mean(axis=0)
    variances, axes = np.linalg.eigh(Y.T @ Y / len(Y))
    least = max(share * variances[-1], 0.01)
    return Y @ (axes * np.sqrt(np.maximum(least / np.maximum(variances, 1e-12), 1))) @ axes.T
