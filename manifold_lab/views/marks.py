"""What a figure shows, as plain data. matplotlib and the live canvas both draw from this alone.

Places have x to the right, y up and z towards the eye. Widths and sizes are in printer's points
unless they say otherwise. A colour is "#rrggbb", or a row of four bytes, RGBA.
"""

from dataclasses import dataclass

import numpy as np

from ..checks import Array

INK, MUTED, FAINT, PAPER = "#1d2330", "#586174", "#c9ced8", "#ffffff"  # a dark theme swaps these
BLUE, RED, ORANGE = "#2a6fbb", "#d7191c", "#e08214"
CAMERA = (16.0, 14.0)  # azimuth and elevation, in degrees: a roll shows its spiral and its width


def rotation(camera: tuple[float, float] = CAMERA) -> Array:
    """The camera's directions, as rows: right, up, and towards the eye."""
    (sa, se), (ca, ce) = np.sin(np.radians(camera)), np.cos(np.radians(camera))
    return np.array([[ca, 0, -sa], [-se * sa, ce, -se * ca], [ce * sa, se, ce * ca]])


@dataclass(frozen=True, eq=False)
class Points:
    """Dots. The marks that have `pairs` or `points` refer to them by number."""

    places: Array  # (n, 2) or (n, 3)
    colors: Array | None = None  # (n, 4); None for the frame's colours
    linked: bool = True  # point i is row i of the data
    scale: float = 1.0  # of the dots' usual radius; 0 if an Image shows them


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight lines between points."""

    pairs: Array  # (m, 2)
    color: str = MUTED
    width: float = 1.0
    alpha: float = 1.0
    dashed: bool = False
    behind: bool = False  # under the dots; all other marks but an Image lie over them


@dataclass(frozen=True, eq=False)
class Rings:
    """Circles round points."""

    points: Array  # (m,)
    color: str = INK
    size: float = 8.0  # the diameter
    width: float = 1.5
    fill: str | None = None


@dataclass(frozen=True, eq=False)
class Ellipses:
    """Round each point p, the curve p + u cos t + v sin t, in ink over a pale fill."""

    points: Array  # (m,)
    axes: Array  # (m, 2, 2 or 3): u and v, in the units of the places


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """Pictures centred on points, each in a border of its point's colour."""

    points: Array  # (m,)
    pictures: Array  # bytes (n, height, width), or (n, height, width, 3) in colour: for all points
    height: float  # in the units of the places


@dataclass(frozen=True, eq=False)
class Image:
    """Pixels that fill the view's limits."""

    pixels: Array  # (height, width, 4), top row first
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """Filled rectangles."""

    boxes: Array  # (m, 4): left, bottom, right, top
    color: str = BLUE


@dataclass(frozen=True)
class Text:
    """Words, centred on a place in a 2-D view."""

    text: str
    x: float
    y: float
    color: str = INK
    size: float = 10.0
    upright: bool = True  # or else it reads upwards
    backed: bool = False  # on a patch of paper


Mark = Segments | Rings | Ellipses | Thumbnails | Image | Bars | Text


@dataclass(frozen=True)
class Legend:
    """Every class, and its colour."""

    title: str
    names: tuple[str, ...]
    colors: tuple[str, ...]


@dataclass(frozen=True)
class ColorBar:
    """The colours of a quantity, in equal steps from low to high."""

    title: str
    colors: tuple[str, ...]
    ticks: tuple[tuple[float, str], ...]  # a share of the bar's length, and its label


Key = Legend | ColorBar | None


@dataclass(frozen=True, eq=False)
class View:
    """What one panel shows. If the settings do not suit it, only a title and the `refusal`."""

    title: str = ""
    caption: str = ""  # parts are joined by " · "
    points: Points | None = None
    marks: tuple[Mark, ...] = ()
    limits: Array | None = None  # (2, 2 or 3): the low and high corners of what must be in view
    equal: bool = True  # a unit is as long across as it is up; or else the limits fill the panel
    key: ColorBar | None = None  # for colours of its own
    path: Array | None = None  # (steps, n, 2 or 3): the places that a descent passed through
    notes: tuple[str, ...] = ()
    refusal: str = ""


@dataclass(frozen=True, eq=False)
class Frame:
    """A whole figure under one scene."""

    views: tuple[View, ...]
    colors: Array  # (rows, 4)
    key: Key
    notes: tuple[str, ...] = ()  # about the data; then the views' own, under their panels' names
