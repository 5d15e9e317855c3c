"""A live figure: controls make a Scene, and the canvas shows its panels."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from ..datasets.catalog import PICTURES, SURFACES, named
from ..datasets.dataset import Dataset
from ..datasets.pictures import DataUnavailable
from ..diagnostics.choose_k import suggest_k
from ..graph import DEFAULT_K
from ..methods.result import Embedding
from ..methods.table import METHODS
from ..numerics.batches import unit_of
from ..plots.cloud import CAMERA, Camera
from ..plots.figures import data_notes, still
from ..plots.panels import Panel, colors, method_panel
from ..plots.sheet import Sheet, as_panel, in_rows
from ..progress import progress
from ..scene import SUMMARIES, Scene, noting
from .canvas import Canvas
from .controls import OWN, preset, rungs, switch

MATRICES = [as_panel(name) for name in ("D", "W", "A", "L", "spectrum")]
STILL = "This is a still picture. To make it live, run this notebook in JupyterLab: see the README."


class Live(widgets.VBox):
    """What `explore` and `live` return.

    Attributes
    ----------
    k, d : the two main sliders. `controls` holds all of them, by name.
    scene : the current settings, with their `data` and `graph`.
    results : the result of each method on screen, by name.
    figure : a new matplotlib Figure of what is on screen.
    """

    def __init__(
        self,
        own: Dataset | None,
        panels: Sequence[Panel],
        controls: dict[str, Any],
        front: Sequence[str],
        more: Sequence[str],
        presets: dict[str, Any],
    ) -> None:
        self.controls, self.k, self.d = controls, controls["k"], controls["d"]
        self.canvas, self.caption = Canvas(), widgets.HTML(layout={"max_width": "1000px"})
        self.more = switch("More…", "Data, methods and their parameters")
        self.suggestion = widgets.Button(tooltip="Use this K", layout={"width": "130px"})
        self._prepare = widgets.Button(description="Prepare every K", layout={"width": "auto"})
        self._own, self._panels, self._front, self._more = own, panels, front, more
        self._bars = [widgets.Box(layout={"flex_flow": "row wrap"}) for _ in range(3)]
        super().__init__([*self._bars, self.canvas, self.caption])
        self._cameras: dict[str, Camera] = {}
        self._picked: tuple[int, ...] = tuple(presets.pop("picked", ()))
        self._grip: Any = None  # where the current drag began, and the camera then
        self._layout: Any = None
        self._hovered: int | None = None
        self._data: Dataset | None = None
        self._busy = True
        for name in ("data", "n", "noise", "seed"):
            preset(controls[name], presets.pop(name, controls[name].value))
        self._load()
        for name, value in presets.items():
            preset(controls[name], value)
        self._busy = False
        for control in [*controls.values(), self.more]:
            control.observe(self.refresh, "value")
        self.canvas.pointer.observe(self._point, "state")
        self.suggestion.on_click(lambda _: preset(self.k, self._suggested))
        self._prepare.on_click(lambda _: self.prepare())
        self.refresh()

    @property
    def scene(self) -> Scene:
        """The current settings."""
        values = {name: control.value for name, control in self.controls.items()}
        if not values.pop("use_radius"):
            del values["radius"]
        values["sigma"] = values["sigma"] or None
        for name in ("data", "n", "noise", "seed", "methods", "matrices"):
            del values[name]
        return Scene.of(self._load(), picked=self._picked, **values)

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
        if self._busy:
            return
        with self._reporting():
            scene = self.scene
            self._arrange(scene)
            layout = tuple(tuple(p.method or p for p in row) for row in self._rows()), scene.data
            if layout != self._layout:
                self.canvas.use(Sheet(self._rows(), colors(scene)[1], self._height()))
                self._layout, self._epoch = layout, object()
            self._show(scene)

    def prepare(self) -> None:
        """Draw every value of K now, so that the slider answers at once during a lecture."""
        with self._reporting():
            scene = self.scene
            for k in progress(range(self.k.min, self.k.max + 1), "Preparing"):
                self.caption.value = f"Preparing K = {k} of {self.k.max} …"
                self._frame(replace(scene, k=k))
            self._show(scene)

    def _show(self, scene: Scene) -> None:
        self.canvas.image.value, notes = self._frame(scene)
        self._hovered = None
        self._say([*data_notes(scene.data), *notes])

    def _frame(self, scene: Scene) -> tuple[bytes, list[str]]:
        def make() -> tuple[bytes, list[str]]:
            self.canvas.paint(scene, self._cameras)
            return self.canvas.encode(), self.canvas.sheet.notes

        return SUMMARIES.get((self._epoch, scene), make)

    def _say(self, notes: Sequence[str]) -> None:
        text = "<br>".join(map(html.escape, notes))
        self.caption.value = f'<div style="line-height: 1.4; min-height: 4.2em">{text}</div>'

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Whatever stops the work, the picture says so, and is never left stale."""
        self._busy = True
        try:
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

    def _point(self, change: Any) -> None:
        """Follow the pointer: a drag turns a 3-D panel, a click picks a point, a hover marks it."""
        with self._reporting():
            state, scene, canvas = change.new, self.scene, self.canvas
            fresh = {name for name in state if state[name] != change.old.get(name)}
            canvas.paint(scene, self._cameras)
            if "drag" in fresh and (cell := canvas.cell_at(state["drag"][0])):
                (start, end), name = state["drag"], cell.panel.name
                if cell.drawn.cloud and cell.drawn.cloud.turns:
                    if not self._grip or self._grip[0] != start:
                        self._grip = start, self._cameras.get(name, CAMERA)
                    inches = np.subtract(end, start[:2]) * canvas.sheet.figure.get_size_inches()
                    azimuth, elevation = self._grip[1] - 50 * inches
                    self._cameras[name] = azimuth, float(np.clip(elevation, -90, 90))
                    self._epoch = object()  # frames drawn from the old angle no longer serve
                    self._show(scene)
            if "click" in fresh and (row := canvas.row_at(state["click"])) is not None:
                if any(panel.name in ("path", "flat_path", "weights") or panel.ticks for panel in self._panels):
                    self._picked = (*self._picked, row)[-2:]
                    self._show(scene := self.scene)
                    canvas.paint(scene, self._cameras)
            row = canvas.row_at(state["hover"]) if state.get("hover") else None
            if row is None and self._hovered is not None:
                self._show(scene)
            elif row != self._hovered and row is not None and row < len(scene.data):
                neighbors = np.empty(0, dtype=int)
                with suppress(ValueError):  # no graph at this K
                    neighbors = scene.rows[scene.graph.neighbors(scene.graph.index[row])]
                canvas.image.value = canvas.encode(canvas.highlight(scene, row, neighbors))
                self._hovered = row

    def _load(self) -> Dataset:
        """The data that the controls name. New data gives new ranges to the sliders."""
        c = self.controls
        name = c["data"].value
        c["n"].disabled = c["seed"].disabled = name == OWN
        c["noise"].disabled = name not in SURFACES
        noise = 0.0 if name in PICTURES else c["noise"].value
        data = self._own if name == OWN else named(name, c["n"].value, noise, c["seed"].value)
        assert data is not None
        if data is not self._data:
            count = len(Scene(data).rows)
            reach = Scene(data, k=min(DEFAULT_K, count - 1)).graph.reach
            centred = data.X - data.X.mean(axis=0)
            size = unit_of(centred) * np.linalg.norm(centred / unit_of(centred), axis=1).mean()
            self.k.max = min(max(50, self.k.value), count - 1)
            c["stops"].max = count
            if self._data is None or name != self._name:
                c["radius"].offer(rungs(reach / 4, 4 * reach, 57), rungs(1.4 * reach, reach, 2)[0])
                c["sigma"].offer(rungs(reach / 10, 4 * max(size, reach), 30), 0)
            if self._data is not None:
                self._picked = ()
            self._suggested = noting(suggest_k, data.X)[0] if "suggestion" in self._front else 0
            self.suggestion.description = f"suggested: {self._suggested}"
            self._data, self._name = data, name
        return data

    def _rows(self) -> list[list[Panel]]:
        panels = [*self._panels, *map(method_panel, self.controls["methods"].value)]
        if not self.controls["matrices"].value:
            return in_rows(panels)
        return [*([panels] if len(panels) <= 5 else in_rows(panels)), MATRICES]

    def _height(self) -> float:
        """With controls that change the layout, keep one height, so that the page stays still."""
        return 5.5 if {"methods", "matrices"} & {*self._front, *self._more} else 0

    def _arrange(self, scene: Scene) -> None:
        """Put on the page the controls that apply now. The others are not merely hidden."""
        c, methods = self.controls, [p.method for row in self._rows() for p in row if p.method]
        c["axes"].limit(scene.d)
        by_radius = c["use_radius"].value
        applies = {"k": not by_radius, "suggestion": not by_radius, "radius": by_radius}
        applies["thumbnails"] = scene.data.image_shape is not None
        everything = c | {"suggestion": self.suggestion, "prepare": self._prepare}

        def of_use(name: str) -> bool:
            takers = {method for method in METHODS.values() if method.takes(name)}
            return not takers or not takers.isdisjoint(methods)

        front = [name for name in self._front if applies.get(name, True)]
        more = [name for name in self._more if applies.get(name, True) and of_use(name)]
        buttons = [n for n in front if isinstance(everything[n], widgets.ToggleButton) or n == "axes"]
        bars = [
            [everything[name] for name in front if name not in buttons],
            [everything[name] for name in buttons if name != "axes"]
            + [self.more] * bool(more) + [c["axes"]] * ("axes" in buttons),
            [everything[name] for name in more] * self.more.value,
        ]
        for bar, children in zip(self._bars, bars, strict=True):
            bar.children = children

    def _still(self, footer: str = "") -> Figure:
        rows = self._rows()
        cameras = [self._cameras.get(panel.name, CAMERA) for row in rows for panel in row]
        return still(rows, [self.scene] * len(cameras), cameras, footer, self._height())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and a picture for readers who have no kernel."""
        picture = self._still(STILL)._repr_png_()  # type: ignore[attr-defined]
        still_form = {"image/png": picture, "text/plain": f"<live figure: {self.scene.data.name}>"}
        return super()._repr_mimebundle_(**options) | still_form
