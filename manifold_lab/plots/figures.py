"""Whole figures, for scripts and for lessons. Each function returns a matplotlib Figure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Refusal, as_coordinates, listing
from ..datasets.catalog import as_dataset
from ..datasets.dataset import Dataset
from ..methods.result import Embedding
from ..views.clouds import joined, with_thumbnails
from ..views.colors import row_colors
from ..views.frame import CLASSIC, PANELS, Panel, data_notes, frame_of, in_rows, view_of
from ..views.marks import Frame
from ..views.matrices import matrix_view
from ..views.own import as_methods
from ..views.results import PARAMETERS
from ..views.rows import pictures_of
from ..views.scene import Scene
from .own import as_panels
from .sheet import WIDTH, sheet, still
from .style import new_figure


def panels(data: Any, names: Sequence[Any], *, color: Any = None, **settings: Any) -> Figure:
    """The still form of `live`: the same panels, under fixed settings such as k=12, d=2."""
    shown = as_panels(names)
    return still(in_rows(shown), _scene(as_dataset(data, color), shown, settings))


def overview(data: Any, methods: Any = CLASSIC, **settings: Any) -> Figure:
    """The still form of `explore`: the input beside each method's embedding."""
    return panels(data, ["input", *as_methods(methods)], **settings)


def compare(data: Any, methods: Any = CLASSIC, ks: Sequence[int] = (), **settings: Any) -> Figure:
    """A grid with a column for each method, and a row for each K or for each of a list of data."""
    several = isinstance(data, list | tuple) and any(np.ndim(one) != 1 for one in data[:1])
    row = as_panels(["input", *as_methods(methods)] if several else as_methods(methods))
    color, frames = settings.pop("color", None), []
    for dataset in [as_dataset(one, color) for one in (data if several else [data])]:
        name, about_data = dataset.name if several else "", data_notes(dataset)
        for k in [{"k": k} for k in ks] or [{}]:
            frame = frame_of(row, scene := _scene(dataset, row, settings | k))
            rule = scene.rule if k else ""
            notes = [joined(name, "" if note in about_data else rule, note) for note in frame.notes]
            frames.append(replace(frame, notes=tuple(notes)))
    return sheet(frames, [row] * len(frames))


def points(clouds: Any, color: ArrayLike | Dataset | None = None, **settings: Any) -> Figure:
    """Draw arrays of points (or results), given as {title: points}, in the same colours.

    If `color` is a Dataset of pictures, thumbnails=True draws them on the points.
    """
    frames, shared = [], as_dataset(color) if isinstance(color, Dataset) else None
    for title, P in _titled(clouds):
        if isinstance(P, Dataset) and color is None:  # it colours those that follow it too
            shared = as_dataset(P)
        data = Dataset(as_coordinates(P.Y if isinstance(P, Embedding) else P, "X"))
        painted = shared if shared and len(shared) == len(data) else as_dataset(data, color)
        scene = _scene(data, [], settings)
        view = view_of(PANELS["input"], scene)
        view = with_thumbnails(view, painted) if scene.thumbnails else view
        view = replace(view, title=str(title), caption=view.caption if data.X.shape[1] > 3 else "")
        frames.append(Frame((view,), *row_colors(painted, scene.color_by)))
    alone = len(frames) == 1 and settings.get("thumbnails")  # pictures need the room
    return sheet(frames, in_rows(frames), height=5.5 if alone else 0)


def matrices(named: Any, order: ArrayLike | None = None) -> Figure:
    """Draw square matrices, given as {title: matrix}, with rows and columns in the given order.

    Red is positive and blue negative. With no negative entry, a dense one runs from dark to light.
    """
    views = []
    for title, M in _titled(named):
        values = M.tocoo().data if sparse.issparse(M) else np.asarray(M)[np.isfinite(M)]
        caption = f"entries from {values.min():.4g} to {values.max():.4g}" if len(values) else ""
        views.append(matrix_view(M, order, str(title), caption))
    return sheet([Frame(tuple(views), np.empty((0, 4)), None)], in_rows(views))


def gallery(data: Dataset, rows: ArrayLike | None = None, across: int = 20) -> Figure:
    """Show rows of picture data side by side: the first 40, unless given."""
    if (pictures := pictures_of(data := as_dataset(data))) is None:
        raise Refusal(f"The rows of {data.name} are not pictures: it has no image_shape.")
    tiles = pictures[:40] if rows is None else pictures[np.ravel(rows)]
    h, w = np.add(pictures.shape[1:3], 2)  # with a grey border
    image = np.full((h * max(1, ceil(len(tiles) / across)), w * across, 3), 255, dtype=np.uint8)
    for place, tile in enumerate(tiles):
        y, x = np.multiply(divmod(place, across), (h, w))
        image[y : y + h, x : x + w] = 217
        image[y + 1 : y + h - 1, x + 1 : x + w - 1] = np.atleast_3d(tile)
    figure = new_figure(WIDTH, WIDTH * image.shape[0] / image.shape[1], layout="none")
    ax = figure.add_axes((0, 0, 1, 1))
    ax.imshow(image, interpolation="nearest")
    ax.set_axis_off()
    return figure


def _titled(given: Any) -> Iterable[tuple[Any, Any]]:
    return given.items() if isinstance(given, Mapping) else [("", given)]


def _scene(data: Dataset, shown: Sequence[Panel], settings: dict[str, Any]) -> Scene:
    scene = Scene.of(data, **settings)
    known = PARAMETERS.union(*(panel.method.defaults for panel in shown if panel.method))
    unknown = [name for name, _ in scene.parameters if name not in known]
    if unknown and not any(panel.draw for panel in shown):
        raise Refusal(f"No panel has a setting called {listing(unknown)}.")
    return scene
