"""Panels from whatever a user calls a panel, including a function that draws on plain axes."""

from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any

import numpy as np
from matplotlib.transforms import Bbox

from ..checks import Refusal, listing
from ..methods.table import METHODS
from ..views.frame import PANELS, Panel, in_rows, method_panel
from ..views.marks import Image, Points, View
from ..views.own import as_methods, users_code
from ..views.scene import Scene
from .draw import Cloud
from .sheet import WIDTH, draw_own, row_height
from .style import new_figure

DPI = 150  # of a user's panel in a live figure: sharp on most screens, and quick to send


def as_panels(given: Any) -> list[Panel]:
    """Panels from names, methods, and functions of (ax, scene). A dict gives methods titles."""
    if isinstance(given, dict):
        return [method_panel(method) for method in as_methods(given)]
    given = [given] if isinstance(given, str) else given
    panels = [_as_panel(panel, given) for panel in given]
    methods = iter(as_methods([one for one, p in zip(given, panels, strict=True) if p is None]))
    return [panel or method_panel(next(methods)) for panel in panels]


def _as_panel(panel: Any, among: Sequence[Any]) -> Panel | None:
    """The panel, unless it is a method's."""
    if isinstance(panel, str) and panel not in METHODS:
        if panel not in PANELS:
            raise Refusal(f"{panel!r} is not one of {listing([*PANELS, *METHODS], 99)}.")
        return PANELS[panel]
    if callable(panel) and next(iter(signature(panel).parameters), "") == "ax":
        title = getattr(panel, "__name__", "<lambda>").replace("<lambda>", "Your panel")
        rows = in_rows(among)
        size = WIDTH / len(rows[0]), row_height(len(rows))
        return Panel(title, lambda scene: _photograph(panel, scene, size), picks=True, draw=panel)
    return panel if isinstance(panel, Panel) else None


def _photograph(draw: Callable[..., Any], scene: Scene, size: tuple[float, float]) -> View:
    """What the function draws, as an image, with unseen points where its `draw_points` put them."""
    figure = new_figure(*size, layout="none")
    figure.set_dpi(DPI)
    drawn = draw_own(figure, Bbox([(0, 0), size]), lambda ax: draw(ax, scene))
    with users_code():
        figure.canvas.draw()
    points = None
    if isinstance(drawn, Cloud) and len(drawn.xy) == len(scene.data):
        points = Points(drawn.ax.transData.transform(drawn.xy) / DPI, scale=0)
    image = Image(np.array(figure.canvas.buffer_rgba()), smooth=True)  # type: ignore[attr-defined]
    return View(points=points, marks=(image,), limits=np.array([(0, 0), size]))
