"""Panels, and the frame that they make of a scene."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import Any

from ..checks import Refusal, as_points
from ..datasets.dataset import Dataset
from ..methods.result import Embedding
from ..methods.table import METHODS, Method
from . import clouds, matrices, steps
from .cache import SUMMARIES, remembered, with_warnings
from .colors import row_colors
from .embeddings import method_key, method_view
from .marks import Frame, Legend, View
from .own import unique
from .results import graph_key
from .scene import Scene

CLASSIC = ("isomap", "lle", "laplacian_eigenmaps")


@dataclass(frozen=True)
class Panel:
    """One part of a figure. `view` raises a Refusal if the settings do not suit it."""

    title: str  # for notes and refusals, and for a view that has none of its own
    view: Callable[[Scene], View]
    method: Method | None = None
    picks: bool = False  # it may show the points that were clicked on
    draw: Callable[[Any, Scene], Any] | None = None  # a user's f(ax, scene), which a still calls
    key: Callable[[Scene], Hashable] | None = None  # all that the view depends on, to remember it


def _distances(scene: Scene) -> View:
    return method_view(METHODS["isomap"], replace(scene, show_distances=True))


def _of_graph(title: str, view: Callable[[Scene], View], *reads: str) -> Panel:
    """A panel that depends only on the graph and on the settings that it `reads`."""
    return Panel(title, view, key=lambda s: (view, graph_key(s), *(s[name] for name in reads)))


PANELS = {
    "input": _of_graph("The data", clouds.input_view, "edges", "picked"),
    "truth": _of_graph("True coordinates", clouds.truth_view, "edges"),
    "D": _of_graph("D: geodesics", matrices.geodesics_view),
    "W": _of_graph("W: LLE's weights", partial(matrices.sparse_view, "W"), "reg"),
    "A": _of_graph("A: alignment", partial(matrices.sparse_view, "A"), "reg"),
    "affinities": _of_graph("W: affinities", partial(matrices.sparse_view, "affinities"), "sigma"),
    "L": _of_graph("L: Laplacian", partial(matrices.sparse_view, "L"), "sigma"),
    "spectrum": _of_graph("Eigenvalues", matrices.spectrum_view, "d", "reg", "sigma", "normalized"),
    "filling": _of_graph("D, as it fills in", matrices.filling_view, "stops"),
    "path": Panel("Shortest path", partial(steps.path_view, False), picks=True),
    "flat_path": Panel("The path in Isomap's picture", partial(steps.path_view, True), picks=True),
    "weights": Panel("Weights of a point", steps.weights_view, picks=True),
    "mode": Panel("Eigenvector of L", steps.mode_view),
    "curvature": Panel("Gaussian curvature", steps.curvature_view),
    "strain": Panel("Strain", steps.strain_view),
    "distances": Panel("Isomap's distances", _distances),
}


def method_panel(method: Method) -> Panel:
    """The panel of one method's embedding."""
    view, key = partial(method_view, method), partial(method_key, method)
    return Panel(method.title, view, method, key=key)


def view_of(panel: Panel, scene: Scene) -> View:
    """What the panel shows, or why it cannot. Any error but a Refusal is a bug, and is raised."""

    def make() -> View:
        try:
            view = panel.view(scene)
        except Refusal as refusal:
            return View(panel.title, refusal=str(refusal))
        return view if view.title or panel.draw else replace(view, title=panel.title)

    return SUMMARIES.get(panel.key(scene), make) if panel.key else make()


def frame_of(panels: Sequence[Panel], scene: Scene) -> Frame:
    """Everything that the panels show of the scene."""
    views = tuple(view_of(panel, scene) for panel in panels)
    givers = defaultdict(list)  # of each note
    for panel, view in zip(panels, views, strict=True):
        for note in dict.fromkeys(view.notes):
            givers[note].append(panel.title)
    about_data = data_notes(scene.data)
    notes = [f"{', '.join(by)}: {note}" for note, by in givers.items() if note not in about_data]
    colors, key = row_colors(scene.data, scene.color_by)
    colored = any(view.points and view.points.linked and not view.key for view in views)
    maybe_colored = isinstance(key, Legend) and any(panel.draw for panel in panels)
    return Frame(views, colors, key if colored or maybe_colored else None, (*about_data, *notes))


def results_of(panels: Sequence[Panel], scene: Scene) -> dict[str, Embedding]:
    """A copy of each method's result, under a name of its own. One that refuses is left out."""
    methods, results = [panel.method for panel in panels if panel.method], {}
    names = {method: name for name, method in METHODS.items()}
    for name, method in zip(unique(names.get(m, m.title) for m in methods), methods, strict=True):
        with suppress(Refusal):
            results[name] = scene.result(method)
    return results


@remembered
def data_notes(data: Dataset) -> tuple[str, ...]:
    """What was done to the data, and what is odd about it."""
    odd = with_warnings(as_points, data)[1]
    return (data.note, *odd) if data.note else odd


def in_rows(panels: Sequence[Any]) -> list[list[Any]]:
    """Up to three panels share a row, and more are spread evenly over two rows, or beyond."""
    if not panels:
        raise Refusal("A figure needs at least one panel.")
    count = 1 if len(panels) <= 3 else 2 if len(panels) <= 10 else ceil(len(panels) / 5)
    each = ceil(len(panels) / count)
    return [list(panels[start : start + each]) for start in range(0, len(panels), each)]
