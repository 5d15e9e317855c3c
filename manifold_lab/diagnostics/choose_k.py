"""Choosing K: try a ladder of values, and judge each picture against the data itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_points
from ..curvature.graph import curvature_graph
from ..graph import DEFAULT_K, Graph, distinct
from ..methods.isomap import IsomapResult, landmark_isomap
from ..numerics.batches import centred_and_scaled
from ..numerics.neighbors import search
from ..progress import progress
from .dimension import rising, spread_sample
from .scores import neighbors_kept, residual_variance, short_circuits

NOT_FLAT = 0.15  # a residual variance that no sheet has, once it is unrolled
TOP = 25  # the largest K tried, unless the points come in bursts


@dataclass(frozen=True, eq=False)
class KEvidence:
    """What each K makes of the data.

    Attributes
    ----------
    k : the values tried, rising.
    pieces : the number of connected pieces of the graph.
    suspect_edges : the number of its edges that seem to leave the surface.
    score : the share of the points' neighbours that Isomap's picture keeps. A fold lowers it.
    residual : Isomap's residual variance at d = 2. Both are NaN while a larger K joins pieces.
    suggestion : the K with the highest score − 0.05 log(residual). If its residual is large,
        the data is no sheet: then the K nearest to 12 that joins it.
    """

    k: Array
    pieces: Array
    suspect_edges: Array
    score: Array
    residual: Array
    suggestion: int


def suggest_k(X: ArrayLike) -> int:
    """A K that is large enough to join the points of X (N × m), and too small to short-circuit."""
    return _climb(_widest_graph(X)).suggestion


def k_evidence(X: ArrayLike) -> KEvidence:
    """The measurements behind `suggest_k`, and the suspect edges, for each K that it tries."""
    widest = _widest_graph(X)
    evidence, members = _climb(widest), largest_piece(widest)
    if (widest.k or 0) <= TOP:
        suspect = curvature_graph(widest).cut
    else:  # a burst has no tangent plane, so ask which edges cut the suggested K's paths short
        D = _picture(next(_narrowed(widest, [evidence.suggestion])).subgraph(members)).D
        suspect = members[short_circuits(widest.subgraph(members), D)]
    graphs = _narrowed(widest, evidence.k)
    counts = [graph.undirected[*suspect.T].astype(bool).sum() for graph in graphs]
    return replace(evidence, suspect_edges=np.array(counts, dtype=int))


def largest_piece(graph: Graph) -> Array:
    """The points of the largest piece; of several, the one that comes nearest the middle."""
    labels = graph.pieces[spread_sample(centred_and_scaled(graph.points), len(graph))]
    return np.flatnonzero(graph.pieces == labels[np.bincount(labels)[labels].argmax()])


def _widest_graph(X: ArrayLike) -> Graph:
    """The graph at the largest K worth trying. Clumps that it leaves apart stay apart."""
    points = centred_and_scaled(distinct(as_points(X))[0])
    n, k = len(points), TOP
    most = min(n - 1, max(4, n // 3), max(TOP, 20_000_000 // n))
    while True:
        k = min(k, most)
        graph = Graph(points=points, index=np.arange(n), lengths=search(points, k=k), k=k)
        # While a third of K leaves a small piece, the points come in bursts: reach farther.
        smallest = np.bincount(next(_narrowed(graph, [max(1, k // 3)])).pieces).min()
        if k == most or smallest > min(150, n // 15):
            return graph
        k *= 2


def _climb(widest: Graph) -> KEvidence:
    """Score each K from 4 upwards, until the picture has folded for good."""
    top, members = widest.k or 1, largest_piece(widest)
    step = 1.12 if top > TOP else 1.04 if len(widest) < 5000 else 1.35  # 1.04 skips no K
    ks = np.unique(np.minimum(np.round(4 * step ** np.arange(70)), top)).astype(int)
    pieces, (score, residual) = np.zeros_like(ks), np.full((2, len(ks)), np.nan)
    judge = None
    steps = progress(range(len(ks)), "Trying K")
    for i, graph in zip(steps, _narrowed(widest, ks), strict=True):
        pieces[i] = graph.n_pieces
        if pieces[i] > widest.n_pieces:
            continue
        if judge is None:  # every K is judged on the same neighbours
            judge = next(_narrowed(widest, [min(top, max(8, 3 * ks[i] // 2))])).subgraph(members)
        picture = _picture(graph.subgraph(members))
        score[i], residual[i] = neighbors_kept(judge, picture.Y), residual_variance(picture)[-1]
        if ks[i] >= 16 and (score[i - 3 : i + 1] < 0.8 * np.nanmax(score)).all():
            break
    # The score shows folds, even in a graph that fits its own distances; the residual, distortion.
    best = np.nanargmax((score - 0.05 * np.log(residual + 1e-6)).round(6))
    if residual[best] > NOT_FLAT:  # no K makes a sheet of it, so these scores say little
        best = np.where(np.isnan(score), np.inf, np.abs(ks - DEFAULT_K)).argmin()
    ks, pieces, score, residual = (column[: i + 1] for column in (ks, pieces, score, residual))
    return KEvidence(ks, pieces, 0 * ks, score, residual, int(ks[best]))


def _picture(graph: Graph) -> IsomapResult:
    return landmark_isomap(graph, d=min(2, len(graph) - 1), landmarks=26)


def _narrowed(widest: Graph, ks: ArrayLike) -> Iterator[Graph]:
    """The graph at each smaller K, with its ties, and with no new search."""
    radii = rising(widest.lengths, int(np.max(ks))) * (1 + 1e-6)
    for k in np.asarray(ks):
        lengths = widest.lengths.copy()
        lengths.data *= lengths.data <= radii[:, k - 1].repeat(np.diff(lengths.indptr))
        lengths.eliminate_zeros()
        yield replace(widest, lengths=lengths, k=int(k))
