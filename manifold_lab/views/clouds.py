"""Views of points: the input, its true coordinates, and the marks that go on any cloud."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ..checks import Array, Refusal
from ..curvature.graph import CurvatureGraph
from ..datasets.dataset import Dataset
from ..diagnostics.scores import short_circuits
from ..methods.pca import principal_components
from ..numerics.batches import centred_and_scaled
from . import marks
from .cache import SUMMARIES, remembered
from .marks import BLUE, INK, ORANGE, PAPER, RED, Mark, Points, Rings, Segments, Thumbnails, View
from .results import graph_key, point_rows, shared_graph
from .rows import pictures_of
from .scene import Scene

JITTER = 0.07  # the height of a 1-D strip, as a share of its length
SEED = 271828  # one that the data is unlikely to share
MOST_EDGES, MOST_STRESSED = 8000, 500  # more would only blacken the picture
FEW_EDGES = 200  # so few edges can be bold, and half as many dots need not shrink to show them
SMALL_DOTS = 0.6  # the scale of dots that share their panel with edges, pictures or ellipses
THUMBNAILS_UP = 11  # how many fit in a panel's height
PITCH = 1.2  # of the grid of pictures, in pictures: as they are not quite on it, it needs slack


def cloud(P: Array, title: str = "", caption: str = "", colors: Array | None = None) -> View:
    """Points (N × 1, 2 or 3), framed on their bulk. One dimension is a strip, with fixed jitter."""
    spare = min(max(1, len(P) // 100), len(P) // 10)
    low, high = np.sort(P.T)[:, [spare, -1 - spare]].T
    margin = 1.5 * (high - low).max() or np.inf  # beyond all but a hundredth of the points
    inside = ((P > low - margin) & (P < high + margin)).all(axis=1)
    if P.shape[1] == 1:
        jitter = np.random.default_rng(SEED).random(len(P)) - 0.5
        P = np.column_stack([P, JITTER * np.ptp(P[inside]) * jitter])
    caption = joined(caption, "" if inside.all() else f"{(~inside).sum()} out of view")
    limits = np.array([P[inside].min(axis=0), P[inside].max(axis=0)])
    return View(title, caption, Points(P, colors), limits=limits)


def upright(P: Array) -> Array:
    """Points in 3-D as a view places them: the data's third column is up."""
    return P[:, [0, 2, 1]] * [1, 1, -1] if P.shape[1] > 2 else P


def in_view(view: Any) -> Array:
    """Whether each of the view's points is within its limits."""
    P, (low, high) = view.points.places, view.limits
    return ((P >= low) & (P <= high)).all(axis=1)


def joined(*parts: str) -> str:
    """A caption from its parts."""
    return " · ".join(filter(None, parts))


def marked(view: View, *more: Mark, words: str = "") -> View:
    """The view with more marks, and more words in its caption."""
    return replace(view, marks=view.marks + more, caption=joined(view.caption, words))


@remembered
def input_places(data: Dataset) -> Array:
    """The data in at most three dimensions: itself, or its first principal components."""
    P = data.X if data.X.shape[1] <= 3 else principal_components(data.X, 3).Y
    return upright(centred_and_scaled(P))


def input_view(scene: Scene) -> View:
    """The data itself, or its first three principal components."""
    (n, m), graph_shows = scene.data.X.shape, scene.edges or scene.curvature
    caption = f"{n:,} points in {m}-D" + (", seen by PCA" if m > 3 else "")
    view = cloud(input_places(scene.data), scene.data.name, "" if graph_shows else caption)
    view = with_graph(view, scene)
    return marked(view, Rings(np.array(scene.picked[-1:]), fill=PAPER)) if scene.picked else view


def truth_view(scene: Scene) -> View:
    """The true coordinates: the answer that the methods are looking for."""
    if scene.data.truth is None:
        raise Refusal(f"{scene.data.name} has no true coordinates.")
    P = upright(centred_and_scaled(scene.data.truth[:, :3]))
    return with_graph(cloud(P, "True coordinates"), scene)


def with_graph(view: View, scene: Scene) -> View:
    """The view with the edges that the scene asks for, and their counts."""
    if not (scene.edges or scene.curvature):
        return view
    graph, rows = shared_graph(scene), point_rows(scene.data)
    if scene.edges:
        pairs = np.column_stack(sparse.triu(graph.undirected).coords)
        width = 0.4 if len(pairs) > FEW_EDGES else 1.2
        edges = Segments(rows[_thinned(pairs, MOST_EDGES)], INK, width, alpha=0.4, behind=True)
        view = marked(view, edges, words=f"{len(pairs):,} edges")
        if view.points and 2 * len(rows) > FEW_EDGES:
            view = replace(view, points=replace(view.points, scale=SMALL_DOTS))
        if graph.n_pieces > 1:
            apart = Rings(rows[graph.pieces != np.bincount(graph.pieces).argmax()], BLUE, 4, 0.8)
            view = marked(view, apart, words=f"{graph.n_pieces} pieces (blue: not in the largest)")
    if isinstance(graph, CurvatureGraph):
        words = f"{len(graph.cut):,} {'cut' if scene.edges else 'edges cut'} (orange)"
        view = marked(view, _stressed(rows[graph.cut], ORANGE), words=words)
    return with_short_circuits(view, scene, counted=True)


def with_short_circuits(view: View, scene: Scene, counted: bool = False) -> View:
    """The view with the edges that jump across the surface, if the graph is on show."""
    if not scene.edges or (truth := scene.data.truth) is None:
        return view
    key = "short circuits", graph_key(scene)  # the same in every panel
    wrong = SUMMARIES.get(key, lambda: short_circuits(shared_graph(scene), truth))
    words = f"{len(wrong):,} short circuit{'' if len(wrong) == 1 else 's'} (red)" if counted else ""
    return marked(view, _stressed(point_rows(scene.data)[wrong], RED), words=words)


def with_thumbnails(view: View, data: Dataset) -> View:
    """The view with as many of the rows' pictures as fit side by side, if they are pictures."""
    if (pictures := pictures_of(data)) is None:
        return view
    view, points, height = with_room(view, THUMBNAILS_UP, pictures.shape[2] / pictures.shape[1])
    return marked(view, Thumbnails(points, pictures, height))


def with_room(view: Any, count: int, aspect: float = 1) -> tuple[View, Array, float]:
    """The view with room for boxes, `count` to its height; the points that get one; their height.

    Those nearest to the nodes of a grid choose first, which keeps the boxes close but apart.
    """
    P, rows = view.points.places, np.flatnonzero(in_view(view))
    xy = P[rows] @ marks.rotation()[:2].T if P.shape[1] == 3 else P[rows]
    height = float((np.ptp(xy, axis=0) / [1.5, 1]).max() / count) or 1.0  # panels are about 3 : 2
    cells = xy / height / [aspect, 1]
    queue = np.argsort(np.abs(cells / PITCH % 1 - 0.5).max(axis=1))
    (x, y), chosen = cells.T, []
    while len(queue):
        chosen.append(first := queue[0])
        queue = queue[np.maximum(abs(x[queue] - x[first]), abs(y[queue] - y[first])) >= 1]
    limits = view.limits + np.array([[-0.3], [0.3]]) * height
    view = replace(view, points=replace(view.points, scale=SMALL_DOTS), limits=limits)
    return view, rows[chosen], height


def _stressed(pairs: Array, color: str) -> Segments:
    """Lines that stand out: bold if they are few, and fine if many."""
    width = float(np.clip(6 / np.sqrt(len(pairs) + 1), 0.4, 2))
    return Segments(_thinned(pairs, MOST_STRESSED), color, width)


def _thinned(pairs: Array, most: int) -> Array:
    return pairs[:: len(pairs) // most + 1]
