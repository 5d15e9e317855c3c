"""One look for every figure: colours, type, and a figure that shows itself in a notebook."""

from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import colormaps, font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..checks import Array

INK, MUTED, FAINT = "#1d2330", "#586174", "#c9ced8"
BLUE, RED, ORANGE = "#2a6fbb", "#d7191c", "#e08214"
# Petroff's (2021) ten colours, which stay apart under colour blindness; then ten more.
CLASSES = to_rgba_array(
    "#3f90da #ffa90e #bd1f01 #94a4a2 #832db6 #a96b59 #e76300 #b9ac70 #717581 #92dadd "
    "#117733 #f781bf #332288 #8fd744 #000000 #ddcc00 #00a08a #b8a9ff #882255 #ffc9a3".split()
)
CJK = ["Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB"]


class NotebookFigure(Figure):
    """A matplotlib Figure that pyplot does not hold on to, shown as a cell's last expression."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := BytesIO(), format="png")
        return png.getvalue()


def new_figure(width: float, height: float, layout: Any = "constrained") -> Figure:
    """An empty figure; sizes are in inches, at 100 pixels each."""
    figure = NotebookFigure((width, height), dpi=100, facecolor="white", layout=layout)
    FigureCanvasAgg(figure)
    return figure


@cache
def literal() -> dict[str, Any]:
    """Text properties that show a user's words as typed: `$` starts no formula."""
    installed = font_manager.get_font_names()
    return {"parse_math": False, "family": ["DejaVu Sans", *[f for f in CJK if f in installed]]}


def colors_of(color: ArrayLike) -> tuple[Array, dict[str, Array]]:
    """RGBA for each point, and a legend if the values are class labels."""
    values = np.asarray(color)
    if values.dtype.kind in "iufmM":
        known = np.isfinite(values)
        numbers = values[known].astype(float)
        if values.dtype.kind in "mM" or (numbers % 1).any() or len(np.unique(numbers)) > 20:
            rgba = np.tile(to_rgba_array(FAINT), (len(values), 1))
            share = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
            rgba[known] = colormaps["viridis"](0.96 * share)
            return rgba, {}
    else:
        values = values.astype(str)
    classes, index = np.unique(values, return_inverse=True)
    palette = CLASSES
    if len(classes) > len(CLASSES):
        palette = colormaps["turbo"](np.linspace(0, 1, len(classes)))
    names = [str(name).removesuffix(".0" * (values.dtype.kind == "f")) for name in classes]
    return palette[index], dict(zip(names, palette, strict=False)) if len(names) > 1 else {}
