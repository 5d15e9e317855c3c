"""Rules that place new points in a finished embedding, and leave the old ones where they are.

Each takes b new points at once. Y_near (b, K, d) holds the coordinates of their K neighbours.
"""

import numpy as np

from ..checks import Array
from .units import in_safe_units

# A point is almost on its nearest neighbour if the next is 20 times as far. On a surface, that
# is true of one new point in 400.
ALMOST_ON = 0.05


def by_nearness(lengths: Array, Y_near: Array) -> Array:
    """The mean of the neighbours' coordinates, weighted by 1 / length². It needs no points."""
    weights = (lengths.min(axis=1, keepdims=True) / lengths) ** 2
    return mix(weights / weights.sum(axis=1, keepdims=True), Y_near)


def mix(weights: Array, Y_near: Array) -> Array:
    """y = Σ_j w_j y_j."""
    return np.einsum("bk,bkd->bd", weights, Y_near)


def drawn_to_nearest(Y_new: Array, lengths: Array, Y_near: Array) -> Array:
    """Y_new, but drawn to a neighbour that the point is almost on, or y would jump there."""
    first_two = np.sort(lengths, axis=1)[:, :2]
    pull = np.maximum(1 - first_two[:, :1] / first_two[:, -1:] / ALMOST_ON, 0)
    Y_nearest = Y_near[np.arange(len(lengths)), lengths.argmin(axis=1)]
    return Y_new + pull * (Y_nearest - Y_new)


@in_safe_units(1)
def triangulate(D_new: Array, anchors: Array, D_anchors: Array) -> Array:
    """Place points by their distances D_new (b, n) to anchors (n, d) that MDS has placed.

    y = y_a − ½ anchors⁺ (D_new² − D_a²) for any anchor a. The most central one rounds least.
    """
    a = np.linalg.norm(anchors - np.median(anchors, axis=0), axis=1).argmin()
    return anchors[a] - (D_new**2 - D_anchors[a] ** 2) @ dual_axes(anchors) / 2


@in_safe_units(-1)
def dual_axes(Y: Array) -> Array:
    """Y⁺ᵀ (N × d), of the centred Y. It turns a point's inner products with the rest into its y."""
    centred = Y - Y.mean(axis=0)
    sizes = np.linalg.norm(centred, axis=0)
    sizes[sizes == 0] = np.inf  # an axis of zeros stays so; a merely short one counts in full
    dual = np.linalg.pinv(centred / sizes).T / sizes
    return dual - dual.mean(axis=0)


def recall(Y_new: Array, X_new: Array, Y: Array, X: Array) -> Array:
    """Y_new, except that a row of X_new that is also a row of X gets exactly its row of Y."""
    rows = {hash((x + 0.0).tobytes()): i for i, x in enumerate(X)}  # −0.0 + 0.0 is 0.0
    i = np.array([rows.get(hash((x + 0.0).tobytes()), 0) for x in X_new])
    return np.where((X[i] == X_new).all(axis=1, keepdims=True), Y[i], Y_new)
