"""Who is near whom by any measure of distance, and not only the straight line."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from .checks import Array, Refusal
from .numerics.batches import slices
from .numerics.joining import least_joining
from .numerics.neighbors import TIE, TREE_DIMENSIONS, TooManyEdges, search

Metric = str | Callable[[Array, Array], float]
GIVEN = "precomputed"  # a point is then the row of its distances, and its own column holds 0
ANGLES = ("cosine", "correlation")
POWERS: dict[Any, float] = {"cityblock": 1, "chebyshev": np.inf}  # norms that a k-d tree knows
ALIASES: dict[Any, str] = {"l2": "euclidean", "l1": "cityblock", "manhattan": "cityblock"}


def check_metric(metric: Metric, points: Array, name_rows: Callable[[Array], str]) -> Metric:
    """The metric under scipy's name, if it can measure these points."""
    if not (callable(metric) or isinstance(metric, str)):
        raise Refusal("metric must be a name or a function. Give a table as distances=.")
    metric = ALIASES.get(metric, metric)
    if metric in ANGLES and not (usable := _centred(points, metric).any(axis=1)).all():
        raise Refusal(
            f"Row {name_rows(np.flatnonzero(~usable))} is constant, so it has no direction for "
            f"metric={metric!r}. Drop it, or use another metric."
        )
    return metric


def check_euclidean(metric: Metric, who: str) -> None:
    """Refuse any other metric for a method that has no graph to measure."""
    if ALIASES.get(metric, metric) != "euclidean":
        raise Refusal(
            f"{who} uses coordinates, not a graph, so it takes no metric. Use a graph method, or "
            "mds(distances=scipy.spatial.distance.pdist(X, metric))."
        )


def nearest(
    points: Array, queries: Array | None = None, metric: Metric = "euclidean", **rule: Any
) -> sparse.csr_array:
    """Distances from each query to its `k` nearest points, with ties, or to all within `radius`.

    With no queries, each point is one, and is not its own neighbour.
    """
    if metric == "euclidean":
        return search(points, queries, **rule)
    if metric in POWERS and points.shape[1] <= 2 * TREE_DIMENSIONS:
        return search(points, queries, p=POWERS[metric], **rule)
    k, radius = rule.get("k", 0), rule.get("radius", 0.0)
    if metric in ANGLES:  # between unit vectors, 1 − cos θ is half the square of the chord
        queries = None if queries is None else _directions(queries, metric)
        rule["radius"] = np.sqrt(2 * radius)
        lengths = search(_directions(points, metric), queries, **rule)
        lengths.data = lengths.data**2 / 2
        return lengths
    found, count = [], 0
    for part, D in _blocks(points, points if queries is None else queries, metric):
        if queries is None:
            np.fill_diagonal(D[:, part], np.inf)
        reach = np.partition(D, k - 1)[:, [k - 1]] if k else radius
        i, j = np.nonzero(D <= reach * (1 + TIE))
        lengths = np.maximum(D[i, j], 1e-100 * D[i, j].max(initial=0) or 1e-100)  # 0 is no edge
        found.append(sparse.csr_array((lengths, (np.int32(i), np.int32(j))), shape=D.shape))
        if (count := count + len(i)) > rule.get("max_edges", np.inf):
            raise TooManyEdges
    return sparse.vstack(found, format="csr")


def joining(points: Array, pieces: Array, metric: Metric, by_rank: bool) -> float:
    """The least K (by_rank) or radius at which the labelled pieces become one."""
    if metric == "euclidean":
        return least_joining(points, pieces, by_rank)
    if metric in ANGLES:
        least = least_joining(_directions(points, metric), pieces, by_rank)
        return least if by_rank else least**2 / 2
    order = np.argsort(pieces)
    starts = np.flatnonzero(np.diff(pieces[order], prepend=-1))
    costs = np.full((len(starts), len(starts)), np.inf)  # of the cheapest link between two pieces
    for part, D in _blocks(points, points, metric):
        gaps = np.minimum.reduceat(D[:, order], starts, axis=1)
        if by_rank:  # the points that are nearer, the point itself among them
            gaps = np.array(list(map(np.searchsorted, np.sort(D), gaps / (1 + TIE))))
        np.minimum.at(costs, pieces[part], gaps)
    return float(minimum_spanning_tree(sparse.csr_array(costs)).max())


def _blocks(points: Array, queries: Array, metric: Any) -> Iterator[tuple[slice, Array]]:
    """The distances from the queries to the points, a few rows at a time."""
    options, columns = {}, points.argmin(axis=1)
    if metric == "seuclidean":  # cdist would estimate these afresh from each block
        options = {"V": np.where(np.ptp(points, axis=0) > 0, points.var(axis=0, ddof=1), np.inf)}
    elif metric == "mahalanobis":
        options = {"VI": np.linalg.pinv(np.atleast_2d(np.cov(points.T)))}
    for part in slices(len(queries), len(points), "Neighbours"):
        if metric == GIVEN:
            D = queries[part].take(columns, axis=1)
        else:
            try:
                D = cdist(queries[part], points, metric, **options)
            except ValueError as error:
                raise Refusal(
                    f"metric={metric!r}: {error}. Use a metric of scipy's cdist, such as "
                    "'cosine', 'correlation' or 'cityblock', or a function of two rows."
                ) from error
        if not (D.min() >= 0 and D.max() < np.inf):
            raise Refusal(f"metric={metric!r} gives negative or undefined distances on this data.")
        yield part, D


def _centred(X: Array, metric: Metric) -> Array:
    """The rows whose angles are compared. Correlation first takes away each row's mean."""
    if metric == "cosine":
        return X
    X = X - X[:, :1]  # so that a constant row becomes exactly zero
    return X - X.mean(axis=1, keepdims=True)


def _directions(X: Array, metric: Metric) -> Array:
    X = _centred(X, metric)
    if not (sizes := np.abs(X).max(axis=1, keepdims=True)).all():
        raise Refusal(f"A constant row has no direction for metric={metric!r}. Drop it.")
    X = X / sizes  # which makes squares safe
    return X / np.linalg.norm(X, axis=1, keepdims=True)
