"""The colour of each row, and the legend or colour bar that explains it."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.ticker import MaxNLocator

from ..checks import Array, Refusal, listing
from ..datasets.dataset import Dataset
from .cache import remembered
from .marks import FAINT, MUTED, ColorBar, Legend
from .orientation import reference

KEPT = "neighbours kept"  # the colour that each method's panel works out for itself
MOST_NUMBERED = 20  # whole numbers of more values than this are a quantity, not classes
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
    others = [name for name in getattr(data.table, "columns", ()) if name != data.color_name]
    own = data.color_name or ("longest axis" if data.color is None else "as given")
    return [(str(own), None), *((str(name), name) for name in others), (KEPT, KEPT)]


def values_of(data: Dataset, color_by: Any) -> tuple[str, Any]:
    """The name of what the colour shows, and its value in each row; None if the data has none."""
    if color_by in getattr(data.table, "columns", ()):
        return str(color_by), data.table[color_by]
    if color_by not in (None, KEPT, data.color_name):
        choices = listing((repr(value) for _, value in color_choices(data)), 30)
        raise Refusal(f"color_by={color_by!r}: the choices are {choices}.")
    return str(data.color_name or ""), data.color


@remembered
def row_colors(data: Dataset, color_by: Any) -> tuple[Array, Legend | ColorBar | None]:
    """The colour of each row, the same in every panel, and its key."""
    if color_by == KEPT:
        return as_bytes(MUTED).repeat(len(data), axis=0), shades([], 0, 1, KEPT, "{:.0%}")[1]
    title, values = values_of(data, color_by)
    if values is None:  # its place along its longest axis, which needs no key
        return colors_of(reference(data)[:, 0])[0], None
    return colors_of(values, title)


def colors_of(values: Any, title: str = "") -> tuple[Array, Legend | ColorBar | None]:
    """A colour for each class, or a shade for each value of a quantity. What is missing is grey."""
    values = pd.Series(values).infer_objects()
    if pd.api.types.infer_dtype(values) in ("datetime64", "datetime", "date"):
        dates = pd.to_datetime(values, utc=values.dtype == object)
        low, span = dates.min(), dates.max() - dates.min()
        form = "%Y-%m-%d" if span > pd.Timedelta(days=2) else "%Y-%m-%d %H:%M"
        rgba, bar = shades((dates - low) / (span or pd.Timedelta(1)), 0, 1)
        ticks = tuple((at, (low + at * span).strftime(form)) for at in (0, 0.5, 1) if pd.notna(low))
        return rgba, ColorBar(title, bar.colors, ticks)
    if values.dtype.kind == "m":
        values, title = values.dt.total_seconds(), f"{title} (seconds)"
    if values.dtype.kind in "iuf":
        numbers = values.to_numpy(float, na_value=np.nan)
        known = np.unique(numbers[np.isfinite(numbers)])
        if (known % 1).any() or len(known) > MOST_NUMBERED:
            return shades(numbers, known[0], known[-1], title)
    index, classes = pd.factorize(values, sort=True)  # the index of what is missing is −1
    names = [str(name).removesuffix(".0" if values.dtype.kind == "f" else "") for name in classes]
    many = colormaps["turbo"](np.linspace(0.05, 0.95, len(names)))
    palette = [*(CLASSES[: len(names)] if len(names) <= len(CLASSES) else many), FAINT]
    names += ["missing"] if (index < 0).any() else []
    legend = Legend(title, tuple(names), tuple(map(to_hex, palette[: len(names)])))
    return as_bytes(palette)[index], legend if len(names) > 1 else None


def shades(
    values: Any, low: float, high: float, title: str = "", form: str = "{:.10g}", signed: bool = False
) -> tuple[Array, ColorBar]:
    """Colours for a quantity: dark at `low` and light at `high`, or if `signed` blue and red."""
    ramp = colormaps["coolwarm" if signed else "viridis"].with_extremes(bad=FAINT)
    top, span = 1 if signed else BRIGHTEST, high - low or 1
    share = np.clip((np.asarray(values, dtype=float) - low) / span, 0, 1)
    marks = [x for x in MaxNLocator(4, steps=[1, 2, 5]).tick_values(low, high) if low <= x <= high]
    ticks = tuple((float((x - low) / span), form.format(x)) for x in marks or [low])
    bar = ColorBar(title, tuple(map(to_hex, ramp(np.linspace(0, top, 17)))), ticks)
    return ramp(top * share, bytes=True), bar
