"""Where does a picture lie? Near each point it is a linear map, which makes circles ellipses."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Refusal, as_coordinates
from ..curvature.graph import curvature_graph
from ..graph import Graph, first_rows
from ..numerics.batches import equal_rows, principal_coordinates, unit_of


def distortion(X: ArrayLike | Graph, Y: ArrayLike, k: int | None = None) -> Array:
    """How much Y stretches each point's patch along its principal directions, largest first."""
    graph = X if isinstance(X, Graph) else curvature_graph(X, k)
    Y = as_coordinates(Y, "Y")
    if len(Y) != len(graph.index):
        raise Refusal(f"Y has {len(Y)} rows, but X has {len(graph.index)}. They must match.")
    return ellipses(graph, Y[first_rows(graph.index)])[0][graph.index]


def ellipses(graph: Graph, Y: Array, centres: Array | None = None) -> tuple[Array, Array]:
    """What Y (N × d) makes of a unit circle round each of the `centres`, or round all points.

    Returns the semi-axes' lengths (b, d), falling, and their directions in Y, as rows (b, d, d).
    """
    graph.check_coordinates("distortion")
    centres, d = np.arange(len(graph)) if centres is None else centres, Y.shape[1]
    links, J = graph.undirected[centres], np.zeros((len(centres), d, d))
    for rows, places in equal_rows(links, graph.points.shape[1]):
        i, j = centres[rows], links.indices[places]
        offsets = Graph.offsets(graph, i, j)
        spread, U = principal_coordinates(offsets / (unit := unit_of(offsets)), d)
        inverse = U / np.sqrt(np.where(spread > 0, spread, np.inf))[:, None, :d] / unit
        J[rows, : U.shape[2]] = inverse.mT @ (Y[j] - Y[i, None])
    return np.linalg.svd(J)[1:]
