"""The board of controls: which are on the page, what data they name, and the Scene they make."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from ..checks import Refusal
from ..datasets.catalog import SURFACES, named
from ..datasets.dataset import Dataset
from ..diagnostics.choose_d import suggest_d
from ..diagnostics.choose_k import suggest_k
from ..graph import DEFAULT_K
from ..methods.table import METHODS, Method
from ..methods.units import norms
from ..views.cache import remembered, with_warnings
from ..views.colors import color_choices
from ..views.results import point_rows, shared_graph
from ..views.scene import Scene
from .controls import OWN, SWITCHES, preset, round_steps, switch

SAMPLE = ("data", "n", "noise", "seed")
ROLL, SPHERE = "swiss_roll", "punctured_sphere"
BUTTONS = {
    "suggestion": ("no suggestion", "Use this K"),
    "suggest_d": ("suggest d", "Set d to the number of axes that Isomap's picture needs"),
    "sphere": ("⇄ Sphere", "Go between the swiss roll and the sphere"),
    "prepare": ("Prepare every K", "Work out every K now, so that the slider answers at once"),
}


@remembered
def suggested_k(data: Dataset, metric: Any) -> tuple[int | None, tuple[str, ...]]:
    """`suggest_k` and its warnings; None if there are too few points."""
    with suppress(Refusal):
        return with_warnings(lambda: suggest_k(data, metric=metric))
    return None, ()


class Board:
    """Controls named in `front` are always in view, and those in `more` in a drawer."""

    def __init__(
        self,
        own: Dataset | None,
        controls: dict[str, Any],
        front: Sequence[str],
        more: Sequence[str],
        presets: dict[str, Any],
    ) -> None:
        self.controls, self.front, self.more, self._own = controls, front, more, own
        self.opener = switch("More…", "Data, methods and their parameters").add_class("ml-last")
        self.buttons = {
            name: widgets.Button(description=label, tooltip=tooltip).add_class("ml-link")
            for name, (label, tooltip) in BUTTONS.items()
        }
        self.bars = [widgets.Box().add_class("ml-controls") for _ in range(3)]
        self.bars[2].add_class("ml-drawer")
        self.shown: list[str] = []
        self._fitted: tuple[Any, ...] = None, None, None  # the data, its name and the metric
        for name in (*SAMPLE, "metric"):
            preset(controls[name], presets.pop(name, controls[name].value))
        self.fit()
        self.picked = tuple(presets.pop("picked", ()))
        for name, value in presets.items():
            preset(controls[name], value)
        self._first = {name: control.value for name, control in controls.items()}, self.picked

    def scene(self, **changes: Any) -> Scene:
        """The current settings, or what they would be after some changes."""
        values = {name: control.value for name, control in self.controls.items()} | changes
        data = self._data(*(values.pop(name) for name in SAMPLE))
        values["radius"] = values["radius"] if values.pop("use_radius") else None
        values["axes"] = self.controls["axes"].within(values["d"])
        for name in ("sigma", "color_by"):  # a control cannot hold None
            values[name] = values[name] or None
        del values["methods"], values["matrices"]
        return Scene.of(data, picked=self.picked if data is self._fitted[0] else (), **values)

    def fit(self) -> None:
        """If the data is new, give the controls ranges that suit it."""
        controls, metric = self.controls, self.controls["metric"].value
        name, n, noise, seed = (controls[name] for name in SAMPLE)
        n.disabled = seed.disabled = name.value == OWN
        noise.disabled = name.value not in SURFACES
        data = self._data(name.value, n.value, noise.value, seed.value)
        if self._fitted == (data, name.value, metric):
            return
        count = len(point_rows(data))
        controls["k"].max = min(max(50, controls["k"].value), count - 1)
        controls["stops"].max = count
        if self._fitted[1] != name.value:
            controls["color_by"].options = [(label, by or "") for label, by in color_choices(data)]
            self.buttons["sphere"].description = "⇄ Roll" if name.value == SPHERE else "⇄ Sphere"
        if self._fitted[1:] != (name.value, metric):
            reach = shared_graph(Scene(data, min(DEFAULT_K, count - 1), metric=metric)).reach
            size = norms(data.X - data.X.mean(axis=0)).mean()
            radii = round_steps(reach / 4, 4 * reach, 57)
            controls["radius"].offer(radii, min(radii, key=lambda r: abs(r - 1.4 * reach)))
            controls["sigma"].offer(round_steps(reach / 10, 4 * max(size, reach), 30), 0)
        self.buttons["suggest_d"].description = BUTTONS["suggest_d"][0]
        self._fitted, self.picked = (data, name.value, metric), ()

    def suggest(self) -> None:
        """Show the suggested K, if its button is on the page."""
        if "suggestion" in self.shown:
            button, (k, notes) = self.buttons["suggestion"], suggested_k(*self._fitted[::2])
            button.description = f"suggested K: {k}" if k else BUTTONS["suggestion"][0]
            button.disabled, button.tooltip = not k, " ".join(notes) or BUTTONS["suggestion"][1]

    def arrange(self, methods: Sequence[Method | None]) -> None:
        """Put on the page the controls that apply to the settings and to these methods."""
        scene = self.scene()
        self.controls["axes"].limit(scene.d)
        by_k = scene.radius is None
        applies = {"k": by_k, "suggestion": by_k, "prepare": by_k, "radius": not by_k}
        applies["thumbnails"] = scene.data.image_shape is not None
        surface = self._own is None or self._own.truth is not None
        applies["sphere"] = surface and not applies["thumbnails"]
        for name in {*self.more, "attraction"} - {"k", "d", "metric"}:
            if takers := {m.function for m in METHODS.values() if m.takes(name)}:
                applies[name] = any(m and m.function in takers for m in methods)
        front, more = ([n for n in ns if applies.get(n, True)] for ns in (self.front, self.more))
        more = more if self.opener.value else []
        lower = [n for n in front if self.more and n in ("color_by", "sphere", *SWITCHES)]
        everything = self.controls | self.buttons
        self.bars[0].children = [everything[name] for name in front if name not in lower]
        self.bars[1].children = [*map(everything.get, lower), *([self.opener] if self.more else [])]
        self.bars[2].children = [everything[name] for name in more]
        self.shown = front + more

    def press(self, name: str) -> None:
        """Do what one of the buttons says, or "reset"."""
        controls, metric = self.controls, self.controls["metric"].value
        if name == "sphere":
            controls["data"].value = ROLL if controls["data"].value == SPHERE else SPHERE
        elif name == "suggestion":
            preset(controls["k"], suggested_k(self.scene().data, metric)[0])
        elif name == "suggest_d":
            data = self.scene().data
            d = with_warnings(lambda: suggest_d(data, suggested_k(data, metric)[0], metric=metric))
            self.buttons[name].description, controls["d"].value = f"suggested d: {d[0]}", d[0]
        elif name == "reset":
            for names in (*SAMPLE, "metric"), controls:  # the data first, as it sets the ranges
                for each in names:
                    preset(controls[each], self._first[0][each])
                self.fit()
                controls["axes"].limit(self._first[0]["d"])
            self.picked = self._first[1]

    def _data(self, name: str, n: int, noise: float, seed: int) -> Dataset:
        if self._own is not None and name == OWN:
            return self._own
        return named(name, n, noise if name in SURFACES else 0.0, seed)
