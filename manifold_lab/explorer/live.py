"""A live figure: the board's controls make a Scene, and the canvas shows its panels."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from IPython import get_ipython
from matplotlib.figure import Figure

from ..checks import EmbeddingWarning, Refusal, listing
from ..datasets.pictures import DataUnavailable
from ..methods.result import Embedding
from ..numerics.factor import one_thread
from ..plots.sheet import still
from ..progress import progress
from ..views.cache import LOCK, SUMMARIES
from ..views.frame import PANELS, Panel, frame_of, in_rows, method_panel, results_of
from ..views.marks import CAMERA, Frame
from ..views.scene import Scene
from .board import SAMPLE, Board
from .canvas import Canvas, about_rows, for_page, names_of
from .controls import kind_of, preset, setting_of, settings_of
from .page import page
from .parcel import Parcel
from .saving_hook import LABEL

MATRICES = [PANELS[name] for name in ("D", "W", "A", "L", "spectrum")]
STILL = "This is a still picture. To make it live, open the lesson in JupyterLab and run its cells."
EXPECTED = Refusal, DataUnavailable, KeyboardInterrupt


class Live(widgets.VBox):
    """What `explore` and `live` return.

    Attributes
    ----------
    k, d : the two main sliders. `controls` holds all of them, by name.
    shown : the names of the controls that are on the page.
    scene : the current settings, with their `data` and `graph`.
    results : the result of each method on screen, by name.
    selection : the index labels of the selected rows. It can be set.
    frame : what each panel shows, as plain data.
    figure : a new matplotlib Figure of what is on screen.
    """

    def __init__(self, board: Board, panels: Sequence[Panel]) -> None:
        self.controls, self.k, self.d = board.controls, board.controls["k"], board.controls["d"]
        self.board, self._panels, self._busy = board, panels, False
        self._widgets = [w for c in self.controls.values() for w in getattr(c, "children", [c])]
        self._epoch = 0
        self._unseen: tuple[Any, ...] = (None,)
        self.canvas = Canvas(controls=[widget.model_id for widget in self._widgets])
        stage = widgets.Box([self.canvas.add_class("ml-canvas"), board.bars[2]])
        super().__init__([*board.bars[:2], stage.add_class("ml-stage")])
        self.add_class("ml-live")
        for control in [*self.controls.values(), board.opener]:
            control.observe(self.refresh, "value")
        for name, button in board.buttons.items():
            button.on_click(lambda _, name=name: self._press(name))
        self.canvas.on_msg(lambda _, message, buffers: self._answer(message))
        self.rows(), self.scene  # noqa: B018 (what no control could mend is refused now)
        self.refresh()

    @property
    def shown(self) -> list[str]:
        """The names of the controls that are on the page."""
        return [name for name in self.board.shown if name in self.controls]

    @property
    def scene(self) -> Scene:
        """The current settings."""
        return self.board.scene()

    @property
    def results(self) -> dict[str, Embedding]:
        """The result of each method on screen. One that shows a reason instead is left out."""
        return results_of(sum(self.rows(), []), self.scene)

    @property
    def frame(self) -> Frame:
        """What is on screen, as plain data: a title, caption, marks or refusal for each panel."""
        return frame_of(sum(self.rows(), []), self.scene)

    @property
    def figure(self) -> Figure:
        """What is on screen, as a matplotlib Figure of your own."""
        return self._still()

    @property
    def selection(self) -> list[Any]:
        """The index labels of the selected rows, ready for `table.loc`."""
        return self._index()[self.canvas.selected].tolist()

    @selection.setter
    def selection(self, labels: Any) -> None:
        index, given = self._index(), list(labels) if np.iterable(labels) else [labels]
        wanted = pd.Index([labels] if isinstance(labels, str) else given)
        if wanted.dtype == bool:
            raise Refusal("A selection holds labels. For a mask, give table.index[mask].")
        if len(absent := wanted[~wanted.isin(index)]):
            words = f"These are not labels of rows in the figure: {listing(map(repr, absent))}."
            if len(absent) == len(wanted):
                raise Refusal(f"{words} Its rows are {listing(map(repr, index))}.")
            warnings.warn(f"{words} The others are selected.", EmbeddingWarning, stacklevel=2)
        self.canvas.selected = np.flatnonzero(index.isin(wanted)).tolist()

    def save(self, path: str | PathLike[str]) -> None:
        """Write one web page, in which the sliders and switches on show work with no Python."""
        target = Path(path).expanduser()
        with TemporaryDirectory(dir=target.parent) as folder:  # an interruption spoils no file
            Path(folder, "page").write_text(page(self), encoding="utf-8")
            Path(folder, "page").replace(target)

    def prepare(self) -> None:
        """Work out every value of K now, so that the slider answers at once during a lecture."""
        with self._working():
            for k in progress(range(self.k.min, self.k.max + 1), "Preparing"):
                self.canvas.task = f"Preparing K = {k} of {self.k.max}…"
                self._parcel(k=k)

    def refresh(self, change: Any = None) -> None:
        """Show the current settings."""
        with self._working():
            pass

    def rows(self, **changes: Any) -> list[list[Panel]]:
        """The panels, row by row."""
        panels = [*self._panels, *map(method_panel, self.controls["methods"].value)]
        if not changes.get("matrices", self.controls["matrices"].value):
            return in_rows(panels)
        return [*([panels] if len(panels) <= 5 else in_rows(panels)), MATRICES]

    @property
    def tall(self) -> bool:
        """Whether controls can change the layout. It then keeps one height, and the page still."""
        return not {"methods", "matrices"}.isdisjoint([*self.board.front, *self.board.more])

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Let controls change, and then send the page one frame, or else the reason for none."""
        with LOCK:
            if self._busy:  # new data moves other sliders, which need no frames of their own
                yield
                return
            self._busy = True
            try:
                with one_thread():  # at these sizes, more threads only fight the browser
                    yield
                    self._send_frame()
                    self.board.suggest()  # the picture need not wait for this
            except BaseException as error:
                self.canvas.frame = self._message(_failure(error), 0) | {"failed": True}
                if not isinstance(error, EXPECTED):
                    raise
            finally:
                self._busy, self.canvas.task = False, ""

    def _send_frame(self) -> None:
        self.board.fit()
        self.board.arrange([panel.method for row in self.rows() for panel in row])
        start, scene = time.monotonic(), self.scene
        parcel = self._parcel()
        sliders = [
            {"place": self._widgets.index(control), "values": list(settings_of(control))}
            for name in self.shown
            if kind_of(control := self.controls[name]) == "slider" and name not in SAMPLE
        ]
        with self.canvas.hold_sync():
            # The page tells frames apart by its controls, so it must hear when all else changes.
            unseen = scene.data, scene.color_by, scene.picked, self.controls["methods"].value
            if scene.data is not self._unseen[0]:
                self.canvas.selected = []
            if unseen != self._unseen:
                self._epoch, self._unseen = self._epoch + 1, unseen
                self.canvas.about = Parcel().pack(about_rows(scene.data, scene.color_by))
            seconds = time.monotonic() - start
            self.canvas.frame = self._message(parcel, seconds) | {"sliders": sliders}

    def _parcel(self, **changes: Any) -> bytes:
        scene, rows = self.board.scene(**changes), self.rows()
        key = self.model_id, scene, tuple(panel.method for row in rows for panel in row)
        return SUMMARIES.get(key, lambda: Parcel().pack(for_page(rows, scene, self.tall)))

    def _message(self, parcel: bytes, seconds: float) -> dict[str, Any]:
        settings = list(map(setting_of, self._widgets))
        return {"parcel": parcel, "settings": settings, "epoch": self._epoch, "seconds": seconds}

    def _press(self, name: str) -> None:
        if name == "prepare":
            return self.prepare()
        with self._working():
            self.canvas.task = "Working…"
            self.board.press(name)

    def _answer(self, message: dict[str, Any]) -> None:
        """Do what the page asks. It waits for a reply, so one is sent whatever happens."""
        reply: dict[str, Any] = {}
        try:
            reply = getattr(self, f"_on_{message['do']}")(message) or {}
        finally:
            content = reply.pop("parcel", b"")
            self.canvas.send(reply | {"id": message["id"]}, [content] if content else [])

    def _on_ahead(self, message: dict[str, Any]) -> dict[str, Any]:
        """The frame for another value of one slider, unless a cell is running beside us."""
        if (shell := get_ipython()) and shell.displayhook.exec_result:
            return {"busy": True}
        start, widget = time.monotonic(), self._widgets[message["place"]]
        name = next(name for name, control in self.controls.items() if control is widget)
        with LOCK, one_thread():
            try:
                parcel = self._parcel(**{name: settings_of(widget)[message["value"]]})
            except Exception as error:  # a bug is raised if the slider does go there
                parcel = _failure(error)
            reply = self._message(parcel, time.monotonic() - start)
        reply["settings"][message["place"]] = message["value"]
        return reply

    def _on_pick(self, message: dict[str, Any]) -> None:
        with self._working():
            self.board.picked = (*self.board.picked, message["row"])[-2:]

    def _on_reset(self, message: dict[str, Any]) -> None:
        self._press("reset")

    def _on_type(self, message: dict[str, Any]) -> None:
        slider, text = self._widgets[message["place"]], message["text"]
        with self._working(), suppress(ValueError, OverflowError):  # other text changes nothing
            preset(slider, slider.read(text))

    def _on_picture(self, message: dict[str, Any]) -> dict[str, Any]:
        self.figure.savefig(png := BytesIO(), format="png", dpi=200)
        return {"name": f"{self.scene.data.name}.png", "parcel": png.getvalue()}

    def _on_coordinates(self, message: dict[str, Any]) -> dict[str, Any]:
        table = pd.DataFrame(index=self._index())
        for name, result in self.results.items():
            table[[f"{name}_y{axis + 1}" for axis in range(result.Y.shape[1])]] = result.Y
        if self.canvas.selected:
            table["selected"] = np.isin(range(len(table)), self.canvas.selected)
        return {"name": f"{self.scene.data.name}.csv", "parcel": table.to_csv().encode("utf-8-sig")}

    def _index(self) -> pd.Index:
        data = self.scene.data
        index = range(len(data)) if data.index is None else data.index
        return index if isinstance(index, pd.Index) else pd.Index(index)

    def _still(self, footer: str = "") -> Figure:
        rows = self.rows()
        cameras = [self.canvas.cameras.get(name, CAMERA) for name in names_of(rows)]
        return still(rows, self.scene, footer, cameras, 5.5 if self.tall and len(rows) <= 2 else 0)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and a picture for readers who have no kernel."""
        picture = self._still(STILL)._repr_png_()  # type: ignore[attr-defined]
        still_form = {"image/png": picture, "text/plain": f"{LABEL}{self.scene.data.name}>"}
        return super()._repr_mimebundle_(**options) | still_form


def _failure(error: BaseException) -> bytes:
    """A parcel that shows, in place of a frame, why there is none."""
    reason = str(error) if isinstance(error, EXPECTED) else f"{type(error).__name__}: {error}"
    return Parcel().pack({"failure": reason or "Interrupted. Move any control to go on."})
