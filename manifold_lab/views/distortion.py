"""Views of where a picture lies: how it stretches each patch, and what it does to distances."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..checks import Array, Refusal
from ..diagnostics.distortion import ellipses
from ..graph import first_rows
from ..numerics.batches import unit_of
from .cache import SUMMARIES
from .clouds import SEED, marked, with_room
from .colors import as_bytes
from .marks import BLUE, INK, MUTED, Ellipses, Points, Segments, Text, View
from .results import graph_key, point_rows, shared_graph
from .scene import Scene

ELLIPSES_UP = 8  # how many fit in a panel's height
ELLIPSE_SIZE = 0.4  # the median long semi-axis, as a share of the room that each has
SOURCES, TARGETS = 40, 40  # pairs of points, and targets for each source: enough to show a shape


def with_ellipses(view: Any, graph: Any) -> View:
    """The view with the images of equal small circles on the surface, as on a map of the world."""
    Y = view.points.places[first_rows(graph.index)]
    view, rows, room = with_room(view, ELLIPSES_UP)
    plane = 2 if graph.dimension == 2 else None  # in 3-D too, a circle lies in the surface
    stretches, directions = ellipses(graph, Y, graph.index[rows], plane)
    lengths = stretches[:, :2] / (np.median(stretches[:, 0]) or 1) * ELLIPSE_SIZE * room
    lengths /= np.maximum(1, lengths[:, :1] / room)  # one wild patch must not cover the picture
    return marked(view, Ellipses(rows, lengths[..., None] * directions[:, :2]))


def distances_view(Y: Array, scene: Scene) -> View:
    """Distances in Y against those along the surface: the truth's, or else the graph's paths."""
    data = scene.data
    key = "pairs", graph_key(scene) if data.truth is None else data
    i, j, along = SUMMARIES.get(key, lambda: _pairs(scene))
    x, y = along / along.max(), np.linalg.norm(Y[i] - Y[j], axis=1)
    y *= np.linalg.norm(x) / (np.linalg.norm(y) or 1)  # a picture has no unit of its own
    r = np.corrcoef(x, y)[0, 1] if np.ptp(x) and np.ptp(y) else 0
    top = float(np.clip(y.max(), 1, 2))
    corners = np.array([[0, 0], [1, 0], [0, top], [1, 1]])  # unseen points, for the lines to join
    colors = as_bytes([(BLUE, 0), (BLUE, 0.4)]).repeat([len(corners), len(x)], axis=0)
    surface = "along the graph" if data.truth is None else "on the true surface"
    marks = (
        Segments(np.array([[0, 1], [0, 2]])),
        Segments(np.array([[0, 3]]), INK, dashed=True),
        Text(f"distance {surface}", 0.5, -0.07 * top, MUTED),
        Text("in the picture", -0.05, top / 2, MUTED, upright=False),
    )
    points = Points(np.vstack([corners, np.c_[x, y.clip(0, top)]]), colors, linked=False, scale=0.8)
    limits = np.array([[-0.09, -0.11 * top], [1, top]])
    caption = f"r = {r:.3f} over {len(x):,} pairs · dashed: in proportion"
    return View("", caption, points, marks, limits, equal=False)


def _pairs(scene: Scene) -> tuple[Array, Array, Array]:
    """Random pairs of rows that a path joins, and how far apart they are along the surface."""
    rows, truth, rng = point_rows(scene.data), scene.data.truth, np.random.default_rng(SEED)
    sources = rng.permutation(len(rows))[:SOURCES]
    targets = rng.integers(len(rows), size=(len(sources), TARGETS))
    i, j = rows[sources].repeat(TARGETS), rows[targets].ravel()
    if truth is None:
        paths = dijkstra(shared_graph(scene).undirected, indices=sources)
        along = np.take_along_axis(paths, targets, axis=1).ravel()
    else:
        along = np.linalg.norm((truth[i] - truth[j]) / unit_of(truth), axis=1)
    if not (known := np.isfinite(along) & (along > 0)).any():
        raise Refusal(f"At {scene.rule} too few points are joined by paths. Raise it.")
    return i[known], j[known], along[known]
