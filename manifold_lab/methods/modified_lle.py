"""Modified LLE: where many weight vectors rebuild a point equally well, keep them all."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, check_d, check_float
from ..graph import Graph, connected_graph
from ..numerics.batches import principal_coordinates
from ..numerics.neighbors import TIE
from .result import mixture
from .tangent import TangentResult, align, check_span, usable_patches


def modified_lle(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, reg: float = 1e-3
) -> TangentResult:
    """Embed X so that each point stays every good mixture of its neighbours, not just one.

    The parameters are those of `lle`; K must be above d. Returns Y, `eigenvalues`, `graph` and A.

    Zhang and Wang (2007), Advances in Neural Information Processing Systems 19.
    """
    graph = connected_graph(X, k)
    d, reg = check_d(d, *graph.points.shape), check_float("reg", reg, 1e-14)
    patches = [
        (members, mixture(offsets, reg), *principal_coordinates(offsets))
        for members, offsets in usable_patches(graph, d, least=d + 1)
    ]
    spreads = [spread for _, _, spread, _ in patches]
    check_span(np.concatenate([(spread > 0).sum(axis=1) for spread in spreads]), d)
    # η: how much of a typical patch lies outside its first d directions
    eta = np.median(np.concatenate([_outside(spread)[:, d - 1] for spread in spreads]))
    costs = ((members, _cost(w, spread, U, eta)) for members, w, spread, U in patches)
    return align(graph, costs, d)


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
    U = U * large[:, None, :]
    s = K - large.sum(axis=1, keepdims=True)
    P = np.eye(K) - U @ U.mT
    P1 = (P @ P.sum(axis=2, keepdims=True))[..., 0]  # P P 1 = P 1, but exact even when it is tiny
    alpha = np.maximum(np.linalg.norm(P1, axis=1, keepdims=True) / np.sqrt(s), 1e-9)
    total = np.column_stack([np.zeros(b), P1 / alpha])
    shared = np.column_stack([-np.ones(b), (1 - alpha) * w])
    cross = shared[:, :, None] * (total + s / 2 * shared)[:, None, :]
    cost = cross + cross.mT
    cost[:, 1:, 1:] += P
    return cost
