"""The board of controls: which are on the page, what data they name, and the Scene they make."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..datasets.catalog import SURFACES, named
from ..datasets.dataset import Dataset
from ..diagnostics.choose_k import suggest_k
from ..graph import DEFAULT_K
from ..methods.table import METHODS, Method
from ..numerics.batches import unit_of
from ..views.scene import SUMMARIES, Scene, with_warnings
from .controls import OWN, preset, rungs, switch

SAMPLE = ("data", "n", "noise", "seed")


class Board:
    """Controls named in `front` are always in view, and those in `more` behind a button."""

    def __init__(
        self,
        own: Dataset | None,
        controls: dict[str, Any],
        front: Sequence[str],
        more: Sequence[str],
        presets: dict[str, Any],
    ) -> None:
        self.controls, self.front, self.more, self._own = controls, front, more, own
        self.opener = switch("More…", "Data, methods and their parameters")
        self.suggestion = widgets.Button(tooltip="Use this K", layout={"width": "130px"})
        self.prepare = widgets.Button(description="Prepare every K", layout={"width": "auto"})
        self.bars = [widgets.Box(layout={"flex_flow": "row wrap"}) for _ in range(3)]
        self.picked: tuple[int, ...] = ()
        self._data: Dataset | None = None
        self._name, self._suggested = "", DEFAULT_K
        self.suggestion.on_click(lambda _: preset(controls["k"], self._suggested))
        for name in SAMPLE:
            preset(controls[name], presets.pop(name, controls[name].value))
        self._load()
        self.picked = tuple(presets.pop("picked", ()))
        for name, value in presets.items():
            preset(controls[name], value)

    @property
    def scene(self) -> Scene:
        """The current settings."""
        data = self._load()
        values = {name: control.value for name, control in self.controls.items()}
        values["radius"] = values["radius"] if values.pop("use_radius") else None
        values["sigma"] = values["sigma"] or None
        for name in (*SAMPLE, "methods", "matrices"):
            del values[name]
        return Scene.of(data, picked=self.picked, **values)

    def arrange(self, scene: Scene, methods: Sequence[Method | None]) -> None:
        """Put on the page the controls that apply to this scene and these methods."""
        self.controls["axes"].limit(scene.d)
        by_k = scene.radius is None
        applies = {"k": by_k, "suggestion": by_k, "prepare": by_k, "radius": not by_k}
        applies["thumbnails"] = scene.data.image_shape is not None
        for name in {*self.more} - {"k", "d"}:
            if takers := {method for method in METHODS.values() if method.takes(name)}:
                applies[name] = not takers.isdisjoint(methods)
        everything = self.controls | {"suggestion": self.suggestion, "prepare": self.prepare}
        front, more = (
            [everything[name] for name in names if applies.get(name, True)]
            for names in (self.front, self.more)
        )
        axes = [control for control in front if control is self.controls["axes"]]
        switches = [control for control in front if isinstance(control, widgets.ToggleButton)]
        self.bars[0].children = [control for control in front if control not in switches + axes]
        self.bars[1].children = switches + [self.opener] * bool(more) + axes
        self.bars[2].children = more * self.opener.value

    def _load(self) -> Dataset:
        """The data that the controls name."""
        name, n, noise, seed = (self.controls[name] for name in SAMPLE)
        n.disabled = seed.disabled = name.value == OWN
        noise.disabled = name.value not in SURFACES
        data = self._own
        if data is None or name.value != OWN:
            data = named(name.value, n.value, noise.value * (not noise.disabled), seed.value)
        if data is not self._data:
            self._fit(data, rescale=name.value != self._name)
            self._data, self._name, self.picked = data, name.value, ()
        return data

    def _fit(self, data: Dataset, rescale: bool) -> None:
        """Give the sliders ranges that suit new data."""
        controls, count = self.controls, len(Scene(data).rows)
        controls["k"].max = min(max(50, controls["k"].value), count - 1)
        controls["stops"].max = count
        if rescale:
            reach = Scene(data, k=min(DEFAULT_K, count - 1)).graph.reach
            centred = data.X - data.X.mean(axis=0)
            size = unit_of(centred) * np.linalg.norm(centred / unit_of(centred), axis=1).mean()
            radii = rungs(reach / 4, 4 * reach, 57)
            controls["radius"].offer(radii, min(radii, key=lambda r: abs(r - 1.4 * reach)))
            controls["sigma"].offer(rungs(reach / 10, 4 * max(size, reach), 30), 0)
        if "suggestion" in self.front:
            self.suggestion.description, self.suggestion.disabled = "no suggestion", True
            with suppress(ValueError):  # too few points
                found = SUMMARIES.get(("k", data), lambda: with_warnings(suggest_k, data.X))
                self._suggested = found[0]
                self.suggestion.description = f"suggested K: {self._suggested}"
                self.suggestion.disabled = False
