"""Lay panels out on a figure. Live figures and still ones are both drawn by this."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ..checks import Array, listing
from ..methods.table import METHODS
from ..views.own import as_methods
from ..views.scene import Scene
from . import steps
from .cloud import CAMERA, Camera, Cloud
from .panels import Drawn, Panel, input_panel, method_panel, truth_panel
from .style import INK, MUTED, RED, literal, new_figure

WIDTH = 10.0  # inches
PANELS: dict[str, Callable[[Axes, Scene, Camera], Drawn]] = {
    "input": input_panel,
    "truth": truth_panel,
    **{name: partial(steps.matrix_panel, name) for name in ("D", "W", "A", "affinities", "L")},
    "spectrum": steps.spectrum_panel,
    "filling": steps.filling_panel,
    "path": partial(steps.path_panel, "input"),
    "flat_path": partial(steps.path_panel, "isomap"),
    "weights": steps.weights_panel,
    "mode": steps.mode_panel,
    "curvature": steps.curvature_panel,
}


def as_panel(panel: Any) -> Panel:
    """A panel from its name, a method, or a function of (ax, scene) that draws on plain axes."""
    if isinstance(panel, Panel):
        return panel
    if isinstance(panel, str) and panel not in METHODS:
        if panel not in PANELS:
            raise ValueError(f"{panel!r} is not one of {listing([*PANELS, *METHODS], 99)}.")
        return Panel(panel, PANELS[panel])
    if not (callable(panel) and next(iter(inspect.signature(panel).parameters), "") == "ax"):
        return method_panel(as_methods(panel)[0])

    def draw(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
        turned = {"camera": camera} if "camera" in inspect.signature(panel).parameters else {}
        cloud = panel(ax, scene, **turned)
        linked = isinstance(cloud, Cloud) and len(cloud.xy) == len(scene.data)
        return Drawn(cloud=cloud if linked else None)

    return Panel(getattr(panel, "__name__", "Your panel"), draw, ticks=True)


def in_rows(panels: Sequence[Panel]) -> list[list[Panel]]:
    """Up to three panels share a row, and more are spread evenly over two rows, or beyond."""
    if not panels:
        raise ValueError("A figure needs at least one panel.")
    count = 1 if len(panels) <= 3 else 2 if len(panels) <= 10 else -(-len(panels) // 5)
    each = -(-len(panels) // count)
    return [list(panels[start : start + each]) for start in range(0, len(panels), each)]


class Cell:
    """One panel's place on a figure: its axes, with a title above and a caption below."""

    def __init__(self, figure: Figure, panel: Panel, box: Bbox) -> None:
        self.panel, self.box, self.drawn = panel, box, Drawn()  # box is in inches
        self.lines = 2 if box.width < 3.5 else 1  # of title, and of caption
        left, bottom, right, top = 0.1, 0.14 + 0.15 * self.lines, 0.1, 0.16 + 0.18 * self.lines
        if panel.ticks:
            left, bottom, right, top = 0.75, 0.55, 0.2, 0.4
        inner = Bbox(box.get_points() + [[left, bottom], [-right, -top]])
        inches = figure.dpi_scale_trans
        self.ax = figure.add_axes(inner.transformed(inches - figure.transFigure).bounds)
        write: Any = partial(figure.text, transform=inches, ha="center", **literal())
        x = box.x0 + box.width / 2
        self.title = write(x, box.y1 - 0.1, "", color=INK, weight="bold", va="top")
        self.caption = write(x, box.y0 + 0.08 + 0.15 * self.lines, "", color=MUTED, va="top")
        self.reason = write(x, box.y0 + box.height / 2, "", color=RED, va="center", linespacing=1.3)

    def draw(self, scene: Scene, camera: Camera = CAMERA) -> None:
        """Replace what the cell shows. Settings that the panel cannot use leave the reason."""
        self.clear()
        try:
            self.drawn = self.panel.draw(self.ax, scene, camera)
        except ValueError as error:
            return self.fail(str(error))
        cloud = self.drawn.cloud
        outside = f"{cloud.outside} out of view" if cloud and cloud.outside else ""
        self._write(self.drawn.title, " · ".join(filter(None, [self.drawn.caption, outside])), "")

    def fail(self, reason: str) -> None:
        """Show a reason in place of the picture."""
        self.clear()
        self.ax.set_axis_off()
        self.drawn = Drawn(self.panel.name, reason, failed=True)
        size = min(11.0, 3.8 * self.box.width)
        lines = int((self.box.height - 0.6) * 72 / (1.5 * size))
        letters = int(self.box.width * 72 / (0.6 * size))
        self.reason.set_fontsize(size)
        self._write(self.panel.name, "", textwrap.fill(reason, letters, max_lines=max(1, lines)))

    def clear(self) -> None:
        """Empty the axes. Removing the artists is much quicker than `ax.clear`."""
        ax = self.ax
        if self.panel.ticks:
            ax.clear()
            ax.set_axis_on()
            ax.spines[["top", "right"]].set_visible(False)
        else:
            for artist in [*ax.collections, *ax.lines, *ax.images, *ax.texts]:
                artist.remove()
            ax.set_axis_off()

    def _write(self, title: str, caption: str, reason: str) -> None:
        self.reason.set_text(reason)
        heading = [title]
        if self.lines == 2:  # the settings get a line of their own
            heading = re.split(r", (?=\w+ = )", title, maxsplit=1)
            if len(heading) == 1 and len(title) > 11 * self.box.width:
                heading = textwrap.wrap(title, max(20, 2 * len(title) // 3), max_lines=2)
        self._fit(self.title, heading, 13 - self.lines, em=0.66)
        parts = caption.split(" · ")
        if self.lines == 2 and len(caption) > 13 * self.box.width:
            half = len(parts) // 2
            lines = [" · ".join(parts[:half]), " · ".join(parts[half:])]
            self._fit(self.caption, lines if half else parts, 10, em=0.54)
        else:
            self._fit(self.caption, [caption], 12 - self.lines, em=0.54)

    def _fit(self, text: Text, lines: list[str], size: float, em: float) -> None:
        """Shrink the lines to the cell's width, and shorten them if that is not enough."""
        room = (self.box.width - 0.1) * 72 / em
        most = int(room / 7)
        lines = [line if len(line) <= most else line[: most - 1] + "…" for line in lines]
        text.set_text("\n".join(lines))
        text.set_fontsize(min(size, int(2 * room / (max(map(len, lines)) + 1)) / 2))


class Sheet:
    """A figure divided into rows of cells, with a legend under them if there are classes."""

    def __init__(
        self, rows: Sequence[Sequence[Panel]], legend: dict[str, Array], height: float = 0
    ) -> None:
        height = height or (
            3.8 if len(rows) == 1 else len(rows) * (2.75 if len(rows) == 2 else 2.4)
        )
        self.figure = new_figure(WIDTH, height, layout="none")
        floor = self._legend(legend) if legend else 0.0
        step = (height - floor) / len(rows)
        self.cells = [
            Cell(
                self.figure, panel, Bbox.from_bounds(j * wide, height - (i + 1) * step, wide, step)
            )
            for i, row in enumerate(rows)
            for wide in [WIDTH / len(row)]
            for j, panel in enumerate(row)
        ]

    @property
    def notes(self) -> list[str]:
        """What the panels have to say beyond their captions, each thing once."""
        return list(dict.fromkeys(note for cell in self.cells for note in cell.drawn.notes))

    def with_footer(self, notes: Iterable[str]) -> Figure:
        """The figure, made taller to hold the notes."""
        lines = [line for note in notes for line in textwrap.wrap(note, 135)]
        if lines:
            figure, (width, height) = self.figure, self.figure.get_size_inches()
            extra = 0.18 * len(lines) + 0.1
            boxes = [ax.get_position(original=True).bounds for ax in figure.axes]
            figure.set_size_inches(width, height + extra)
            for ax, (x, y, w, h) in zip(figure.axes, boxes, strict=True):
                share = height / (height + extra)
                ax.set_position((x, 1 - (1 - y) * share, w, h * share))
            for text in figure.texts:
                text.set_y(text.get_position()[1] + extra)
            for legend in figure.legends:
                legend.set_bbox_to_anchor((WIDTH / 2, extra), figure.dpi_scale_trans)
            figure.text(0.01, 0.06 / height, "\n".join(lines), size=9.5, color=MUTED, **literal())
        return self.figure

    def _legend(self, legend: dict[str, Array]) -> float:
        """Draw the legend, and return its height in inches."""
        names = [name if len(name) <= 30 else name[:29] + "…" for name in legend]
        across = max(1, int(WIDTH / (0.45 + 0.1 * max(map(len, names)))))
        keys = [
            Line2D([], [], ls="", marker="o", ms=8, color=tuple(color)) for color in legend.values()
        ]
        if len(names) > 3 * across:
            names[3 * across - 1 :], keys[3 * across - 1 :] = ["and more"], [Line2D([], [], ls="")]
        box = self.figure.legend(
            keys,
            [""] * len(keys),
            loc="lower center",
            ncols=across,
            frameon=False,
            fontsize=11,
            handletextpad=0,
            columnspacing=0.8,
            borderpad=0.2,
            borderaxespad=0.1,
            labelspacing=0.3,
        )
        for text, name in zip(box.get_texts(), names, strict=True):
            text.set(text=name, **literal())
        return 0.08 + 0.21 * -(-len(names) // across)
