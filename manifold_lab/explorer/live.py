"""A live figure: the board's controls make a Scene, and the canvas shows its panels."""

import html
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from ..datasets.pictures import DataUnavailable
from ..methods.result import Embedding
from ..methods.table import METHODS
from ..numerics.factor import one_thread
from ..plots.figures import data_notes, still
from ..plots.panels import Panel, colors, method_panel
from ..plots.sheet import Sheet, as_panel, in_rows
from ..progress import progress
from ..views.scene import Scene
from .board import Board
from .canvas import Canvas

MATRICES = [as_panel(name) for name in ("D", "W", "A", "L", "spectrum")]
STILL = "This is a still picture. To make it live, open the lesson in JupyterLab and run its cells."


class Live(widgets.VBox):
    """What `explore` and `live` return.

    Attributes
    ----------
    k, d : the two main sliders. `controls` holds all of them, by name.
    scene : the current settings, with their `data` and `graph`.
    results : the result of each method on screen, by name.
    figure : a new matplotlib Figure of what is on screen.
    """

    def __init__(self, board: Board, panels: Sequence[Panel]) -> None:
        self.controls, self.k, self.d = board.controls, board.controls["k"], board.controls["d"]
        self.canvas, self.caption = Canvas(), widgets.HTML(layout={"max_width": "1000px"})
        super().__init__([*board.bars, self.canvas, self.caption])
        self._board, self._panels, self._busy = board, panels, False
        self._layout: object = None
        for control in [*self.controls.values(), board.opener]:
            control.observe(self.refresh, "value")
        self.canvas.pointer.observe(self._point, "state")
        self.canvas.pointer.observe(self.refresh, "density")
        self.canvas.pointer.observe(self._look_ahead, "rested")
        board.prepare.on_click(lambda _: self.prepare())
        self.refresh()

    @property
    def scene(self) -> Scene:
        """The current settings."""
        return self._board.scene

    @property
    def results(self) -> dict[str, Embedding]:
        """The result of each method on screen. One that shows a reason instead is left out."""
        names, scene, results = {m: name for name, m in METHODS.items()}, self.scene, {}
        for method in (panel.method for row in self._rows() for panel in row if panel.method):
            with suppress(ValueError):
                results[names.get(method, method.title)] = scene.result(method)
        return results

    @property
    def figure(self) -> Figure:
        """What is on screen, as a matplotlib Figure of your own."""
        return self._still()

    def refresh(self, change: Any = None) -> None:
        """Show the current settings."""
        if self._busy:  # new data moves other sliders, which need no pictures of their own
            return
        start = time.monotonic()
        with self._working():
            self._show(self._lay_out())
        stepped = change and change.owner is self.k and abs(change.new - change.old) == 1
        quick = time.monotonic() - start < 0.3
        self._next_k = 2 * change.new - change.old if stepped and quick else 0

    def _look_ahead(self, change: object) -> None:
        """While someone who steps through K looks at one picture, draw the next."""
        k, self._next_k = self._next_k, 0
        if self.k.min <= k <= self.k.max:
            with suppress(Exception), one_thread():  # a fault shows if K does go there
                self.canvas.frame(replace(self.scene, k=k))

    def prepare(self) -> None:
        """Draw every value of K now, so that the slider answers at once during a lecture."""
        with self._working():
            scene = self._lay_out()
            for k in progress(range(self.k.min, self.k.max + 1), "Preparing"):
                self._say([f"Preparing K = {k} of {self.k.max} …"])
                self.canvas.frame(replace(scene, k=k))
            self._show(self._lay_out())

    def _point(self, change: Any) -> None:
        """Follow the pointer: a drag turns a 3-D panel, a click picks a point, a hover marks it."""
        canvas, state = self.canvas, change.new
        fresh = {name for name in state if state[name] != change.old.get(name)}
        with self._working():
            canvas.paint(scene := self._lay_out())
            if "drag" in fresh:
                canvas.turn(*state["drag"])
            if "click" in fresh and any(panel.picks for panel in self._panels):
                if (row := canvas.row_at(state["click"])) is not None:
                    self._board.picked = (*self._board.picked, row)[-2:]
                    canvas.paint(scene := self.scene)
            self._show(scene, canvas.row_at(state["hover"]) if state.get("hover") else None)

    def _lay_out(self) -> Scene:
        """Bring the board and the canvas's cells up to date, and return the scene."""
        scene, rows = self.scene, self._rows()
        self._board.arrange(scene, [panel.method for row in rows for panel in row])
        layout = [[panel.method or panel for panel in row] for row in rows], scene.data
        if layout != self._layout or self.canvas.dpi != self.canvas.sheet.figure.dpi:
            self.canvas.use(Sheet(rows, colors(scene)[1], self._height()))
            self._layout = layout
        return scene

    def _show(self, scene: Scene, hovered: int | None = None) -> None:
        self.canvas.image.value, notes = self.canvas.frame(scene, hovered)
        self._say([*data_notes(scene.data), *notes])

    def _say(self, notes: Sequence[str]) -> None:
        style = "line-height: 1.4; height: 4.2em; overflow: auto"
        self.caption.value = f'<div style="{style}">{"<br>".join(map(html.escape, notes))}</div>'

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Whatever stops the work, the picture says so, and is never left stale."""
        self._busy = True
        try:
            with one_thread():  # at these sizes, more threads only fight the browser
                yield
        except BaseException as error:
            expected = isinstance(error, DataUnavailable | KeyboardInterrupt)
            reason = str(error) if expected else f"{type(error).__name__}: {error}"
            reason = reason or "Interrupted. Move any control to go on."
            if self._layout is not None:
                self.canvas.fail(reason)
            self._say([reason])
            if not expected:
                raise
        finally:
            self._busy = False

    def _rows(self) -> list[list[Panel]]:
        panels = [*self._panels, *map(method_panel, self.controls["methods"].value)]
        if not self.controls["matrices"].value:
            return in_rows(panels)
        return [*([panels] if len(panels) <= 5 else in_rows(panels)), MATRICES]

    def _height(self) -> float:
        """With controls that change the layout, keep one height, so that the page stays still."""
        changes = {"methods", "matrices"} & {*self._board.front, *self._board.more}
        return 5.5 if changes and len(self._rows()) <= 2 else 0

    def _still(self, footer: str = "") -> Figure:
        rows = self._rows()
        cameras = [self.canvas.camera(panel) for row in rows for panel in row]
        scenes = [self.scene] * len(cameras)
        return still(rows, scenes, footer, cameras=cameras, height=self._height())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and a picture for readers who have no kernel."""
        picture = self._still(STILL)._repr_png_()  # type: ignore[attr-defined]
        still_form = {"image/png": picture, "text/plain": f"<live figure: {self.scene.data.name}>"}
        return super()._repr_mimebundle_(**options) | still_form
