"""Locally linear embedding: keep each point the same mixture of its neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import NeighborhoodError, check_d, check_float, warn
from ..graph import Graph, as_graph
from ..numerics.eigen import bottom_eigenvectors
from ..numerics.routes import closed_groups
from .result import GraphEmbedding, by_row, mixture


@dataclass(frozen=True, eq=False, repr=False)
class LLEResult(GraphEmbedding):
    """Holds the sparse weights W (N × N), and makes the alignment matrix A on demand."""

    W: sparse.csr_array

    @cached_property
    def A(self) -> sparse.csr_array:
        """A = (I − W)ᵀ(I − W), whose bottom eigenvectors are the columns of Y."""
        return alignment_matrix(self.W)


def lle(X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, reg: float = 1e-3) -> LLEResult:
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
    graph = as_graph(X, k)                               # 1. who is near whom
    _check_determined(graph, check_d(d, len(graph)))
    W = reconstruction_weights(graph, reg)               # 2. x_i ≈ Σ_j W_ij x_j
    M = misfit(W)                                        # 3. M = I − W, so that A = MᵀM
    eigenvalues, Y = bottom_eigenvectors(factor=M, d=d)  # 4. eigenvectors 2 … d+1 of A
    return LLEResult(by_row(Y, graph), eigenvalues, graph, W)


def reconstruction_weights(graph: Graph, reg: float = 1e-3) -> sparse.csr_array:
    """W (N × N): row i sums to one, and best rebuilds point i from its neighbours."""
    graph, reg = as_graph(graph, None), check_float("reg", reg, 1e-14)
    if not np.diff(graph.lengths.indptr).all():  # a lone point has no weights
        graph.check_connected()
    W = graph.lengths.copy()
    for centres, neighbors, offsets in graph.patches():
        W.data[W.indptr[centres, None] + np.arange(neighbors.shape[1])] = mixture(offsets, reg)
    return W


def alignment_matrix(W: sparse.sparray) -> sparse.csr_array:
    """A = (I − W)ᵀ(I − W), so that tr(YᵀAY) = Σ_i |y_i − Σ_j W_ij y_j|²."""
    M = misfit(W)
    return M.T.tocsr() @ M


def misfit(W: sparse.sparray) -> sparse.csr_array:
    """I − W. Row i of (I − W) Y is how far y_i is from the mixture of its neighbours."""
    return sparse.eye_array(W.shape[0], format="csr") - sparse.csr_array(W)


def _check_determined(graph: Graph, d: int) -> None:
    """A group that takes all its neighbours from itself can move as a whole, at no cost."""
    if (c := len(closed_groups(graph.lengths))) == 1:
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
