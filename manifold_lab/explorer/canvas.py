"""The widget that draws frames in the browser, and all that it is told. Its code is in js/."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..checks import Array
from ..datasets.dataset import Dataset
from ..views import marks
from ..views.cache import SUMMARIES, remembered
from ..views.frame import PANELS, Panel, frame_of, view_of
from ..views.own import unique
from ..views.results import graph_key
from ..views.rows import details_of, labels_of, neighbors_of, pictures_of
from ..views.scene import Scene

JS = Path(__file__).with_name("js")
STYLE = (JS / "style.css").read_text(encoding="utf-8")


def script(entry: str) -> str:
    """A module and all that it imports, as one text: a notebook cannot serve separate files."""
    texts: dict[str, str] = {}

    def read(name: str) -> None:
        text = (JS / name).read_text(encoding="utf-8")
        for imported in re.findall(r'from "\./(.+)";', text):
            read(imported)
        texts[name] = re.sub(r"^import [^;]+;|^export (?!default)", "", text, flags=re.M)

    read(entry)
    return "".join(texts.values())


class Canvas(anywidget.AnyWidget):
    """The picture under the controls."""

    _esm, _css = script("widget.js"), STYLE
    controls: Any = traitlets.List().tag(sync=True)  # the ids of the widgets that it follows
    about = traitlets.Bytes().tag(sync=True)  # a parcel of `about_rows`
    frame = traitlets.Dict().tag(sync=True)  # a parcel of `for_page`, with its settings
    task = traitlets.Unicode().tag(sync=True)  # slow work that no control shows, in words
    selected: Any = traitlets.List().tag(sync=True)  # the positions of the selected rows
    cameras = traitlets.Dict().tag(sync=True)  # of the panels, by their `names_of`


@dataclass(frozen=True, eq=False)
class About:
    """What stays the same from frame to frame: which row is which, and where Unroll starts."""

    labels: Sequence[str]
    details: list[tuple[str, Any]]
    images: Array | None
    input: marks.View
    camera: tuple[float, float] = marks.CAMERA
    inks: tuple[str, ...] = (marks.INK, marks.MUTED, marks.FAINT, marks.PAPER)


@dataclass(frozen=True, eq=False)
class Neighbors:
    """Each row's nearest neighbour, its second, and so on: the next K shares these arrays."""

    ranks: list[Array]


def names_of(rows: Sequence[Sequence[Panel]]) -> list[str]:
    """A name for each panel, by which the page remembers how it is turned and zoomed."""
    return unique(panel.title for row in rows for panel in row)


def for_page(rows: Sequence[Sequence[Panel]], scene: Scene, tall: bool) -> dict[str, Any]:
    """The scene's frame, with its layout and each row's neighbours."""
    panels, names = [panel for row in rows for panel in row], names_of(rows)
    in_order = iter(names)
    return vars(frame_of(panels, scene)) | {
        "rows": [[next(in_order) for _ in row] for row in rows],
        "tall": tall or len(rows) > 1,
        "embeddings": [name for name, panel in zip(names, panels, strict=True) if panel.method],
        "picks": any(panel.picks for panel in panels),
        "neighbors": SUMMARIES.get(
            (Neighbors, graph_key(scene)), lambda: Neighbors(list(neighbors_of(scene).T))
        ),
    }


@remembered
def about_rows(data: Dataset, color_by: Any, pictures: bool = True) -> About:
    """What the page must know of the data's rows."""
    details, start = list(details_of(data, color_by).items()), view_of(PANELS["input"], Scene(data))
    return About(labels_of(data), details, pictures_of(data) if pictures else None, start)
