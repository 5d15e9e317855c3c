"""Locally linear embedding: keep each point the same mixture of its neighbours."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, NeighborhoodError, check_d, check_float, warn
from ..graph import Graph, as_graph
from ..numerics.batches import solve_gram
from ..numerics.eigen import bottom_eigenvectors
from .placing import drawn_to_nearest, mix
from .result import GraphEmbedding

REG = 1e-3  # Roweis and Saul's value
LEAST_REG = 1e-14  # any less is lost in rounding


class MixtureEmbedding(GraphEmbedding):
    """Places a new point as LLE would: at the mixture of its neighbours that rebuilds it."""

    def _place(self, X_new: Array, neighbors: Array, lengths: Array, Y: Array) -> Array:
        if self.graph.metric != "euclidean":  # then there are no offsets of these lengths to mix
            return super()._place(X_new, neighbors, lengths, Y)
        Z = (self.graph.points[neighbors] - X_new[:, None]) / lengths.max(axis=1)[:, None, None]
        return drawn_to_nearest(mix(mixture_weights(Z, REG), Y[neighbors]), lengths, Y[neighbors])


@dataclass(frozen=True, eq=False, repr=False)
class LLEResult(MixtureEmbedding):
    """Holds the weights W and the alignment matrix A, both sparse and N × N."""

    W: sparse.csr_array
    A: sparse.csr_array


def lle(X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, reg: float = REG) -> LLEResult:
    """Embed X so that each point stays the same mixture of its neighbours.

    Parameters
    ----------
    X : (N, m) points, or a Graph of them.
    k : neighbours of each point; 12 unless given. Leave it out with a Graph.
    d : dimensions of the embedding.
    reg : the share of its trace that is added to the diagonal of each local Gram matrix.

    Returns
    -------
    Y (N × d), `eigenvalues`, `graph`, the weights W and the alignment matrix A.

    Roweis and Saul (2000), Science 290, 2323-2326.
    """
    graph = as_graph(X, k)                                        # 1. who is near whom
    _check_determined(graph, d)
    W = reconstruction_weights(graph, reg)                        # 2. x_i ≈ Σ_j W_ij x_j
    A = alignment_matrix(W)                                       # 3. A = (I − W)ᵀ(I − W)
    eigenvalues, Y = bottom_eigenvectors(A, d, factor=misfit(W))  # 4. eigenvectors 2 … d+1
    return LLEResult.from_graph(graph, Y, eigenvalues, W=W, A=A)


def reconstruction_weights(graph: Graph, reg: float = REG) -> sparse.csr_array:
    """W (N × N): row i minimises |x_i − Σ_j W_ij x_j|² over i's neighbours j, and sums to one.

    Let the rows of Z be the offsets x_j − x_i, and C = Z Zᵀ. The error is wᵀCw, so w solves
    C w = 1, rescaled. C is singular if K > m, so reg × tr(C) is added to its diagonal.
    """
    graph, reg = as_graph(graph, None), check_float("reg", reg, LEAST_REG)
    graph.check_coordinates("LLE")
    if not graph.lengths.sum(axis=1).all():  # a lone point has no weights
        graph.check_connected()
    return _on_edges(graph, ((i, mixture_weights(Z, reg)) for i, _, Z in graph.patches()))


def mixture_weights(Z: Array, reg: float) -> Array:
    """The weights w (b, K) of b points at once, from their offsets Z (b, K, m)."""
    trace = np.einsum("bkm,bkm->b", Z, Z)                   # tr(C), where C = Z Zᵀ
    w = solve_gram(Z, reg * np.where(trace > 0, trace, 1))  # (C + reg tr(C) I) w = 1
    return w / w.sum(axis=1, keepdims=True)                 # Σ w = 1


def alignment_matrix(W: sparse.sparray) -> sparse.csr_array:
    """A = (I − W)ᵀ(I − W), so that tr(YᵀAY) = Σ_i |y_i − Σ_j W_ij y_j|²."""
    M = misfit(W)
    return M.T.tocsr() @ M


def misfit(W: sparse.sparray) -> sparse.csr_array:
    """I − W. Row i of (I − W) Y is how far y_i is from the mixture of its neighbours."""
    return sparse.eye_array(W.shape[0], format="csr") - sparse.csr_array(W)


def _on_edges(graph: Graph, stacks: Iterable[tuple[Array, Array]]) -> sparse.csr_array:
    """A sparse matrix, from stacks of points (b,) and the values (b, K) on their edges."""
    W = graph.lengths.copy()
    for centres, values in stacks:
        W.data[W.indptr[centres, None] + np.arange(values.shape[1])] = values
    return W


def _check_determined(graph: Graph, d: int) -> None:
    """A group that takes all its neighbours from itself can move as a whole, at no cost."""
    graph.check_coordinates("LLE")
    d = check_d(d, len(graph))
    if (c := len(graph.closed_groups)) == 1:
        return
    graph.check_connected()  # each separate piece holds such a group
    cause = f"At {graph.rule}, {c} groups of points choose neighbours only among themselves"
    if c > d + 1:
        raise NeighborhoodError(
            f"{cause}. Each can move freely, so LLE's answer is not determined for "
            f"d < {c - 1}. Use larger neighbourhoods."
        )
    axes = "axis only says" if c == 2 else f"{c - 1} axes only say"
    warn(
        f"{cause}. LLE's first {axes} which group a point leans on, not where it lies on "
        "the surface. Larger neighbourhoods cure this."
    )
