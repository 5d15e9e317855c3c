"""How good is an embedding? Each score is quick enough to follow a slider."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Refusal, as_array, as_coordinates
from ..graph import Graph, as_graph, first_rows
from ..methods.isomap import IsomapResult
from ..numerics.batches import centred_and_scaled, unit_of
from ..numerics.neighbors import search

SOURCES = 250  # the points whose distances to all others measure the residual variance


def truth_error(Y: ArrayLike, truth: ArrayLike, fit: str = "affine") -> float:
    """The share of the worst true coordinate's variance that Y leaves unexplained.

    Y is first moved by the best map of the kind `fit`: "similarity" (turn, mirror and scale; for
    methods that claim distances) or "affine" (stretch and shear too). Below 0.05 is "unrolled".
    """
    Y = centred_and_scaled(as_array(Y, "Y"))
    truth = centred_and_scaled(as_coordinates(truth, "truth"))
    _check_rows(Y, len(truth), "truth")
    if fit == "affine":
        fitted = Y @ np.linalg.lstsq(Y, truth, rcond=1e-9)[0]
    elif fit == "similarity":  # orthogonal Procrustes
        U, singular, Vt = np.linalg.svd(Y.T @ truth, full_matrices=False)
        fitted = Y @ U @ Vt * singular.sum() / max((Y**2).sum(), 1e-300)
    else:
        raise Refusal(f"fit={fit!r}: fit must be 'affine' or 'similarity'.")
    variance = np.maximum((truth**2).sum(axis=0), 1e-300)
    return float((((truth - fitted) ** 2).sum(axis=0) / variance).max())


def neighbors_kept(X: ArrayLike | Graph, Y: ArrayLike, k: int | None = None) -> float:
    """The mean share of each point's k nearest neighbours in X (12 unless given) kept in Y."""
    return float(neighbors_kept_by_point(X, Y, k).mean())


def neighbors_kept_by_point(X: ArrayLike | Graph, Y: ArrayLike, k: int | None = None) -> Array:
    """For each distinct point (N,), the share of its neighbours in X that are so in Y too."""
    graph, Y = as_graph(X, k), as_array(Y, "Y")
    _check_rows(Y, len(graph.index), "X")
    if graph.k is None:
        raise Refusal("neighbors_kept compares the K nearest: give X, not a radius graph.")
    Y = centred_and_scaled(Y[first_rows(graph.index)])
    # Points that Y piles up are in no order: shake them apart, so that they score by chance.
    Y = Y + 1e-12 * np.random.default_rng(271828).random(Y.shape)
    before, after = graph.lengths.sign(), search(Y, k=graph.k).sign()
    most = np.maximum(np.diff(before.indptr), np.diff(after.indptr))
    return before.multiply(after).sum(axis=1) / most


def residual_variance(result: IsomapResult) -> Array:
    """1 − r² between geodesic distances and those in the first 1, 2, … d columns of Isomap's Y.

    It stops falling at the dimension of the data. Above 250 points, it is measured on the
    distances from 250 of them to all.
    """
    if not isinstance(result, IsomapResult):
        raise Refusal("residual_variance needs the result of isomap or landmark_isomap.")
    unit, count = unit_of(result.D[0]), result.D.shape[1]
    columns = np.sort(np.random.default_rng(0).permutation(count)[:SOURCES])
    sources = columns if result.landmarks is None else result.landmarks[columns]
    others = sources != np.arange(len(result.D))[:, None]
    geodesic = result.D[:, columns][others] / unit
    geodesic -= geodesic.mean()
    squares, residuals = np.zeros(others.shape), []
    for y in result.distinct_Y.T / unit:
        squares += (y[:, None] - y[sources]) ** 2
        straight = np.sqrt(squares[others])
        straight -= straight.mean()
        scale = (geodesic @ geodesic) * (straight @ straight)
        residuals.append(max(0, 1 - (geodesic @ straight) ** 2 / scale) if scale else 0.0)
    return np.array(residuals)


def short_circuits(graph: Graph, truth: ArrayLike) -> Array:
    """The edges (count × 2) whose ends are over twice as far apart on the surface as in the graph.

    `truth` may be in any unit. Edges that span less than a typical neighbourhood are left alone,
    as noise can make those look short.
    """
    truth = as_coordinates(truth, "truth")
    _check_rows(truth, len(graph.index), "X")
    truth = centred_and_scaled(truth[first_rows(graph.index)])
    edges = graph.undirected.tocoo()
    i, j = edges.coords
    along = np.linalg.norm(truth[i] - truth[j], axis=1)
    if not edges.nnz:
        return np.empty((0, 2), dtype=int)
    along /= np.median(along / edges.data)
    return np.column_stack([i, j])[(i < j) & (along > 2 * edges.data + graph.reach)]


def _check_rows(Y: Array, expected: int, other: str) -> None:
    if len(Y) != expected:
        raise Refusal(f"Got {len(Y)} rows, but {other} has {expected}. They must match.")
