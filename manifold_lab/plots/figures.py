"""Whole figures, for scripts and for lessons. Each function returns a matplotlib Figure."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import as_coordinates, as_points, listing
from ..datasets.catalog import as_dataset
from ..datasets.dataset import Dataset
from ..methods.result import Embedding
from ..methods.table import METHODS
from ..views.own import as_methods
from ..views.scene import SUMMARIES, Scene, with_warnings
from .cloud import CAMERA, Camera
from .images import draw_matrix, draw_thumbnails, grey_pictures
from .panels import Drawn, Panel, colors, input_panel, method_panel
from .sheet import WIDTH, Sheet, as_panel, in_rows
from .style import new_figure

CLASSIC = ("isomap", "lle", "laplacian_eigenmaps")


def panels(data: Any, names: Sequence[Any], *, color: Any = None, **settings: Any) -> Figure:
    """The still form of `live`: the same panels, under fixed settings such as k=12, d=2."""
    shown = [as_panel(name) for name in names]
    scene = _scene(as_dataset(data, color), shown, settings)
    return still(in_rows(shown), [scene] * len(shown))


def overview(data: Any, methods: Any = CLASSIC, **settings: Any) -> Figure:
    """The still form of `explore`: the input beside each method's embedding."""
    return panels(data, ["input", *as_methods(methods)], **settings)


def compare(data: Any, methods: Any = CLASSIC, ks: Sequence[int] = (), **settings: Any) -> Figure:
    """A grid with a column for each method, and a row for each K or for each of a list of data."""
    several = isinstance(data, list | tuple) and isinstance(data[0], Dataset | str)
    row = [as_panel("input")] * several + [method_panel(m) for m in as_methods(methods)]
    scenes = [
        _scene(dataset, row, settings | k)
        for dataset in map(as_dataset, data if several else [data])
        for k in [{"k": k} for k in ks] or [{}]
    ]
    return still([row] * len(scenes), [scene for scene in scenes for _ in row])


def points(clouds: Any, color: ArrayLike | Dataset | None = None, **settings: Any) -> Figure:
    """Draw arrays of points (or results), given as {title: points}, in the same colours.

    If `color` is a Dataset of pictures, thumbnails=True draws them on the points.
    """

    def draw(title: str, ax: Axes, scene: Scene, camera: Camera) -> Drawn:
        drawn = input_panel(ax, scene, camera)
        if scene.thumbnails and isinstance(color, Dataset) and drawn.cloud:
            draw_thumbnails(drawn.cloud, color, colors(scene)[0])
        return Drawn(title, drawn.caption * (scene.data.X.shape[1] > 3), drawn.cloud)

    named = clouds if isinstance(clouds, Mapping) else {"": clouds}
    shades: Any = color.color if isinstance(color, Dataset) else color
    scenes, shown = [], []
    for title, P in named.items():
        if isinstance(P, Dataset) and color is None:
            shades = P.color
        P = as_coordinates(P.Y if isinstance(P, Embedding) else P, "X")
        fits = color is not None or np.shape(shades) == (len(P),)
        scenes.append(Scene.of(as_dataset(P, shades if fits else None), **settings))
        shown.append(Panel(title, partial(draw, title)))
    large = len(shown) == 1 and scenes[0].thumbnails
    return draw_sheet(in_rows(shown), scenes, height=5.5 * large).figure


def matrices(named: Mapping[str, Any], order: ArrayLike | None = None) -> Figure:
    """Draw square matrices, given as {title: matrix}, with rows and columns in the given order."""

    def draw(title: str, ax: Axes, *_: Any) -> Drawn:
        M = named[title]
        draw_matrix(ax, M, order)
        values = M.data if sparse.issparse(M) else np.asarray(M)[np.isfinite(M)]
        return Drawn(title, f"entries from {values.min():.4g} to {values.max():.4g}")

    sheet = Sheet(in_rows([Panel(title, partial(draw, title)) for title in named]), {})
    for cell in sheet.cells:
        cell.draw(None)  # type: ignore[arg-type]
    return sheet.figure


def gallery(data: Dataset, rows: ArrayLike | None = None, across: int = 20) -> Figure:
    """Show rows of picture data side by side: the first 40, unless given."""
    grey = grey_pictures(data, np.arange(min(40, len(data))) if rows is None else np.ravel(rows))
    grey = np.pad(grey, [(0, 0), (1, 1), (1, 1)], constant_values=0.85)
    grey = np.pad(grey, [(0, -len(grey) % across), (0, 0), (0, 0)], constant_values=1)
    image = np.block([list(grey[start : start + across]) for start in range(0, len(grey), across)])
    figure = new_figure(WIDTH, WIDTH * image.shape[0] / image.shape[1], layout="none")
    ax = figure.add_axes((0, 0, 1, 1))
    ax.imshow(image, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
    ax.set_axis_off()
    return figure


def still(
    rows: Sequence[Sequence[Panel]], scenes: Sequence[Scene], footer: str = "", **options: Any
) -> Figure:
    """The drawn sheet's figure, with all the notes underneath."""
    sheet = draw_sheet(rows, scenes, **options)
    notes = [note for scene in scenes for note in data_notes(scene.data)] + sheet.notes
    return sheet.with_footer(dict.fromkeys([*notes, footer]))


def draw_sheet(
    rows: Sequence[Sequence[Panel]],
    scenes: Sequence[Scene],
    cameras: Sequence[Camera] = (),
    height: float = 0,
) -> Sheet:
    """Draw each panel with its own scene."""
    legends = [colors(scene)[1] for scene in scenes]
    shared = all(list(legend) == list(legends[0]) for legend in legends)
    sheet = Sheet(rows, legends[0] if shared else {}, height)
    for cell, scene, camera in zip(
        sheet.cells, scenes, cameras or [CAMERA] * len(scenes), strict=True
    ):
        cell.draw(scene, camera)
    return sheet


def data_notes(data: Dataset) -> tuple[str, ...]:
    """What was done to the data, and what is odd about it."""
    odd = SUMMARIES.get(("notes", data), lambda: with_warnings(as_points, data.X)[1])
    return (data.note, *odd) if data.note else odd


def _scene(data: Dataset, shown: Sequence[Panel], settings: dict[str, Any]) -> Scene:
    scene = Scene.of(data, **settings)
    methods = [*METHODS.values(), *[panel.method for panel in shown if panel.method]]
    unknown = [
        name
        for name, _ in scene.parameters
        if name not in ("mode", "stops") and not any(method.takes(name) for method in methods)
    ]
    if unknown and not any(panel.ticks for panel in shown):
        raise ValueError(f"No panel has a setting called {listing(unknown)}.")
    return scene
