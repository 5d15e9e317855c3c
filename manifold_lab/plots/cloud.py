"""Draw points in one, two or three dimensions on ordinary, flat axes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from ..checks import Array
from .style import BLUE, MUTED, colors_of

Camera = tuple[float, float]  # azimuth and elevation, in degrees
CAMERA = (16.0, 14.0)
DOT = Path.unit_regular_polygon(10)  # looks round, and draws sooner than a circle


@dataclass(frozen=True)
class Cloud:
    """Where points were drawn. A live figure uses this to link panels and to turn them."""

    ax: Axes
    xy: Array
    turns: bool
    outside: int  # points so far out that the frame leaves them off

    def join(self, pairs: ArrayLike, color: str = MUTED, width: float = 1, **style: Any) -> None:
        """Draw a line for each pair of rows."""
        ends = self.xy[np.asarray(pairs, dtype=int).reshape(-1, 2)]
        broken = np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
        style = {"solid_capstyle": "butt", "snap": False, **style}
        self.ax.add_artist(Line2D(broken[:, 0], broken[:, 1], color=color, lw=width, **style))

    def shrink(self) -> None:
        """Make the dots small, so that lines between them can be seen."""
        dots: Any = self.ax.collections[-1]
        dots.set_sizes(dots.get_sizes() * (0.35 if len(self.xy) > 100 else 1))

    def mark(self, rows: ArrayLike, color: str, size: float = 8, **style: Any) -> None:
        """Draw a ring round each of the rows."""
        x, y = self.xy[np.asarray(rows, dtype=int)].T
        style = {"mfc": "none", "mew": 1.5, "zorder": 5, **style}
        self.ax.add_artist(Line2D(x, y, ls="", marker="o", ms=size, mec=color, **style))


def draw_points(
    ax: Axes, P: ArrayLike, color: ArrayLike | None = None, camera: Camera = CAMERA
) -> Cloud:
    """Draw P (N × 1, 2 or 3) with equal axes. `color` holds values, labels, or RGBA rows.

    One dimension is drawn as a strip, with a fixed vertical jitter so that the points can be seen.
    """
    P = np.asarray(P, dtype=float).reshape(len(np.asarray(P)), -1)
    rgba = np.tile(to_rgba_array(BLUE), (len(P), 1)) if color is None else np.asarray(color)
    rgba = rgba if rgba.ndim == 2 else colors_of(rgba)[0]
    inside = _bulk(P)
    chance = np.random.default_rng(271828)  # a seed that the data is unlikely to share
    order = chance.permutation(len(P))  # so that the last rows do not cover the first
    if P.shape[1] == 1:
        jitter = chance.random(len(P)) - 0.5
        xy = np.column_stack([P, 0.07 * np.ptp(P[inside]) * jitter])
    elif P.shape[1] == 2:
        xy = P
    else:
        view = P[:, :3] @ _rotation(camera).T
        xy, order = view[:, :2], np.argsort(view[:, 2])
        fade = np.interp(view[:, 2:], np.percentile(view[:, 2], [2, 80]), [0.35, 0])
        rgba = rgba + (1 - rgba) * fade  # nearer points cover farther ones, which fade
        _draw_tripod(ax, camera)
    _frame(ax, xy[inside])
    side = 72 * np.sqrt(inches(ax).min() * min(inches(ax).max(), 2 * inches(ax).min()))
    radius = np.clip(0.3 * side / np.sqrt(len(P)), 1.1, 3.8)
    dots = PathCollection(
        [DOT], [radius**2], offsets=xy[order], offset_transform=ax.transData,
        transform=IdentityTransform(), facecolors=rgba[order], edgecolors="none", zorder=3,
    )
    ax.add_collection(dots, autolim=False)
    return Cloud(ax, xy, P.shape[1] > 2, int((~inside).sum()))


def inches(ax: Axes) -> Array:
    """The width and height that the axes may fill."""
    return np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size) / ax.figure.dpi


def _bulk(P: Array) -> Array:
    """The points that are not far outside all but a hundredth of the others."""
    spare = min(max(1, len(P) // 100), len(P) // 10)
    low, high = np.sort(P.T)[:, [spare, -1 - spare]].T
    margin = 1.5 * (high - low).max() or np.inf
    return ((P > low - margin) & (P < high + margin)).all(axis=1)


def _frame(ax: Axes, xy: Array) -> None:
    low, high = xy.min(axis=0), xy.max(axis=0)
    size = inches(ax)
    half = size * (0.53 * ((high - low) / size).max() or 1 / size.max())
    x, y = np.column_stack([(low + high) / 2 - half, (low + high) / 2 + half])
    ax.set_xlim(*x)
    ax.set_ylim(*y)
    ax.set_aspect("equal")
    ax.set_axis_off()


def _rotation(camera: Camera) -> Array:
    """Rows: right, up, and towards the eye, which starts on the second axis with the third up."""
    (sa, se), (ca, ce) = np.sin(np.radians(camera)), np.cos(np.radians(camera))
    return np.array([[ca, sa, 0], [-se * sa, se * ca, ce], [ce * sa, -ce * ca, se]])


def _draw_tripod(ax: Axes, camera: Camera) -> None:
    """Three short axes in the corner, which show that the panel has depth and how it is turned."""
    x, y = (0.22 + 0.18 * np.kron(_rotation(camera)[:2], [0, 1])) / inches(ax)[:, None]
    ax.add_artist(Line2D(x, y, color=MUTED, lw=1, transform=ax.transAxes, snap=False))
