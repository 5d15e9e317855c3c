"""t-SNE: neighbours attract, as in Laplacian eigenmaps, and all points repel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import Array, NeighborhoodError, Refusal, check_d, check_float
from ..graph import Graph, as_graph, count_points
from ..numerics.batches import equal_rows, groups
from ..numerics.eigen import bottom_eigenvectors
from ..numerics.neighbors import TIE
from ..numerics.repulsion import repulsion
from ..progress import progress
from .eigenmaps import laplacian
from .placing import drawn_to_nearest
from .result import GraphEmbedding

MAX_POINTS = 10_000  # the time grows as N², so libraries that approximate soon catch up
STRONGEST = 100      # the attraction from which all axes have one variance, as in eigenmaps
SMALL = 0.01         # a variance at which every q is nearly 1, so that the springs are L's
STEPS, MOMENTUM = 200, 0.93            # enough to keep as many neighbours as those libraries do
EARLY_STEPS, EARLY_ATTRACTION = 40, 4  # as in the paper, clusters gather while they can still move


@dataclass(frozen=True, eq=False, repr=False)
class TSNEResult(GraphEmbedding):
    """Holds the sparse affinities W, and the `path` (steps + 1, N, d) from the start to Y."""

    W: sparse.csr_array
    path: Array

    def _place(self, X_new: Array, neighbors: Array, lengths: Array, Y: Array) -> Array:
        """Go where most of the neighbours are: their mean might lie between two clusters."""
        return drawn_to_nearest(np.median(Y[neighbors], axis=1), lengths, Y[neighbors])


def tsne(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, attraction: float = 1.0
) -> TSNEResult:
    """Embed X so that neighbours stay close, and all other points keep their distance.

    X, k and d are as in `isomap`, but the graph may be in pieces. An `attraction` of 1 is t-SNE,
    4 looks like UMAP, and 100 is Laplacian eigenmaps. Returns Y, `graph`, W and the `path`.
    Y is no eigenvector, so `eigenvalues` holds the variances of its columns.

    van der Maaten and Hinton (2008), Journal of Machine Learning Research 9, 2579-2605.
    Böhm, Berens and Kobak (2022), Journal of Machine Learning Research 23 (95), 1-32.
    """
    _check_size(X)
    graph = as_graph(X, k)                          # 1. who is near whom
    d, attraction = check_d(d, len(graph)), check_float("attraction", attraction, low=1)
    W = rank_affinities(graph)                      # 2. how strongly each pair is tied
    order = _own_order(graph)
    W_sorted = W[order][:, order].sorted_indices()
    start = spectral_start(W_sorted, d)             # 3. eigenmaps: attraction alone
    path = descend(W_sorted, start, attraction)     # 4. add the repulsion, and go downhill
    path = path[:, np.argsort(order)]
    return TSNEResult(path[-1][graph.index], path[-1].var(axis=0), graph, W, path)


def rank_affinities(graph: Graph) -> sparse.csr_array:
    """W (N × N), symmetric, with sum 1. A point's farthest neighbour weighs ¼ of its nearest."""
    if not graph.lengths.nnz:
        raise NeighborhoodError(f"At {graph.rule} no point has a neighbour. Use a larger radius.")
    W = graph.lengths.sorted_indices()
    for _, edges in equal_rows(W, 1):  # points with equally many neighbours go together
        nearer = W.data[edges][:, None, :] < W.data[edges][:, :, None] * (1 - TIE)
        W.data[edges] = 0.25 ** nearer.mean(axis=2)
    return (W + W.T) / (2 * np.sort(W.data).sum())  # sorted, so that no order of rows rounds it


def spectral_start(W: sparse.csr_array, d: int) -> Array:
    """Laplacian eigenmaps of each piece, with the pieces scattered, and equal points parted."""
    rng, (count, pieces) = np.random.default_rng(0), connected_components(W)
    Y = 3 * rng.normal(size=(count, d))[pieces] + 1e-3 * rng.normal(size=(len(pieces), d))
    for piece in groups(pieces):
        if len(piece) > d:
            part = W[piece][:, piece]
            modes = bottom_eigenvectors(laplacian(part), d, degrees=part.sum(axis=1))[1]
            Y[piece] += modes / modes.std(axis=0)
    return (Y - Y.mean(axis=0)) * np.sqrt(SMALL / Y.var(axis=0))


def descend(W: sparse.csr_array, Y: Array, attraction: float) -> Array:
    """The path (steps + 1, N, d) of a gradient descent from Y, with momentum."""
    path, velocity, degrees = [Y], np.zeros_like(Y), W.sum(axis=1)[:, None]
    slack = np.where(degrees > 0, degrees / 20, 1 / len(Y))  # or a loose point would be flung away
    for step in progress(range(STEPS), "t-SNE"):
        pull = max(attraction, EARLY_ATTRACTION) if step < EARLY_STEPS else attraction
        slope, stiffness = gradient(W, Y, pull)
        downhill = keep_open(Y - slope / (stiffness + pull * slack), attraction)
        velocity = MOMENTUM * velocity + downhill - Y
        path.append(Y := Y + velocity)
    return np.array(path)


def gradient(W: sparse.csr_array, Y: Array, attraction: float) -> tuple[Array, Array]:
    """¼ of the gradient (N, d) of the cost, and the stiffness (N, 1) of each point's springs.

    With q_ij = 1 / (1 + |y_i − y_j|²), the cost is −attraction Σ W_ij log q_ij + log Σ q_ij.
    Its first part pulls as L Y does in eigenmaps, but by springs that weaken as they stretch.
    """
    gaps = Y.repeat(np.diff(W.indptr), axis=0) - Y.take(W.indices, axis=0)
    q = 1 / (1 + np.einsum("ed,ed->e", gaps, gaps))
    springs = sparse.csr_array((attraction * W.data * q, W.indices, W.indptr), shape=W.shape)
    stiffness = springs @ np.ones((len(Y), 1))
    return stiffness * Y - springs @ Y - repulsion(Y), stiffness


def keep_open(Y: Array, attraction: float) -> Array:
    """Y, centred, with its axes' variances within bounds that close in as the attraction grows.

    Strong attraction would shrink Y to a line, and then a point. Eigenmaps forbid that by asking
    that all axes have one variance, and here the bounds meet at STRONGEST.
    """
    Y, share = Y - Y.mean(axis=0), min(attraction / STRONGEST, 1)
    variances, axes = np.linalg.eigh(Y.T @ Y / len(Y))
    widest = min(variances[-1], SMALL / share**4)  # which is no bound below an attraction of 15
    wanted = np.maximum(np.clip(variances, share * widest, widest), SMALL)
    return Y @ (axes * np.sqrt(wanted / np.maximum(variances, 1e-12))) @ axes.T


def _own_order(graph: Graph) -> Array:
    """An order that the points set themselves, as the descent magnifies even a sum's rounding."""
    spacing = graph.undirected.sum(axis=1)
    return np.lexsort([*graph.points.T[:3], (spacing / spacing.max()).round(9)])


def _check_size(X: ArrayLike | Graph) -> None:
    if (n := count_points(X, MAX_POINTS)) > MAX_POINTS:
        raise Refusal(
            f"tsne takes at most {MAX_POINTS:,} points, as it adds up all pairs; got {n:,}. "
            "Use openTSNE, scikit-learn's TSNE or umap-learn, or a sample of the points."
        )
