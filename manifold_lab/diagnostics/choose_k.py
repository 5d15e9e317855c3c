"""Choosing K: try a ladder of values, and judge each picture against the data itself."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra

from ..checks import Array, warn
from ..curvature.detours import without_detours
from ..curvature.edges import Edges, along_surface
from ..curvature.nearby import narrowed, spread_sample
from ..curvature.surface import AXES, NEAR, fit_surface, leading_axes
from ..graph import DEFAULT_K, Graph, checked_points
from ..methods.isomap import IsomapResult, landmark_isomap
from ..metrics import Metric
from ..numerics.batches import centred_and_scaled, groups
from ..progress import progress
from .scores import neighbors_kept, residual_variance, short_circuits

LEAST, TOP = 4, 25       # the range of K that is tried, unless the points come in bursts
NOT_FLAT = 0.15          # a residual variance that no sheet has, once it is unrolled
DISTORTION = 0.05        # the share of neighbours that is worth a residual e times smaller
FOLDED = 0.8             # four scores in a row below this share of the best mean a fold, for good
AS_GOOD = 0.02           # merits that are this close differ by chance
HARMFUL = 5              # a detour of this many times an edge's length is seldom a false alarm
LANDMARKS = 26           # enough to show a fold
LARGEST_BURST = 150      # points; or a fifteenth of the data, as fewer bursts outline no sheet
MOST_EDGES = 20_000_000  # in the widest graph, to bound its memory
SHAPE, LONG = 30, 12     # the points, and the steps across, of a piece that is no mere blob


@dataclass(frozen=True, eq=False)
class KEvidence:
    """What each K makes of the data.

    Attributes
    ----------
    k : the values tried, rising.
    pieces : the number of connected pieces of the graph.
    suspect_edges : the number of its edges that seem to be short circuits.
    score : the share of the points' neighbours that Isomap's picture keeps. A fold lowers it.
    residual : Isomap's residual variance at d = 2. Both are NaN where K leaves the data in
        fragments, or merges pieces that are better apart.
    suggestion : the K with the highest score − 0.05 log(residual). If its residual is large,
        the data is no sheet: then the K nearest to 12 that has a score and no fold in 3-D.
    """

    k: Array
    pieces: Array
    suspect_edges: Array
    score: Array
    residual: Array
    suggestion: int

    @property
    def suggested_pieces(self) -> int:
        """The number of pieces at the suggested K."""
        return int(self.pieces[self.k == self.suggestion][0])


def suggest_k(X: ArrayLike | Graph, *, metric: Metric = "euclidean") -> int:
    """A K that is large enough to join the points of X (N × m), and too small to short-circuit.

    Separate shapes are left in pieces, with a warning. Of a Graph, the points and metric count.
    """
    found = climb(*widest_graph(X, metric))
    if found.suggested_pieces > 1:
        warn(
            f"At the suggested K = {found.suggestion} the graph is in {found.suggested_pieces} "
            "pieces. They are better apart, as a K that joined them would short-circuit them. "
            f"Embed each alone: embed_pieces(isomap, X, k={found.suggestion})."
        )
    return found.suggestion


def k_evidence(X: ArrayLike | Graph, *, metric: Metric = "euclidean") -> KEvidence:
    """The measurements behind `suggest_k`, and the suspect edges, for each K that it tries."""
    widest, top = widest_graph(X, metric)
    evidence = climb(widest, top)
    if top <= TOP:
        suspect = _suspects(widest)
    else:  # a burst has no tangent plane, so ask which edges cut the suggested K's paths short
        members = largest_piece(widest)
        D = _picture(narrowed(widest, evidence.suggestion).subgraph(members), 2).D
        suspect = members[short_circuits(widest.subgraph(members), D)]
    counts = [narrowed(widest, k).undirected[*suspect.T].astype(bool).sum() for k in evidence.k]
    return replace(evidence, suspect_edges=np.array(counts, dtype=int))


def widest_graph(X: ArrayLike | Graph, metric: Metric) -> tuple[Graph, int]:
    """The graph at the largest K worth showing, and the largest K worth suggesting."""
    graph = X if isinstance(X, Graph) else checked_points(X, metric, None)
    n = len(graph)
    most = min(n - 1, max(LEAST, n // 3), max(TOP, MOST_EDGES // n))
    graph = graph.at(k := min(TOP, most))
    if apart := last_k_apart(graph):
        return graph, apart
    # While a third of K leaves a small piece, the points come in bursts: reach farther.
    while k < most and _sizes(narrowed(graph, k // 3)).min() <= min(LARGEST_BURST, n // 15):
        graph = graph.at(k := min(2 * k, most))
    return graph, k


def last_k_apart(widest: Graph) -> int | None:
    """If the data is several separate shapes, the largest K at which no two of them merge.

    A small K must put nearly all points in pieces that are long, unlike bursts; and three times
    that K must not join them all, as it would the fragments of one shape.
    """
    for k in range(LEAST, (widest.k or 0) // 3 + 1):
        graph = narrowed(widest, k)
        if np.mean(_sizes(graph) >= SHAPE) > 0.95:
            break
    else:
        return None
    large = _sizes(graph) >= SHAPE

    def shapes(k: int) -> int:
        return len(np.unique(narrowed(widest, k).pieces[large]))

    if shapes(3 * k) == 1 or np.mean(_in_long_pieces(graph)) < 0.5:
        return None
    return max(wider for wider in range(k, (widest.k or 0) + 1) if shapes(wider) == shapes(k))


def climb(widest: Graph, top: int) -> KEvidence:
    """Score each K up to `top`, until the picture has folded for good."""
    # Only lengths are needed from here on, and wide points would be slow to carry along.
    points = centred_and_scaled(widest.points)
    widest = replace(widest, points=points @ leading_axes(points, AXES))
    joined = narrowed(widest, top)
    members, judge = largest_piece(joined), None
    step = 1.12 if top > TOP else 1.04 if len(widest) < 5000 else 1.35  # 1.04 skips no K
    ladder = np.append(np.round(LEAST * step ** np.arange(70)), top)
    ks = np.unique(np.minimum(ladder, widest.k or 1)).astype(int)
    pieces, (score, residual) = np.zeros_like(ks), np.full((2, len(ks)), np.nan)
    for i in progress(range(len(ks)), "Trying K"):
        graph = narrowed(widest, ks[i])
        pieces[i] = graph.n_pieces
        if pieces[i] > joined.n_pieces or ks[i] > top:
            continue
        if judge is None:  # every K is judged on the same neighbours
            judge = narrowed(widest, min(top, max(8, 3 * ks[i] // 2))).subgraph(members)
        score[i], residual[i] = _scores(graph.subgraph(members), judge, 2)
        if ks[i] >= 16 and (score[i - 3 : i + 1] < FOLDED * np.nanmax(score)).all():
            break
    best = np.nanargmax(_merit(score, residual))
    if judge and residual[best] > NOT_FLAT:  # no K makes a sheet of it, so these scores say little
        scored = np.flatnonzero(~np.isnan(score))
        modest = scored[: max(1, np.sum(ks[scored] <= DEFAULT_K))]
        solid = [_scores(narrowed(widest, k).subgraph(members), judge, 3) for k in ks[modest]]
        merit, folds_show = _merit(*np.transpose(solid)), np.min(solid, axis=0)[1] <= NOT_FLAT
        best = modest[merit >= merit.max() - AS_GOOD][-1] if folds_show else modest[-1]
    ks, pieces, score, residual = (column[: i + 1] for column in (ks, pieces, score, residual))
    return KEvidence(ks, pieces, np.zeros_like(ks), score, residual, int(ks[best]))


def largest_piece(graph: Graph) -> Array:
    """The points of the largest piece; of several, the one that comes nearest the middle."""
    outwards = spread_sample(centred_and_scaled(graph.points), len(graph))
    return np.flatnonzero(graph.pieces == graph.pieces[outwards[_sizes(graph)[outwards].argmax()]])


def _sizes(graph: Graph) -> Array:
    """For each point, the size of its piece."""
    return np.bincount(graph.pieces)[graph.pieces]


def _in_long_pieces(graph: Graph) -> Array:
    """For each point, whether its piece takes LONG steps to cross, or one for every 5 points."""
    steps, pieces = np.zeros(len(graph)), groups(graph.pieces)
    for _ in range(2):  # walk to the far end of each piece, and then from there
        ends = [piece[steps[piece].argmax()] for piece in pieces]
        steps = dijkstra(graph.undirected, indices=ends, unweighted=True, min_only=True)
    across = np.array([steps[piece].max() for piece in pieces])[graph.pieces]
    return across >= np.minimum(LONG, _sizes(graph) / 5)


def _suspects(graph: Graph) -> Array:
    """The edges (count, 2) that leave their planes; or, in rough data, whose detours are long."""
    edges, near = Edges.of(graph), narrowed(graph, NEAR)
    if graph.metric == "euclidean" and (surface := fit_surface(near)).smooth:
        return edges.pairs(along_surface(edges, surface) == 0)
    return edges.pairs(without_detours(edges, near, HARMFUL) == 0)


def _picture(graph: Graph, d: int) -> IsomapResult:
    return landmark_isomap(graph, d=min(d, len(graph) - 1), landmarks=LANDMARKS)


def _scores(graph: Graph, judge: Graph, d: int) -> tuple[float, float]:
    picture = _picture(graph, d)
    return neighbors_kept(judge, picture.Y), residual_variance(picture)[-1]


def _merit(score: Array, residual: Array) -> Array:
    """The score shows folds, even in a graph that fits its own distances; the residual, strain."""
    return (score - DISTORTION * np.log(residual + 1e-6)).round(6)
