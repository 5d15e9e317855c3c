"""Modified LLE: where many weight vectors rebuild a point equally well, keep them all."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, check_float
from ..graph import Graph
from ..numerics.batches import principal_coordinates
from ..numerics.neighbors import TIE
from .lle import LEAST_REG, REG, mixture_weights
from .tangent import TangentResult, align, check_span, patched_graph, usable_patches


def modified_lle(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, reg: float = REG
) -> TangentResult:
    """Embed X so that each point stays every good mixture of its neighbours, not just one.

    The parameters are those of `lle`; K must be above d. Returns Y, `eigenvalues`, `graph` and A.

    Zhang and Wang (2007), Advances in Neural Information Processing Systems 19.
    """
    graph = patched_graph("Modified LLE", X, k, d)               # 1. who is near whom
    reg = check_float("reg", reg, LEAST_REG)
    patches = [                                                  # 2. LLE's w, and the SVD of Z
        (members, mixture_weights(Z, reg), *principal_coordinates(Z))
        for members, Z in usable_patches(graph, d, least=d + 1)
    ]
    spreads = [spread for _, _, spread, _ in patches]
    check_span(spreads, d)
    outside = np.concatenate([_outside(spread)[:, d - 1] for spread in spreads])
    eta = np.median(outside)                                     # 3. a typical patch's thickness
    costs = ((members, _cost(w, spread, U, eta)) for members, w, spread, U in patches)
    return align(graph, costs, d)                                # 4. sum to A; its eigenvectors


def _outside(spread: Array) -> Array:
    """Column r: the spread beyond the first r + 1 directions, over the spread within them."""
    inside = np.cumsum(spread, axis=1)
    return inside[:, -1:] / inside - 1


def _cost(w: Array, spread: Array, U: Array, eta: float) -> Array:
    """Each patch's Σ (e_centre − w_l)(e_centre − w_l)ᵀ, over its s weight vectors w_l.

    The w_l are (1 − α) w plus s orthonormal vectors that the offsets nearly annul, each with the
    sum α. Only their projector P and their total enter the cost, so they are never formed.
    """
    b, K = w.shape
    large = spread > 0                                         # the directions to stay clear of
    large[:, 1:] &= _outside(spread)[:, :-1] >= eta * (1 - TIE)
    large[:, K - 1 :] = False                                  # every point keeps a weight vector
    U = np.where(large[:, None, :], U, 0)
    P = np.eye(K) - U @ U.mT
    s = K - large.sum(axis=1, keepdims=True)
    # P P = P, but for rounding. Written with P P, the cost of a constant is zero in spite of it.
    P1 = P.sum(axis=2)
    alpha = np.linalg.norm(P1, axis=1, keepdims=True) / np.sqrt(s)
    total = (P @ P1[..., None])[..., 0] / np.where(alpha > TIE, alpha, np.inf)  # else only rounding
    total = np.column_stack([np.zeros(b), total])              # the centre comes first
    shared = np.column_stack([-np.ones(b), (1 - alpha) * w])   # (1 − α) w − e_centre
    cross = shared[:, :, None] * (total + s / 2 * shared)[:, None, :]
    cost = cross + cross.mT
    cost[:, 1:, 1:] += P @ P
    return cost
