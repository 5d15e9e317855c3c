"""A picture of data in separate clumps: embed each alone, and lay them side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, NeighborhoodError, check_d
from ..graph import Graph, as_graph, keep_links
from ..numerics.batches import groups, unit_of
from .isomap import IsomapResult
from .pca import Projection, principal_components
from .result import Embedding, GraphEmbedding


@dataclass(frozen=True, eq=False, repr=False)
class PiecesResult(GraphEmbedding):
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
        raise ValueError(f"method={method!r}: give the function itself, such as ml.isomap.")
    if getattr(method, "__name__", "") in ("pca", "kernel_pca", "mds"):
        raise ValueError(f"{method.__name__} uses no graph, so it has no pieces. Call it directly.")
    graph = as_graph(X, k)
    d = check_d(d, len(graph))
    if graph.n_pieces == 1:
        return method(graph, d=d, **parameters)  # type: ignore[return-value]
    members = groups(graph.pieces)
    members.sort(key=lambda piece: (-len(piece), *graph.points[piece].min(axis=0)[:8]))
    parts = [_embed(method, graph, piece, d, parameters) for piece in members]
    shapes = [_to_scale(part, graph.points[m]) for part, m in zip(parts, members, strict=True)]
    Y = np.empty((len(graph), d))
    Y[np.concatenate(members)] = np.vstack(_side_by_side(shapes))
    return PiecesResult(Y[graph.index], parts[0].eigenvalues, graph, parts, members)


def _embed(
    method: Callable[..., Embedding], graph: Graph, piece: Array, d: int, parameters: dict[str, Any]
) -> Embedding:
    if len(piece) > d + 1:
        try:
            return method(graph.subgraph(piece), d=d, **parameters)
        except NeighborhoodError:
            if len(piece) > max(20, d * (d + 3) // 2):
                raise
    return principal_components(graph.points[piece], d)


def _to_scale(part: Embedding, points: Array) -> Array:
    """Eigenvectors have no size of their own, so give the piece the size that it had."""
    if isinstance(part, IsomapResult) or type(part) is Projection:
        return part.Y
    centred = points - points.mean(axis=0)
    unit = unit_of(centred)
    Y = part.Y / unit_of(part.Y)
    return Y / (np.linalg.norm(Y) or 1) * np.linalg.norm(centred / unit) * unit


def _side_by_side(shapes: list[Array]) -> list[Array]:
    """Shift the shapes into rows, as words on a page, with a gap between them."""
    spans = np.array([np.ptp(Y[:, :2], axis=0) for Y in shapes])
    unit = spans.max() or 1.0
    boxes = spans / unit + (0.5 / np.sqrt(len(shapes)) if len(shapes) < 10 else 0.08)
    page = np.inf if spans.shape[1] == 1 or len(shapes) < 4 else np.sqrt(boxes.prod(axis=1).sum())
    x = y = line = 0.0
    placed = []
    for Y, box in zip(shapes, boxes, strict=True):
        if x > page:
            x, y, line = 0.0, y - line, 0.0
        shift = np.zeros(Y.shape[1])
        shift[:2] = (unit * np.array([x, y - box[-1] / 2]))[: len(box)]
        shift[0] -= Y[:, 0].min()
        shift[1:2] -= (Y[:, 1:2].min(axis=0) + Y[:, 1:2].max(axis=0)) / 2
        placed.append(Y + shift)
        x, line = x + box[0], max(line, box[-1])
    return placed
