"""Lay views out on a matplotlib figure, with their words, a key and notes."""

import re
import textwrap
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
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

WIDTH = 10.0  # inches, as are all lengths here
LINE, BAR = 0.18, 0.36  # the heights of a line of small text, and of a colour bar with its labels
LETTER = {"normal": 0.54, "bold": 0.66}  # the mean width of a letter, as a share of its size
SMALLEST = 7  # points: smaller text cannot be read
Box = Sequence[float]  # left, bottom, width and height


def row_height(count: int) -> float:
    """The height of each of so many rows of panels."""
    return {1: 3.8, 2: 2.75}.get(count, 2.4)


def still(
    rows: Sequence[Sequence[Panel]],
    scene: Scene | Sequence[Scene],
    footer: str = "",
    cameras: Sequence[tuple[float, float]] = (),
    height: float = 0,
) -> Figure:
    """The panels under one scene, or under one for each row, with all the notes underneath."""
    scenes = [scene] * len(rows) if isinstance(scene, Scene) else scene
    unasked = [[replace(p, view=lambda _: View()) if p.draw else p for p in row] for row in rows]
    if isinstance(scene, Scene):  # one frame, so that a note names all the panels that give it
        frames = [frame_of([panel for row in unasked for panel in row], scene)]
    else:
        frames = [frame_of(row, one) for row, one in zip(unasked, scenes, strict=True)]
    figure, boxes = blank_sheet(rows, frames, footer, height)
    views = views_of(frames)
    cells = [(panel, one) for row, one in zip(rows, scenes, strict=True) for panel in row]
    for i, (panel, one) in enumerate(cells):
        try:
            if panel.draw:
                draw_own(figure, boxes[i], panel.draw, one)
            else:
                draw_cell(figure, boxes[i], *views[i], cameras[i] if cameras else CAMERA)
        except Refusal as refusal:
            draw_cell(figure, boxes[i], View(panel.title, refusal=str(refusal)))
    return figure


def views_of(frames: Sequence[Frame]) -> list[tuple[View, Array]]:
    """Each view, with its frame's colours. Colour bars that differ go in their first panels."""
    views, differ = [], len({frame.key for frame in frames} - {None}) > 1
    for frame in frames:
        first, *others = frame.views
        if differ and isinstance(frame.key, ColorBar):
            first = replace(first, key=first.key or frame.key)
        views += [(view, frame.colors) for view in (first, *others)]
    return views


def blank_sheet(
    rows: Sequence[Sequence[Any]], frames: Sequence[Frame] = (), footer: str = "", height: float = 0
) -> tuple[Figure, list[Box]]:
    """A figure with the frames' notes and keys, and a box for each cell."""
    notes = dict.fromkeys([*(note for frame in frames for note in frame.notes), footer])
    lines = [line for note in notes for line in textwrap.wrap(note, 135)]
    figure, floor = new_figure(WIDTH, 1, layout="none"), LINE * len(lines) + 0.1 if lines else 0
    _write(figure, 0.1, 0.06, "\n".join(lines), size=9.5, color=MUTED, ha="left")
    keys = [key for key in dict.fromkeys(frame.key for frame in frames) if key]
    for key in reversed(keys):
        if isinstance(key, Legend):
            floor += _draw_legend(figure, key, floor)
        elif len(keys) == 1:
            _draw_bar(figure, key, WIDTH / 2, floor, 3)
            floor += BAR
    step = height / len(rows) or row_height(len(rows))
    figure.set_figheight(top := floor + step * len(rows))
    return figure, [
        (j * WIDTH / len(row), top - (i + 1) * step, WIDTH / len(row), step)
        for i, row in enumerate(rows)
        for j in range(len(row))
    ]


def draw_own(figure: Figure, box: Box, draw: Callable[[Axes, Scene], Any], scene: Scene) -> Any:
    """Call a user's function with axes in the box that have room for ticks, labels and a title."""
    with rc_context({"font.family": literal()["family"]}), users_code(), ExitStack() as undo:
        ax = _axes(figure, box, 0.75, 0.55, 0.2, 0.4)
        ax.spines[["top", "right"]].set_visible(False)
        undo.callback(ax.remove)
        drawn = draw(ax, scene)
        undo.pop_all()
    return drawn


def draw_cell(
    figure: Figure, box: Box, view: View, colors: Array | None = None, camera: Any = CAMERA
) -> None:
    """Draw a view in its box, with its title above and its caption below."""
    left, bottom, width, height = box
    x, lines = left + width / 2, 2 if width < 3.5 else 1  # of title, and of caption
    floor = 0.14 + 0.15 * lines
    ax = _axes(figure, box, 0.1, floor + (BAR if view.key else 0), 0.1, 0.16 + 0.18 * lines)
    title, caption = [view.title], [view.caption]
    if lines == 2:  # the settings get a line of their own
        title = re.split(r", (?=\w+ = )", view.title, maxsplit=1)
        title = title if len(title) == 2 else _halves(view.title, 11 * width)
        caption = _halves(view.caption, 13 * width)
    _fit(figure, x, bottom + height - 0.1, title, width, 13 - lines, INK, "bold")
    _fit(figure, x, bottom + floor - 0.06, caption, width, 12 - lines, MUTED, "normal")
    if view.key:
        _draw_bar(figure, view.key, x, bottom + floor - 0.05, min(2.4, 0.5 * width))
    if not view.refusal:
        draw_view(ax, view, colors, camera)
        return
    ax.set_axis_off()
    size = min(11.0, 3.8 * width)
    most = max(1, int((height - 0.6) * 72 / (1.5 * size)))
    reason = textwrap.fill(view.refusal, int(width * 72 / (0.6 * size)), max_lines=most)
    _write(figure, x, bottom + height / 2, reason, size=size, color=RED, va="center")


def _axes(figure: Figure, box: Box, left: float, bottom: float, right: float, top: float) -> Axes:
    inner = Bbox(Bbox.from_bounds(*box).get_points() + [[left, bottom], [-right, -top]])
    return figure.add_axes(inner.transformed(BboxTransformFrom(figure.bbox_inches)).bounds)


def _inches(figure: Figure) -> Transform:
    """From inches to the canvas. Unlike `dpi_scale_trans`, it follows a figure that is cropped."""
    return BboxTransformFrom(figure.bbox_inches) + figure.transFigure


def _write(figure: Figure, x: float, y: float, text: str, **style: Any) -> None:
    style = {"ha": "center", "transform": _inches(figure), **literal(), **style}
    figure.text(x, y, text, **style)


def _halves(text: str, letters: float) -> list[str]:
    """Text of over so many letters on two lines, broken between its parts if it has some."""
    gaps = re.finditer(" · " if " · " in text else " ", text if len(text) > letters else "")
    gap = min(gaps, key=lambda gap: abs(gap.start() - len(text) / 2), default=None)
    return [text[: gap.start()], text[gap.end() :]] if gap else [text]


def _fit(
    figure: Figure, x: float, y: float, lines: list[str], width: float, size: float, *look: str
) -> None:
    """Write lines in a colour and weight. They shrink to fit the width, and then are cut short."""
    color, weight = look
    room = 72 * (width - 0.1) / LETTER[weight]  # letters, times their size in points
    most = int(room / SMALLEST)
    lines = [line if len(line) <= most else line[: most - 1] + "…" for line in lines]
    size = min(size, room / (max(map(len, lines)) + 1))
    _write(figure, x, y, "\n".join(lines), size=size, va="top", color=color, weight=weight)


def _draw_legend(figure: Figure, key: Legend, floor: float) -> float:
    """Draw every class, in as many rows as that takes, and return their height."""
    dots = [Line2D([], [], ls="", marker="o", ms=8, color=color) for color in key.colors]
    across = min(len(dots), int(WIDTH / (0.4 + 0.06 * np.mean([*map(len, key.names)]))) or 1)
    style = {"frameon": False, "handletextpad": 0, "columnspacing": 0.8}
    while True:
        legend = figure.legend(dots, [""] * len(dots), loc="lower center", ncols=across, **style)
        legend.set_bbox_to_anchor((WIDTH / 2, floor - 0.06), _inches(figure))
        legend.set_title(key.title)
        legend.get_title().set(color=MUTED, **literal())
        for text, name in zip(legend.get_texts(), key.names, strict=True):
            text.set(text=textwrap.fill(name, 60), size=11, **literal())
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
    _write(figure, left - 0.15, floor + 0.23, key.title, size=10.5, color=INK, ha="right")
