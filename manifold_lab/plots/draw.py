"""Draw a view on ordinary, flat matplotlib axes. Nothing here knows of any method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ..checks import Array, Refusal
from ..datasets.colors import as_color
from ..views import marks
from ..views.clouds import SEED, cloud, in_view, upright
from ..views.colors import as_bytes, colors_of
from ..views.marks import BLUE, CAMERA, INK, MUTED, PAPER, View, rotation
from ..views.matrices import matrix_view
from .style import literal

DOT = Path.unit_regular_polygon(10)  # looks round, and draws sooner than a circle
MARGIN = 0.03  # of the limits, on each side
RADII = 1.1, 3.8  # of dots, in points: the least that shows its colour, and the most that is neat
FADE = 0.35  # how far the most distant points are mixed with white


@dataclass(frozen=True)
class Cloud:
    """Where points were drawn. A live figure uses this to link a user's panel to the others."""

    ax: Axes
    xy: Array

    def join(self, pairs: ArrayLike, color: str = MUTED, width: float = 1, **style: Any) -> None:
        """Draw a line for each pair of rows."""
        ends = self.xy[np.asarray(pairs, dtype=int).reshape(-1, 2)]
        broken = np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
        style = {"solid_capstyle": "round", "snap": False, **style}
        self.ax.add_artist(Line2D(broken[:, 0], broken[:, 1], color=color, lw=width, **style))

    def mark(self, rows: ArrayLike, color: str, size: float = 8, **style: Any) -> None:
        """Draw a ring round each of the rows."""
        x, y = self.xy[np.asarray(rows, dtype=int)].T
        style = {"mfc": "none", "mew": 1.5, "zorder": 5, **style}
        self.ax.add_artist(Line2D(x, y, ls="", marker="o", ms=size, mec=color, **style))


def draw_points(ax: Axes, P: ArrayLike, color: Any = None, camera: Any = CAMERA) -> Cloud:
    """Draw P (N × 1, 2 or 3) with equal axes. `color` holds values, labels, or RGBA rows.

    One dimension is drawn as a strip, with a fixed vertical jitter so that the points can be seen.
    """
    P = np.asarray(P, dtype=float).reshape(len(np.asarray(P)), -1)
    color = as_bytes(BLUE).repeat(len(P), axis=0) / 255 if color is None else color
    colors = as_bytes(np.asarray(color)) if np.ndim(color) == 2 else colors_of(as_color(color))[0]
    if len(colors) != len(P):
        raise Refusal(f"color has {len(colors)} entries, but needs one for each of {len(P)} rows.")
    return draw_view(ax, cloud(upright(P), colors=colors), camera=camera)


def draw_matrix(ax: Axes, M: Any, order: ArrayLike | None = None) -> None:
    """Draw a square matrix with its rows and columns in the given order, as `matrices` does."""
    draw_view(ax, matrix_view(M, order))


def draw_view(ax: Axes, view: View, colors: Any = None, camera: Any = CAMERA) -> Cloud:
    """Draw the view's points and marks. `colors` are the frame's, for points that have none."""
    limits: Any = view.limits
    turn = rotation(camera) if limits.shape[1] == 3 else np.eye(2)
    seen = np.empty((0, 2)) if view.points is None else view.points.places @ turn.T
    if view.points is not None:
        colors = colors if view.points.colors is None else view.points.colors
        _draw_dots(ax, seen, colors / 255, view.points.scale)
        if len(turn) == 3:
            bulk = seen[in_view(view), :2]
            limits = np.array([bulk.min(axis=0), bulk.max(axis=0)])
            x, y = (0.22 + 0.18 * np.kron(turn[:2], [0, 1])) / inches(ax)[:, None]  # a tripod
            ax.add_artist(Line2D(x, y, color=MUTED, lw=1, transform=ax.transAxes, snap=False))
    drawn, span = Cloud(ax, seen[:, :2]), np.ptp(limits, axis=0)
    for mark in view.marks:
        _draw_mark(drawn, mark, limits, turn[:2], colors)
    if view.equal:
        span = inches(ax) * ((span / inches(ax)).max() or 1 / inches(ax).max())
    x, y = (limits.mean(axis=0) + np.outer([-1, 1], (0.5 + MARGIN) * span)).T
    ax.set(xlim=x, ylim=y, aspect="equal" if view.equal else "auto")
    ax.set_axis_off()
    return drawn


def inches(ax: Axes) -> Array:
    """The width and height that the axes may fill."""
    return np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size) / ax.figure.dpi


def _draw_dots(ax: Axes, seen: Array, rgba: Array, scale: float) -> None:
    if seen.shape[1] == 3:  # nearer points cover farther ones, which fade
        order, depth = np.argsort(seen[:, 2]), seen[:, 2:]
        rgba = rgba + (1 - rgba) * np.interp(depth, np.percentile(depth, [2, 80]), [FADE, 0])
    else:  # so that the last rows do not cover the first
        order = np.random.default_rng(SEED).permutation(len(seen))
    short, long = sorted(72 * inches(ax))
    spacing = np.sqrt(short * min(long, 2 * short) / len(seen))  # if they were spread evenly
    radius = scale * np.clip(0.3 * spacing, *RADII)
    x, y = seen[order, :2].T
    ax.scatter(x, y, s=(2 * radius) ** 2, c=rgba[order], marker=DOT, lw=0, zorder=3)


def _draw_mark(drawn: Cloud, mark: marks.Mark, limits: Array, turn: Array, colors: Array) -> None:
    ax = drawn.ax
    match mark:
        case marks.Segments(pairs, color, width, alpha, dashed, behind):
            line = "--" if dashed else "-"
            drawn.join(pairs, color, width, alpha=alpha, ls=line, zorder=2 if behind else 4)
        case marks.Rings(points, color, size, width, fill):
            drawn.mark(points, color, size, mew=width, mfc=fill or "none")
        case marks.Ellipses(points, axes):
            t = np.linspace(0, 2 * np.pi, 40)
            rims = drawn.xy[points, None] + np.c_[np.cos(t), np.sin(t)] @ axes @ turn.T
            shapes = PolyCollection(list(rims), fc=(PAPER, 0.6), ec=INK, zorder=4, clip_on=False)
            ax.add_collection(shapes, autolim=False)
        case marks.Bars(boxes, color):
            corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
            ax.add_collection(PolyCollection(list(corners), facecolors=color), autolim=False)
        case marks.Image(pixels, smooth):
            _draw_image(ax, pixels, limits, "bilinear" if smooth else "nearest", 1)
        case marks.Thumbnails(points, pictures, height):
            zoom = max(1, 24 // pictures.shape[1])  # so that the border is thin
            for row in points:
                grey = pictures[row].repeat(zoom, axis=0).repeat(zoom, axis=1)
                pixels = np.tile(colors[row], (len(grey) + 4, grey.shape[1] + 4, 1))
                pixels[2:-2, 2:-2, :3] = np.atleast_3d(grey)
                half = np.divide(pixels.shape[1::-1], len(pixels)) * height / 2
                _draw_image(ax, pixels, drawn.xy[row] + np.array([-half, half]), "bilinear", 4)
        case marks.Text(text, x, y, color, size, level, backed):
            patch = {"fc": PAPER, "ec": "none", "alpha": 0.75, "pad": 0.5} if backed else None
            style = {"ha": "center", "va": "center", "rotation": 0 if level else 90, **literal()}
            ax.text(x, y, text, color=color, size=size, bbox=patch, zorder=6, **style)


def _draw_image(ax: Axes, pixels: Array, box: Array, blend: str, zorder: int) -> None:
    image = AxesImage(ax, interpolation=blend, extent=tuple(box.T.ravel()), zorder=zorder)
    image.set_data(pixels)
    image.set_clip_on(False)
    ax.add_image(image)
