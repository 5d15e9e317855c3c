"""Laplacian eigenmaps and its relatives: keep neighbours close."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, NeighborhoodError, Refusal, check_d, check_float, check_int
from ..graph import Graph, as_graph, connected_graph
from ..numerics.batches import ZERO, equal_rows
from ..numerics.eigen import bottom_eigenvectors, signs, top_singular_vectors
from .lle import MixtureEmbedding
from .pca import Projection, mean_of
from .units import in_safe_units

Width = float | Literal["local"] | None
FAINTEST = 1e-12   # the least weight of an edge, so that no point comes loose by rounding
LOCAL_SUM = 2.3    # what UMAP gives a point with five neighbours, log₂ 5, kept at every K
NARROWEST = 0.05   # of the largest gap, or a few near copies would hold only each other
LEAST_GAP = 1e-3   # of the radius, so that rounding is not magnified where all neighbours tie
NEWTON_STEPS = 10  # enough to find a local width to within rounding


@dataclass(frozen=True, eq=False, repr=False)
class LaplacianResult(MixtureEmbedding):
    """Holds the sparse affinities W, their row sums `degrees`, and L = diag(degrees) − W."""

    W: sparse.csr_array
    degrees: Array
    L: sparse.csr_array


@dataclass(frozen=True, eq=False, repr=False)
class LPPResult(Projection, LaplacianResult):
    """Holds W, `degrees` and L, and the linear map Y = (X − mean) @ axes."""


def laplacian_eigenmaps(
    X: ArrayLike | Graph,
    k: int | None = None,
    d: int = 2,
    *,
    sigma: Width = None,
    normalized: bool = False,
) -> LaplacianResult:
    """Embed X so that neighbours stay close: minimise Σ W_ij |y_i − y_j|².

    Parameters
    ----------
    X : (N, m) points, or a Graph of them.
    k : neighbours of each point; 12 unless given. Leave it out with a Graph.
    d : dimensions of the embedding.
    sigma : weigh edges by the heat kernel of this width. Without it, every edge weighs 1.
        With "local", each point has a width of its own, and K matters much less.
    normalized : solve L y = λ diag(degrees) y, as Belkin and Niyogi do, and not L y = λ y.

    Returns
    -------
    Y (N × d), `eigenvalues`, `graph`, the affinities W, `degrees` and the Laplacian L.

    Belkin and Niyogi (2003), Neural Computation 15, 1373-1396.
    """
    graph = connected_graph(X, k)                             # 1. who is near whom
    W = affinities(graph, sigma)                              # 2. how strongly each pair is tied
    degrees, L = W.sum(axis=1), laplacian(W)                  # 3. L = diag(degrees) − W
    mass = degrees if normalized else None
    eigenvalues, Y = bottom_eigenvectors(L, d, degrees=mass)  # 4. eigenvectors 2 … d+1
    return LaplacianResult.from_graph(graph, Y, eigenvalues, W=W, degrees=degrees, L=L)


def affinities(graph: Graph, sigma: Width = None) -> sparse.csr_array:
    """W (N × N), symmetric: on each edge 1, or with `sigma` exp(−length² / 2σ²).

    With sigma="local", point i gives its neighbour j the weight a = exp(−(length − nearest) / σ_i).
    If j gives b in return, the edge weighs a + b − ab, as in UMAP (McInnes et al. 2018).
    """
    graph = as_graph(graph, None)
    if sigma is None:
        return graph.undirected.sign()
    if isinstance(sigma, str):
        if sigma != "local":
            raise Refusal(f'sigma={sigma!r}: sigma must be a number above 0, or "local".')
        W = graph.lengths.copy()
        for _, edges in equal_rows(W, 1):  # points with equally many neighbours go together
            W.data[edges] = local_weights(W.data[edges])
        return W + W.T - W * W.T
    sigma, W = check_float("sigma", sigma), graph.undirected.copy()
    if W.nnz and (typical := np.median(W.data)) > sigma * np.sqrt(-2 * np.log(FAINTEST)):
        raise NeighborhoodError(
            f"sigma={sigma:g} leaves most edges with no weight, as the median edge is "
            f'{typical:.3g} long. Use a sigma near that length, or sigma="local".'
        )
    W.data = np.maximum(np.exp(-((W.data / sigma) ** 2) / 2), FAINTEST)
    return W


def local_weights(lengths: Array) -> Array:
    """exp(−(length − nearest) / σ) for each row (b, K), with the σ that makes it sum to 2.3."""
    gaps = lengths - lengths.min(axis=1, keepdims=True)
    gaps /= np.maximum(gaps, LEAST_GAP * lengths).max(axis=1, keepdims=True)
    rate = np.zeros(len(gaps))  # 1 / σ. The log of the sum is convex in it: no step overshoots
    for _ in range(NEWTON_STEPS):
        weights = np.exp(-rate[:, None] * gaps)
        total = weights.sum(axis=1)
        slope = np.maximum((weights * gaps).sum(axis=1) / total, FAINTEST)
        rate = np.clip(rate + np.log(total / LOCAL_SUM) / slope, 0, 1 / NARROWEST)
    return np.exp(-rate[:, None] * gaps)


def laplacian(W: sparse.sparray) -> sparse.csr_array:
    """L = diag(degrees) − W, so that yᵀLy = ½ Σ_ij W_ij (y_i − y_j)²."""
    W = sparse.csr_array(W, dtype=float)
    return sparse.diags_array(W.sum(axis=1), format="csr") - W


def diffusion_map(
    X: ArrayLike | Graph,
    k: int | None = None,
    d: int = 2,
    *,
    sigma: Width = None,
    alpha: float = 1.0,
    t: int = 1,
) -> LaplacianResult:
    """Embed X so that points are close if random walks from them spread alike.

    X, k and d are as in `laplacian_eigenmaps`. `sigma` is the heat kernel's width, by default
    the median radius of a neighbourhood. `alpha` = 1 divides out the sampling density, and 0
    keeps it; that needs a radius graph or a narrow kernel, as K neighbours hide the density.
    The walk takes `t` steps, and `eigenvalues` are those of one step.

    Coifman and Lafon (2006), Applied and Computational Harmonic Analysis 21, 5-30.
    """
    graph = connected_graph(X, k)                                    # 1. who is near whom
    alpha, t = check_float("alpha", alpha, 0, 1), check_int("t", t, 0)
    W = affinities(graph, graph.reach if sigma is None else sigma)   # 2. the heat kernel
    scale = sparse.diags_array(W.sum(axis=1) ** -alpha, format="csr")
    W = scale @ W @ scale                                            # 3. divide out the density
    degrees, L = W.sum(axis=1), laplacian(W)
    rates, Y = bottom_eigenvectors(L, d, degrees=degrees)            # 4. the walk's slowest modes
    Y = Y * (1 - rates) ** t                                         # 5. each fades with time
    return LaplacianResult.from_graph(graph, Y, 1 - rates, W=W, degrees=degrees, L=L)


def lpp(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, sigma: Width = None
) -> LPPResult:
    """Locality preserving projection: normalised eigenmaps, restricted to linear maps of X.

    The parameters are those of `laplacian_eigenmaps`. The result also holds `mean` and `axes`.

    He and Niyogi (2004), Advances in Neural Information Processing Systems 16.
    """
    graph = connected_graph(X, k)                      # 1. who is near whom
    graph.check_coordinates("LPP")
    d = check_d(d, *graph.points.shape)
    W = affinities(graph, sigma)                       # 2. W and L, as in eigenmaps
    degrees, L = W.sum(axis=1), laplacian(W)
    mean = mean_of(graph.points, degrees)
    centred = graph.points - mean
    whiten = _whitening(np.sqrt(degrees)[:, None] * centred)
    Z = centred @ whiten                               # 3. X again, with Zᵀ diag(degrees) Z = I
    values, V = np.linalg.eigh(Z.T @ (L @ Z))          # 4. the smoothest linear maps of it
    missing = max(0, d - len(values))                  # axes that the data does not have are zero
    axes = np.pad(whiten @ V[:, :d], [(0, 0), (0, missing)])
    axes *= signs(centred @ axes, graph.points)
    Y, eigenvalues = (centred @ axes)[graph.index], np.pad(values[:d], (0, missing))
    return LPPResult(Y, eigenvalues, graph, W, degrees, L, mean, axes)


@in_safe_units(-1)
def _whitening(X: Array) -> Array:
    """The map (m × rank) that makes the columns of X orthonormal, whatever their scales."""
    squares, axes = top_singular_vectors(X, min(X.shape))
    real = squares > ZERO * (X * X).sum(axis=0) @ axes**2  # and not columns that all but cancel
    return axes[:, real] / np.sqrt(squares[real])
