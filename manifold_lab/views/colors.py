"""The colour of each row, and the legend or colour bar that explains it."""

import re
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.ticker import MaxNLocator

from ..checks import Array, Refusal
from ..datasets.colors import MISSING, has_classes
from ..datasets.dataset import Dataset
from ..source import column_names
from .cache import remembered, with_warnings
from .marks import FAINT, MUTED, ColorBar, Key, Legend
from .orientation import reference

KEPT = "neighbours kept"  # the colour that each method's panel works out for itself
BRIGHTEST = 0.96  # the very top of viridis is lost on white
# Petroff's (2021) ten colours, which stay apart under colour blindness; then ten more.
CLASSES = to_rgba_array(
    "#3f90da #ffa90e #bd1f01 #94a4a2 #832db6 #a96b59 #e76300 #b9ac70 #717581 #92dadd "
    "#117733 #f781bf #332288 #8fd744 #6b4f00 #ddcc00 #00a08a #b8a9ff #882255 #ffc9a3".split()
)


def as_bytes(colors: Any) -> Array:
    """Rows of RGBA bytes, from colours in any form that matplotlib knows."""
    return np.round(255 * to_rgba_array(colors)).astype(np.uint8)


def color_choices(data: Dataset) -> list[tuple[str, Any]]:
    """What a figure can be coloured by: each choice's label, and its value of `color_by`."""
    names = [] if data.table is None else column_names(data.table.columns)
    own = data.color_name or ("longest axis" if data.color is None else "as given")
    return [(own, None), *((name, name) for name in names if name != own), (KEPT, KEPT)]


def colored_by(data: Dataset, color_by: Any) -> Dataset:
    """The data, with the colour that `color_by` names."""
    if color_by in (None, KEPT):
        return data
    if data.table is None:
        raise Refusal(f"color_by={color_by!r}: {data.name} has no named columns. Try {KEPT!r}.")
    return with_warnings(data.colored, color_by)[0]


@remembered
def row_colors(data: Dataset, color_by: Any) -> tuple[Array, Key]:
    """The colour of each row, the same in every panel, and its key."""
    if color_by == KEPT:
        return as_bytes(MUTED).repeat(len(data), axis=0), shades([], 0, 1, KEPT)[1]
    data = colored_by(data, color_by)
    if data.color is None:  # its place along its longest axis, which needs no key
        return shades(axis := reference(data)[:, 0], axis.min(), axis.max())[0], None
    kind = None if data.table is None else data.table.dtypes.get(data.color_name)
    return colors_of(data.color, data.color_name, getattr(kind, "categories", ()))


def colors_of(values: Array, title: str = "", order: Any = ()) -> tuple[Array, Key]:
    """For values from `as_color`: a colour for each class, in any given order, or else shades."""
    if has_classes(values):
        return _class_colors(values, title, order)
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (values[0], values[0])
    if values.dtype.kind not in "mM":
        return shades(values, float(low), float(high), title)
    colors, bar = shades((values - low) / (high - low or np.timedelta64(1, "s")), 0, 1)
    ends = pd.Series([low, high]).astype(str)  # dates, with no more of the time than they have
    return colors, ColorBar(title, bar.colors, ((0, ends[0]), (1, ends[1])))


def _class_colors(values: Array, title: str, order: Any) -> tuple[Array, Key]:
    classes, index = np.unique(values, return_inverse=True)
    names = [str(name) for name in classes]
    if values.dtype.kind == "f":
        names = [f"{number:.15g}" if np.isfinite(number) else MISSING for number in classes]
    rank = {str(name): place for place, name in enumerate(order)} | {MISSING: np.inf}
    padded = [re.sub(r"\d+", lambda n: n[0].zfill(20), name) for name in names]  # so t2 < t10
    natural: Any = padded if values.dtype.kind == "U" else np.arange(len(names))
    places = np.lexsort([natural, [rank.get(name, 0) for name in names]])
    many = colormaps["turbo"](np.linspace(0.05, 0.95, len(names)))
    palette = (CLASSES if len(names) <= len(CLASSES) else many)[np.argsort(places)]
    palette[np.equal(names, MISSING)] = to_rgba_array(FAINT)
    key = Legend(title, tuple(names[i] for i in places), tuple(map(to_hex, palette[places])))
    return as_bytes(palette)[index], key if len(names) > 1 else None


def shades(
    values: Any, low: float, high: float, title: str = "", signed: bool = False
) -> tuple[Array, ColorBar]:
    """Colours for a quantity: dark at `low` and light at `high`, or if `signed` blue and red."""
    ramp = colormaps["coolwarm" if signed else "viridis"].with_extremes(bad=FAINT)
    top, span = 1 if signed else BRIGHTEST, high - low or 1
    share = np.clip((np.asarray(values, dtype=float) - low) / span, 0, 1)
    round_numbers = MaxNLocator(5, steps=[1, 2, 5]).tick_values(low, high)
    marks = [x for x in round_numbers if low <= x <= high]
    form = ".0%" if title == KEPT else ".10g"
    ticks = tuple((float((x - low) / span), format(x, form)) for x in marks or [low])
    bar = ColorBar(title, tuple(map(to_hex, ramp(np.linspace(0, top, 17)))), ticks)
    return as_bytes(ramp(top * share)), bar
