"""Choosing d: add axes while they still help the picture to match the geodesic distances."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array
from ..graph import Graph, as_graph
from ..methods.isomap import landmark_isomap
from .choose_k import largest_piece, suggest_k
from .scores import residual_variance

MOST_AXES = 10  # data that needs more has no picture worth the name
ELBOW = 0.08    # the share of the residual's whole fall that the chosen axes may leave
EXACT = 1e-4    # a residual this small is the zigzag of the paths, which no axis mends


def suggest_d(X: ArrayLike | Graph, k: int | None = None, *, metric: str = "euclidean") -> int:
    """The number of axes that a picture of X needs: the elbow of Isomap's residual variance.

    It can exceed the dimension: a loop has dimension 1, and needs two axes. X is (N, m) points,
    joined at k or else at `suggest_k`, or a Graph. Of several pieces, the largest decides.

    Tenenbaum, de Silva and Langford (2000), Science 290, 2319-2323.
    """
    if k is None and not isinstance(X, Graph):
        k = suggest_k(X)
    return elbow(residual_curve(as_graph(X, k)))


def residual_curve(graph: Graph) -> Array:
    """Isomap's residual variance with 1, 2, … axes, on the largest piece of the graph."""
    piece = graph.subgraph(largest_piece(graph))
    return residual_variance(landmark_isomap(piece, d=min(MOST_AXES, len(piece) - 1)))


def elbow(residuals: Array) -> int:
    """The fewest axes after which little of the residual's fall remains."""
    remaining = residuals - residuals.min()
    return int(np.argmax(remaining <= max(ELBOW * remaining[0], EXACT))) + 1
