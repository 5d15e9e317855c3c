"""Choosing K: try a ladder of values, and judge each picture against the data itself."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_points
from ..curvature import curvature_graph
from ..graph import Graph, distinct
from ..methods.isomap import landmark_isomap
from ..numerics.neighbors import search
from .dimension import rising, spread_sample
from .scores import neighbors_kept, residual_variance, standard

FOLDED = 0.94  # a picture is folded if it scores below this share of the best score


@dataclass(frozen=True, eq=False)
class KEvidence:
    """What each K makes of the data. The scores are NaN where a larger K would join pieces.

    Attributes
    ----------
    k : the values tried, rising.
    pieces : the number of connected pieces of the graph.
    suspect_edges : the number of its edges that leave the surface, as `curvature_graph` sees it.
    score : the share of true neighbours that Isomap's picture keeps. A fold lowers it.
    residual : Isomap's residual variance at d = 2. A fold may lower this too, so it is not enough.
    suggestion : of the K that score nearly best, the one with the least residual.
    """

    k: Array
    pieces: Array
    suspect_edges: Array
    score: Array
    residual: Array
    suggestion: int


def suggest_k(X: ArrayLike) -> int:
    """A K that is large enough to join the points of X (N × m), and too small to short-circuit."""
    return _climb(X)[0].suggestion


def k_evidence(X: ArrayLike) -> KEvidence:
    """The measurements behind `suggest_k`, and the suspect edges, for each K that it tries."""
    evidence, ladder = _climb(X)
    cut = curvature_graph(ladder.widest.points, int(evidence.k[-1])).cut.T
    counts = [np.count_nonzero(ladder.at(k).undirected[*cut]) if cut.size else 0 for k in evidence.k]
    return replace(evidence, suspect_edges=np.array(counts))


class _Ladder:
    """The graph at every K up to a top, from one search."""

    def __init__(self, points: Array, top: int) -> None:
        lengths, index = search(points, k=top), np.arange(len(points))
        self.widest = Graph(points=points, index=index, lengths=lengths, k=top)
        self.radii = rising(lengths, top) * (1 + 1e-6)  # ties are kept
        self.top = top

    def at(self, k: int) -> Graph:
        lengths = self.widest.lengths.copy()
        lengths.data *= lengths.data <= self.radii[:, k - 1].repeat(np.diff(lengths.indptr))
        lengths.eliminate_zeros()
        return replace(self.widest, lengths=lengths, k=int(k))


def _climb(X: ArrayLike) -> tuple[KEvidence, _Ladder]:
    points = standard(distinct(as_points(X))[0])
    n = len(points)
    least = min(4, n - 1)
    ladder = _Ladder(points, int(np.clip(n // 3, least, 25)))
    burst = n // ladder.at(least).n_pieces
    if burst <= min(100, n // 20):  # many small pieces: K must reach past several of them
        ladder = _Ladder(points, max(ladder.top, min(9 * burst, n // 3, 20_000_000 // n)))
    step = 1.15 if n < 20_000 else 1.4
    ks = np.unique(np.minimum(np.round(least * step ** np.arange(45)), ladder.top)).astype(int)

    # Clumps that the top K leaves apart stay apart. The largest speaks for all.
    labels = ladder.widest.pieces[spread_sample(points, n)]
    members = np.flatnonzero(ladder.widest.pieces == labels[np.bincount(labels)[labels].argmax()])
    rows, judge, best = [], None, 0.0
    for k in ks:
        graph, score, residual = ladder.at(k), np.nan, np.nan
        if graph.n_pieces <= ladder.widest.n_pieces:
            judge = judge or ladder.at(min(ladder.top, max(8, 3 * k // 2))).subgraph(members)
            picture = landmark_isomap(graph.subgraph(members), d=min(2, n - 1), landmarks=16)
            score, residual = neighbors_kept(judge, picture.Y), residual_variance(picture)[-1]
            best = max(best, score)
        rows.append((graph.n_pieces, score, residual))
        if judge and k >= 25 and (k >= 2 * (judge.k or 0) or score < 0.8 * best):
            break
    pieces, scores, residuals = map(np.array, zip(*rows, strict=True))
    choice = np.where(scores >= FOLDED * best, residuals.round(6), np.inf).argmin()
    return KEvidence(ks[: len(rows)], pieces, 0 * pieces, scores, residuals, int(ks[choice])), ladder
