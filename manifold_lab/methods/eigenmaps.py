"""Laplacian eigenmaps and its relatives: keep neighbours close."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, NeighborhoodError, check_d, check_float, check_int
from ..graph import Graph, as_graph, connected_graph
from ..numerics.batches import principal_coordinates, unit_of
from ..numerics.eigen import bottom_eigenvectors, signs
from .pca import Projection
from .result import GraphEmbedding, by_row

FAINTEST = 1e-12  # the least weight of an edge, so that no point comes loose by rounding


@dataclass(frozen=True, eq=False, repr=False)
class LaplacianResult(GraphEmbedding):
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
    sigma: float | None = None,
    normalized: bool = False,
) -> LaplacianResult:
    """Embed X so that neighbours stay close: minimise Σ W_ij |y_i − y_j|².

    Parameters
    ----------
    X : (N, m) points, or a Graph of them.
    k : neighbours of each point; 12 unless given. Leave it out with a Graph.
    d : dimensions of the embedding.
    sigma : weigh edges by the heat kernel of this width. Without it, every edge weighs 1.
    normalized : solve L y = λ diag(degrees) y, as Belkin and Niyogi do, and not L y = λ y.

    Returns
    -------
    Y (N × d), `eigenvalues`, `graph`, the affinities W, `degrees` and the Laplacian L.

    Belkin and Niyogi (2003), Neural Computation 15, 1373-1396.
    """
    graph = connected_graph(X, k)  # 1. who is near whom
    W = affinities(graph, sigma)   # 2. how strongly each pair is tied
    degrees, L = W.sum(axis=1), laplacian(W)  # 3. L = diag(degrees) − W
    eigenvalues, Y = bottom_eigenvectors(L, d, degrees=degrees if normalized else None)  # 4.
    return LaplacianResult(by_row(Y, graph), eigenvalues, graph, W, degrees, L)


def affinities(graph: Graph, sigma: float | None = None) -> sparse.csr_array:
    """W (N × N), symmetric: on each edge 1, or with `sigma` exp(−length² / 2σ²)."""
    W = as_graph(graph, None).undirected.copy()
    if sigma is None:
        W.data[:] = 1
        return W
    sigma, typical = check_float("sigma", sigma), np.median(W.data) if W.nnz else 0.0
    if typical > sigma * np.sqrt(-2 * np.log(FAINTEST)):
        raise NeighborhoodError(
            f"sigma={sigma:g} leaves most edges with no weight, as the median edge is "
            f"{typical:.3g} long. Use a sigma near that length."
        )
    W.data = np.maximum(np.exp(-((W.data / sigma) ** 2) / 2), FAINTEST)
    return W


def laplacian(W: sparse.sparray) -> sparse.csr_array:
    """L = diag(degrees) − W, so that yᵀLy = ½ Σ_ij W_ij (y_i − y_j)²."""
    W = sparse.csr_array(W, dtype=float)
    return sparse.diags_array(W.sum(axis=1), format="csr") - W


def diffusion_map(
    X: ArrayLike | Graph,
    k: int | None = None,
    d: int = 2,
    *,
    sigma: float | None = None,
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
    return LaplacianResult(by_row(Y * (1 - rates) ** t, graph), 1 - rates, graph, W, degrees, L)


def lpp(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, sigma: float | None = None
) -> LPPResult:
    """Locality preserving projection: normalised eigenmaps, restricted to linear maps of X.

    The parameters are those of `laplacian_eigenmaps`. The result also holds `mean` and `axes`.

    He and Niyogi (2004), Advances in Neural Information Processing Systems 16.
    """
    graph = connected_graph(X, k)                      # 1. who is near whom
    d = check_d(d, *graph.points.shape)
    W = affinities(graph, sigma)                       # 2. W and L, as in eigenmaps
    degrees, L = W.sum(axis=1), laplacian(W)
    mean = np.average(graph.points, axis=0, weights=degrees)
    centred = graph.points - mean
    whiten = _whitening(centred, degrees)              # 3. Z spans the linear maps of X,
    Z = centred @ whiten                               #    with Zᵀ diag(degrees) Z = I
    values, V = np.linalg.eigh(Z.T @ (L @ Z))          # 4. the smoothest among them
    missing = max(0, d - len(values))                  # axes that the data does not have are zero
    axes = np.pad(whiten @ V[:, :d], [(0, 0), (0, missing)])
    axes *= signs(centred @ axes, graph.points)
    Y, eigenvalues = (centred @ axes)[graph.index], np.pad(values[:d], (0, missing))
    return LPPResult(Y, eigenvalues, graph, W, degrees, L, mean, axes)


def _whitening(centred: Array, degrees: Array) -> Array:
    unit = unit_of(centred)
    weighted = np.sqrt(degrees)[:, None] * (centred / unit)
    spread, U = principal_coordinates(weighted)
    return np.linalg.pinv(U[:, spread > 0].T @ weighted, rcond=0) / unit
