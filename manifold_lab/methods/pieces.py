"""A picture of data in separate clumps: embed each alone, and lay them side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse

from ..checks import Array, NeighborhoodError, Refusal, check_d
from ..curvature.graph import curvature_graph
from ..graph import Graph, as_graph, keep_links
from ..numerics.batches import groups
from .isomap import landmark_isomap
from .lle import MixtureEmbedding
from .pca import Projection, mean_of, principal_components
from .result import Embedding, GraphEmbedding
from .table import METHODS

SMALL = 20  # points in a piece: a method's refusal of so few is no fault of the settings
FEW = 10    # pieces: so few stand well apart, and more are packed closely
WIDE_GAP, NARROW_GAP = 0.5, 0.08  # of the largest piece. The wide one is divided by √pieces
ONE_LINE = 3  # so many pieces stay in one line


@dataclass(frozen=True, eq=False, repr=False)
class PiecesResult(MixtureEmbedding):
    """Holds each piece's own result in `parts`, and its points' indices in `members`.

    The largest piece comes first, and gives the `eigenvalues`.
    """

    parts: list[Embedding]
    members: list[Array]

    def _attach(self, X_new: Array) -> sparse.csr_array:
        """A new point belongs to the piece of its nearest neighbour."""
        pieces = self.graph.pieces
        return keep_links(self.graph.attach(X_new), lambda i, j: pieces[i] == pieces[j])


def embed_pieces(
    method: Callable[..., Embedding],
    X: ArrayLike | Graph,
    k: int | None = None,
    d: int = 2,
    **parameters: Any,
) -> GraphEmbedding:
    """Run a graph method on each connected piece, and lay the pieces side by side.

    The gaps between the pieces mean nothing. A piece too small for the method is laid out by PCA.
    If the graph is in one piece, this is ``method(graph, d=d, **parameters)``.
    """
    if not callable(method):
        raise Refusal(f"method={method!r}: give the function itself, such as ml.isomap.")
    entry = next((entry for entry in METHODS.values() if entry.function is method), None)
    if entry and not entry.takes("k"):
        raise Refusal(f"{method.__name__} uses no graph, so it has no pieces. Call it directly.")
    graph = as_graph(X, k)
    if entry and entry.curvature and graph is not X:  # as the method itself does with points
        graph = curvature_graph(graph)
    d = check_d(d, len(graph))
    if graph.n_pieces == 1:
        return method(graph, d=d, **parameters)  # type: ignore[return-value]
    members = groups(graph.pieces)
    members.sort(key=lambda piece: (-len(piece), graph.points[piece].min(axis=0).tolist()))
    pieces = [graph.subgraph(piece) for piece in members]
    parts = [_embed(method, piece, d, parameters) for piece in pieces]
    Y = np.empty((len(graph), d))
    Y[np.concatenate(members)] = np.vstack(_side_by_side(list(map(_at_true_size, parts, pieces))))
    return PiecesResult(Y[graph.index], parts[0].eigenvalues, graph, parts, members)


def _embed(
    method: Callable[..., Embedding], piece: Graph, d: int, parameters: dict[str, Any]
) -> Embedding:
    if len(piece) > d + 1:
        try:
            return method(piece, d=d, **parameters)
        except NeighborhoodError:
            if len(piece) > max(SMALL, d * (d + 3) // 2):  # what Hessian LLE needs
                raise
    return principal_components(_coordinates(piece, d), d, piece.source)


def _at_true_size(part: Embedding, piece: Graph) -> Array:
    """Eigenvectors have no size of their own, so give the piece the size that it had."""
    if type(part) is Projection or part.in_input_units or not part.Y.any():
        return part.Y
    points = _coordinates(piece, part.Y.shape[1])
    return part.Y / linalg.norm(part.Y.ravel()) * linalg.norm((points - mean_of(points)).ravel())


def _coordinates(piece: Graph, d: int) -> Array:
    """Coordinates in the unit of the graph's lengths. For other metrics, Isomap makes them."""
    if piece.metric == "euclidean" or len(piece) == 1:
        return piece.points
    return landmark_isomap(piece, d=min(d, len(piece) - 1)).Y


def _side_by_side(shapes: list[Array]) -> list[Array]:
    """Shift the shapes into rows, as words on a page, with a gap between them."""
    spans = np.array([np.ptp(Y[:, :2], axis=0) for Y in shapes])
    unit = spans.max() or 1.0
    boxes = spans / unit + (WIDE_GAP / np.sqrt(len(shapes)) if len(shapes) < FEW else NARROW_GAP)
    in_one_line = spans.shape[1] == 1 or len(shapes) <= ONE_LINE
    page = np.inf if in_one_line else np.sqrt(boxes.prod(axis=1).sum())  # a square's width
    x = y = line = 0.0
    placed = []
    for Y, box in zip(shapes, boxes, strict=True):
        if x > page:
            x, y, line = 0.0, y - line, 0.0
        corner = unit * np.array([x, y - box[-1]])[: len(box)]  # the lower left; with d = 1, left
        placed.append(Y.copy())
        placed[-1][:, :2] += corner - Y[:, :2].min(axis=0)
        x, line = x + box[0], max(line, box[-1])
    return placed
