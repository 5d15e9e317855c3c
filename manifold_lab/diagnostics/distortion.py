"""Where does a picture lie? Near each point it is a linear map, which makes circles ellipses."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Refusal, as_coordinates
from ..curvature.graph import CurvatureGraph, curvature_graph
from ..graph import Graph, as_graph, first_rows
from ..numerics.batches import equal_rows, principal_coordinates

LINEAR = 1e-6  # a fit that misses by less than this share is exact


def distortion(X: ArrayLike | Graph, Y: ArrayLike, k: int | None = None) -> Array:
    """How much Y (N × d) stretches each patch of X along its principal directions, largest first.

    Returns (N × d): 1 where lengths are kept, and 0 for a direction that the patch does not have.
    Given points, it builds their curvature graph, so that no patch reaches into another layer.

    This is Tissot's indicatrix, as estimated from data by Perrault-Joncas and Meilă (2013).
    """
    graph, Y = as_graph(X, k), as_coordinates(Y, "Y")
    graph.check_coordinates("distortion")
    if len(Y) != len(graph.index):
        raise Refusal(f"Y has {len(Y)} rows, but X has {len(graph.index)}. They must match.")
    graph = graph if isinstance(X, Graph) else curvature_graph(graph)
    return ellipses(graph, Y[first_rows(graph.index)])[0][graph.index]


def ellipses(
    graph: Graph, Y: Array, centres: Array | None = None, dimension: int | None = None
) -> tuple[Array, Array]:
    """What Y (N × d) makes of a unit circle round each of the `centres`, or round all points.

    Fit y_j − y_i ≈ z_ij J, with z on the patch's principal axes (only `dimension`, if given).
    Returns J's singular values (b, d), falling, and their directions in Y, as rows (b, d, d).
    """
    graph.check_coordinates("distortion")
    centres, d = np.arange(len(graph)) if centres is None else centres, Y.shape[1]
    own = dimension or (graph.dimension if isinstance(graph, CurvatureGraph) else d)
    count = dimension or max(own, d)
    kind = type(graph) if d <= own < graph.points.shape[1] else Graph  # to unroll patches, or not
    links, J = graph.undirected[centres], np.zeros((len(centres), count, d))
    for rows, places in equal_rows(links, graph.points.shape[1]):
        i, j = centres[rows], np.column_stack([centres[rows], links.indices[places]])
        Z, moves = kind.offsets(graph, i, j), Y[j] - Y[j].mean(axis=1, keepdims=True)
        unit = np.abs(Z).max()
        spread, U = principal_coordinates((Z - Z.mean(axis=1, keepdims=True)) / unit, count)
        along = U.mT @ moves
        # Across a thin patch, anything but a linear map has a slope that is only its bending.
        bent = np.abs(moves - U @ along).max(axis=(1, 2)) > LINEAR * np.abs(moves).max(axis=(1, 2))
        along[bent, own:] = 0
        along[bent, :own] = _slopes_at_centre(U[bent, :, :own], moves[bent])
        extent = unit * np.sqrt(np.where(spread > 0, spread, np.inf))[:, :count, None]
        J[rows, : U.shape[2]] = along / extent
    return np.linalg.svd(J, full_matrices=False)[1:]


def _slopes_at_centre(U: Array, moves: Array) -> Array:
    """The slopes of `moves` along U at a patch's first point. Squares in the fit take the bend."""
    (_, size, count), u = U.shape, U - U[:, :1]
    a, b = np.triu_indices(count if size > count * (count + 3) else 0)  # if there are points enough
    terms = np.concatenate([u, u[..., a] * u[..., b], np.ones_like(u[..., :1])], axis=2)
    return np.linalg.pinv(terms, rtol=1e-6)[:, :count] @ moves
