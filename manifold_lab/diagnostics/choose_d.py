"""Choosing d: add axes while they still help the picture to match the geodesic distances."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array
from ..curvature.choice import choose_graph
from ..curvature.graph import curvature_graph
from ..curvature.nearby import narrowed
from ..graph import DEFAULT_K, Graph, as_graph
from ..methods.isomap import landmark_isomap
from ..metrics import Metric
from .choose_k import climb, largest_piece, widest_graph
from .scores import residual_variance

MOST_AXES = 10  # data that needs more has no picture worth the name
ELBOW = 0.08    # the share of the residual's whole fall that the chosen axes may leave
EXACT = 5e-4    # a fall this small is the zigzag of the paths, or the width of a noisy curve


def suggest_d(X: ArrayLike | Graph, k: int | None = None, *, metric: Metric = "euclidean") -> int:
    """The number of axes that a picture of X needs: the elbow of Isomap's residual variance.

    It can exceed the dimension: a loop has dimension 1, and needs two axes. X is a Graph; or
    (N, m) points, whose curvature graph is built at k, or else at `suggest_k`.

    Tenenbaum, de Silva and Langford (2000), Science 290, 2319-2323.
    """
    return elbow(residual_curve(graph_to_judge(X, k, metric)))


def graph_to_judge(X: ArrayLike | Graph, k: int | None, metric: Metric = "euclidean") -> Graph:
    """The graph of X without its short circuits, each of which would call for one more axis."""
    if isinstance(X, Graph):
        return as_graph(X, k)
    if k is not None:
        return choose_graph(X, k, curvature=True, metric=metric)
    widest, top = widest_graph(X, metric)
    found = climb(widest, top)
    k = found.suggestion
    if np.nanmin(found.residual) < EXACT:  # so exact a picture may be of a loop that K left open
        k = max(k, min(top, DEFAULT_K))
    return curvature_graph(narrowed(widest, k))


def residual_curve(graph: Graph) -> Array:
    """Isomap's residual variance on the largest piece, with 1, 2, … axes: up to m, or MOST_AXES."""
    piece = graph.subgraph(largest_piece(graph))
    most = min(MOST_AXES, len(piece) - 1, piece.points.shape[1])
    return residual_variance(landmark_isomap(piece, d=most))


def elbow(residuals: Array) -> int:
    """The fewest axes after which little of the residual's fall remains."""
    remaining = residuals - residuals.min()
    return int(np.argmax(remaining <= max(ELBOW * remaining[0], EXACT))) + 1
