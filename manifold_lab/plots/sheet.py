"""Lay views out on a matplotlib figure, with their words, a key and notes.

Lengths are in inches, and type sizes in points. Everything is placed directly, as matplotlib's
own layout would have to draw the figure twice.
"""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, BboxTransformFrom, Transform, TransformedBbox

from ..checks import Array, Refusal
from ..views.frame import Panel, frame_of
from ..views.marks import CAMERA, INK, MUTED, RED, ColorBar, Frame, Legend, View
from ..views.own import users_code
from ..views.scene import Scene
from .draw import draw_view
from .style import literal, new_figure

WIDTH = 10.0
NARROW = 3.5  # a narrower panel has two lines for its title, and two for its caption
LINE, BAR = 0.18, 0.36  # the heights of a line of text, and of a colour bar with its labels
LETTER = {"normal": 0.54, "bold": 0.66}  # the mean width of a letter, as a share of its size
SMALLEST = 7  # smaller type cannot be read
GOOD_BREAK = r", (?=\w+ = )| · "  # before a title's settings, or between a caption's parts


@dataclass(frozen=True, eq=False)
class OwnView(View):
    """Stands for what a user's function will draw on the figure itself."""

    draw: Callable[[Axes], Any] = field(kw_only=True)


def still(
    rows: Sequence[Sequence[Panel]],
    scene: Scene,
    footer: str = "",
    cameras: Sequence[tuple[float, float]] = (),
    height: float = 0,
) -> Figure:
    """The panels under one scene, with all the notes underneath."""

    def on_figure(panel: Any) -> Panel:
        view = OwnView(panel.title, draw=lambda ax: panel.draw(ax, scene))
        return replace(panel, view=lambda _: view) if panel.draw else panel

    frame = frame_of([on_figure(panel) for row in rows for panel in row], scene)
    return sheet([replace(frame, notes=(*frame.notes, footer))], rows, cameras, height)


def sheet(
    frames: Sequence[Frame], rows: Sequence[Sequence[Any]], cameras: Any = (), height: float = 0
) -> Figure:
    """The frames' views in order, as many to a row as `rows` has, over their keys and notes."""
    figure = new_figure(WIDTH, 1, layout="none")
    notes = dict.fromkeys(note for frame in frames for note in frame.notes)
    lines = [line for note in notes for line in textwrap.wrap(note, 135)]
    _write(figure, 0.1, 0.06, "\n".join(lines), size=9.5, color=MUTED, ha="left")
    floor = LINE * len(lines) + 0.1 if lines else 0
    keys = [key for key in dict.fromkeys(frame.key for frame in frames) if key]
    for key in reversed(keys):
        if isinstance(key, Legend):
            floor += _draw_legend(figure, key, floor)
        elif len(keys) == 1:
            _draw_bar(figure, key, WIDTH / 2, floor, 3)
            floor += BAR

    step = height / len(rows) or row_height(len(rows))
    figure.set_figheight(top := floor + step * len(rows))
    boxes = (
        Bbox.from_bounds(j * WIDTH / len(row), top - (i + 1) * step, WIDTH / len(row), step)
        for i, row in enumerate(rows)
        for j in range(len(row))
    )
    cameras = iter(cameras)
    for frame in frames:
        first, *others = frame.views
        if len(keys) > 1 and isinstance(frame.key, ColorBar):  # it is not the whole figure's
            first = replace(first, key=first.key or frame.key)
        for view in first, *others:
            _draw_cell(figure, next(boxes), view, frame.colors, next(cameras, CAMERA))
    return figure


def row_height(count: int) -> float:
    """The height of each of so many rows of panels."""
    return {1: 3.8, 2: 2.75}.get(count, 2.4)


def draw_own(figure: Figure, box: Bbox, draw: Callable[[Axes], Any]) -> Any:
    """Call a user's function with axes in the box that have room for ticks, labels and a title."""
    with rc_context({"font.family": literal()["family"]}), users_code():
        ax = _axes(figure, box, left=0.75, bottom=0.55, right=0.2, top=0.4)
        ax.spines[["top", "right"]].set_visible(False)
        return draw(ax)


def _draw_cell(figure: Figure, box: Bbox, view: View, colors: Array, camera: Any) -> None:
    """Draw a view in its box, with its title above and its caption below."""
    if isinstance(view, OwnView):
        count = len(figure.axes)
        try:
            return draw_own(figure, box, view.draw)
        except Refusal as refusal:
            view = View(view.title, refusal=str(refusal))
            for ax in figure.axes[count:]:
                figure.delaxes(ax)
    (x, y), lines = box.get_points().mean(axis=0), 2 if box.width < NARROW else 1
    head, foot, bar = 0.16 + LINE * lines, 0.14 + 0.15 * lines, BAR if view.key else 0
    ax = _axes(figure, box, left=0.1, bottom=foot + bar, right=0.1, top=head)
    title = _fitted(view.title, box.width, lines, 13 - lines, "bold")
    _write(figure, x, box.y1 - 0.1, va="top", color=INK, **title)
    caption = _fitted(view.caption, box.width, lines, 12 - lines)
    _write(figure, x, box.y0 + foot - 0.06, va="top", color=MUTED, **caption)
    if view.key:
        _draw_bar(figure, view.key, x, box.y0 + foot - 0.05, min(2.4, box.width / 2))
    if view.refusal:
        reason = _fitted(view.refusal, 0.9 * box.width, int((box.height - 2 * head) / LINE), 11)
        _write(figure, x, y, va="center", color=RED, **reason)
        ax.set_axis_off()
    else:
        draw_view(ax, view, colors, camera)


def _fitted(text: str, width: float, most: int, largest: int, weight: str = "normal") -> Any:
    """The text on at most so many lines, in the largest type that fits; or else cut short."""
    parts = re.split(GOOD_BREAK, text, maxsplit=1) if most == 2 else [text]
    for size in range(largest, SMALLEST - 1, -1):
        letters = int(72 * (width - 0.1) / (LETTER[weight] * size))
        lines = parts if max(map(len, parts)) <= letters else textwrap.wrap(text, letters)
        if len(lines) <= most:
            break
    cut = "…" if len(lines) > most else ""
    return {"s": "\n".join(lines[:most]) + cut, "size": size, "weight": weight}


def _draw_legend(figure: Figure, key: Legend, floor: float) -> float:
    """Draw every class, in as many rows as that takes, and return their height."""
    dots = [Line2D([], [], ls="", marker="o", ms=8, color=color) for color in key.colors]
    names = [textwrap.fill(name, 60) for name in key.names]
    across = min(len(names), int(WIDTH / (0.4 + 0.06 * np.mean([*map(len, names)]))) or 1)
    while True:  # the first guess at the number of columns is a little too high
        legend = figure.legend(
            dots, names, title=key.title, ncols=across, loc="lower center", fontsize=11,
            bbox_to_anchor=(WIDTH / 2, floor - 0.06), bbox_transform=_inches(figure),
            frameon=False, handletextpad=0, columnspacing=0.8,
        )
        legend.get_title().set_color(MUTED)
        for text in legend.get_title(), *legend.texts:
            text.update(literal())
        width, height = np.divide(legend.get_window_extent().size, figure.dpi)
        if width <= WIDTH or across == 1:
            return height
        legend.remove()
        across = max(1, int(across * WIDTH / width))


def _draw_bar(figure: Figure, key: ColorBar, x: float, floor: float, length: float) -> None:
    """Draw a bar with its labels under it and its title before it, together centred on x."""
    left, shares = x - length / 2 + 0.045 * len(key.title), np.linspace(0, 1, 256)
    box = Bbox.from_bounds(left, floor + 0.23, length, 0.09)
    strip = BboxImage(TransformedBbox(box, _inches(figure)))
    strip.set_data(LinearSegmentedColormap.from_list("", key.colors)(shares[None]))
    figure.add_artist(strip)
    for share, label in key.ticks:
        _write(figure, left + share * length, floor + 0.07, label, size=9.5, color=MUTED)
    _write(figure, left - 0.15, box.y0, key.title, size=10.5, color=INK, ha="right")


def _axes(figure: Figure, box: Bbox, left: float, bottom: float, right: float, top: float) -> Axes:
    inner = Bbox(box.get_points() + [[left, bottom], [-right, -top]])
    return figure.add_axes(inner.transformed(BboxTransformFrom(figure.bbox_inches)).bounds)


def _write(figure: Figure, x: float, y: float, s: str, ha: str = "center", **style: Any) -> None:
    figure.text(x, y, s, ha=ha, transform=_inches(figure), **literal(), **style)


def _inches(figure: Figure) -> Transform:
    """From inches to the canvas. Unlike `dpi_scale_trans`, it follows a figure that is cropped."""
    return BboxTransformFrom(figure.bbox_inches) + figure.transFigure
