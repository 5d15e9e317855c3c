"""From settings to a graph, for the explorer and `Embedder` alike."""

from numpy.typing import ArrayLike

from ..graph import DEFAULT_K, Graph, knn_graph, radius_graph
from ..metrics import Metric
from .graph import CurvatureGraph, curvature_graph


def choose_graph(
    X: ArrayLike,
    k: int | None = None,
    *,
    radius: float | None = None,
    curvature: bool = False,
    metric: Metric = "euclidean",
    like: CurvatureGraph | None = None,
) -> Graph:
    """A radius replaces k. `curvature` corrects either graph, with the surface of `like`."""
    if radius is None:
        graph = knn_graph(X, DEFAULT_K if k is None else k, metric=metric)
    else:
        graph = radius_graph(X, radius, metric=metric)
    return curvature_graph(graph, like=like) if curvature else graph
