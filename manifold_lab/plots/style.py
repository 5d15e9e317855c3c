"""One look for every figure: its type, and a figure that shows itself in a notebook."""

import logging
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import Any

from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..views.marks import BLUE, INK, MUTED, ORANGE, RED  # noqa: F401

CJK = (  # fonts with Chinese, Japanese or Korean glyphs, on Linux, Windows and macOS
    "Noto Sans CJK SC, Noto Sans CJK JP, Noto Sans SC, Source Han Sans SC, WenQuanYi Micro Hei, "
    "WenQuanYi Zen Hei, Droid Sans Fallback, Microsoft YaHei, SimHei, Yu Gothic, Malgun Gothic, "
    "PingFang SC, Hiragino Sans GB, Apple SD Gothic Neo, Arial Unicode MS"
).split(", ")


class NotebookFigure(Figure):
    """A matplotlib Figure that pyplot does not hold on to, shown as a cell's last expression."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := BytesIO(), format="png", pil_kwargs={"compress_level": 3})  # quicker
        return png.getvalue()


def new_figure(width: float, height: float, layout: Any = "constrained") -> Figure:
    """An empty figure; sizes are in inches, at 100 pixels each."""
    figure = NotebookFigure((width, height), dpi=100, facecolor="white", layout=layout)
    FigureCanvasAgg(figure)
    return figure


@cache
def literal() -> dict[str, Any]:
    """Text properties that show a user's words as typed: in any script, and `$` as `$`."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:  # matplotlib never looks again
        with suppress(OSError, RuntimeError):  # some, such as emoji, it cannot read
            font_manager.fontManager.addfont(path)
    installed = [name for name in CJK if name in font_manager.get_font_names()]
    logging.getLogger(font_manager.__name__).addFilter(  # that these have no bold is no news
        lambda record: not any(f"for {name}," in record.getMessage() for name in installed)
    )
    return {"parse_math": False, "family": ["DejaVu Sans", *installed]}
