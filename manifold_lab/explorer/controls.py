"""Every control that a live figure can have. Each has a name and a `value`."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from ..checks import Refusal
from ..datasets.catalog import PICTURES, SURFACES
from ..graph import DEFAULT_K
from ..methods.kernel_pca import KERNELS
from ..methods.table import METHODS, Method
from ..methods.tsne import STRONGEST
from ..views.own import as_methods

OWN = "your data"
SWITCHES = {
    "edges": ("Graph", "Draw the neighbour graph, with short circuits in red"),
    "matrices": ("Matrices", "Show D, W, A, L and their eigenvalues"),
    "curvature": ("Curvature", "Cut the edges that leave the surface, and unroll each patch"),
    "independent_axes": ("New axes only", "Skip eigenvectors that earlier ones predict"),
    "distortion": ("Distortion", "Show what each picture makes of small circles on the surface"),
    "show_distances": ("Distances", "Plot distances in each picture against those on the surface"),
    "thumbnails": ("Pictures", "Draw the samples' pictures on the embeddings"),
    "normalized": ("Normalised", "Eigenmaps solves L y = λ diag(degrees) y"),
    "use_radius": ("Radius, not K", "Neighbours are all the points within a radius"),
}


def make_controls(methods: Sequence[Method], own_data: bool) -> dict[str, Any]:
    """All the controls, at their defaults."""
    names = ([OWN] if own_data else []) + [*SURFACES, *PICTURES]
    titles = [name.replace("_", " ").capitalize().replace("Usps", "USPS digits") for name in names]
    noises = [0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1.0]
    return {
        "k": slider("K", 1, 50, DEFAULT_K).add_class("ml-long"),
        "d": slider("d", 1, 10, 2),
        "radius": ListSlider("radius", [1.0], 1.0).add_class("ml-long"),
        "axes": Axes(),
        **{name: switch(*words) for name, words in SWITCHES.items()},
        "color_by": menu("colour", [""]),
        "data": menu("data", list(zip(titles, names, strict=True))),
        "n": ListSlider("N", [200, 300, 500, 800, 1000, 1500, 2000, 3000], 1000),
        "noise": ListSlider("noise", noises, 0.0),
        "seed": slider("sample", 0, 20, 0),
        "methods": Choice([*METHODS.values(), *methods], methods),
        "metric": menu("metric", ["euclidean", "cosine", "correlation", "cityblock"]),
        "reg": ListSlider("reg", round_steps(1e-10, 1, 21), 1e-3),
        "sigma": ListSlider("sigma", ["local"], 0, zero="default"),
        "kernel": menu("kernel", KERNELS),
        "degree": slider("degree", 1, 10, 3),
        "alpha": slider("alpha", 0.0, 1.0, 1.0),
        "t": ListSlider("t", [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024], 1),
        "landmarks": ListSlider("landmarks", [4, 6, 10, 20, 50, 100, 200], 50),
        "attraction": ListSlider("attraction", round_steps(1, STRONGEST, 11), 1.0),
        "mode": slider("mode", 1, 12, 1),
        "stops": slider("stops", 0, 200, 0).add_class("ml-long"),
    }


def preset(control: Any, value: Any) -> None:
    """Set a control, widening its range if need be."""
    try:
        if isinstance(control, ListSlider):
            control.offer(control.values, value)
        elif hasattr(control, "max"):
            control.max = max(control.max, value)
        control.value = value
    except (TypeError, traitlets.TraitError):
        name = getattr(control, "description", "axes")
        raise Refusal(f"{name} cannot be {value!r}: try one like {control.value!r}.") from None


def kind_of(control: Any) -> str:
    """Which of "slider", "switch" and "menu" a control is. A group of controls is a menu."""
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider | ListSlider):
        return "slider"
    return "switch" if isinstance(control, widgets.ToggleButton) else "menu"


def setting_of(widget: Any) -> Any:
    """What a widget shows: its label if it chooses from a list, and otherwise its value."""
    return getattr(widget, "label", widget.value)


def settings_of(widget: Any) -> dict[Any, Any]:
    """All that a slider, menu or switch can show, in order, each with the value that it means."""
    if hasattr(widget, "options"):
        return dict(o if isinstance(o, tuple) else (str(o), o) for o in widget.options)
    if not hasattr(widget, "max"):
        return {False: False, True: True}
    steps = range(round((widget.max - widget.min) / widget.step) + 1)
    values = {round(widget.min + widget.step * i, 12) for i in steps} | {widget.value}
    return {value: value for value in sorted(values)}


def slider(label: str, low: float, high: float, value: float) -> Any:
    """A slider over whole numbers if both ends are ints; else over 100 steps."""
    if isinstance(low, int) and isinstance(high, int):
        return widgets.IntSlider(value, min=low, max=high, description=label)
    return widgets.FloatSlider(value, min=low, max=high, step=(high - low) / 100, description=label)


def switch(label: str, tooltip: str) -> widgets.ToggleButton:
    """A button that stays down."""
    return widgets.ToggleButton(description=label, tooltip=tooltip)


def menu(label: str, options: Sequence[Any]) -> widgets.Dropdown:
    """A drop-down list."""
    return widgets.Dropdown(options=options, description=label)


def round_steps(low: float, high: float, count: int) -> list[float]:
    """Round numbers in equal ratios."""
    return [float(f"{value:.2g}") for value in np.geomspace(low, high, count)]


class ListSlider(widgets.SelectionSlider):
    """A slider over a list of numbers, after any words. `zero` is what it calls 0."""

    def __init__(self, label: str, values: Iterable[Any], value: Any, zero: str = "0") -> None:
        self._zero, self.values = zero, list(values)
        super().__init__(options=[("", value)], description=label)
        self.add_class("ml-list")
        self.offer(self.values, value)

    def offer(self, values: Iterable[Any], value: Any) -> None:
        """Change the list of numbers, and the value."""
        words = [v for v in self.values if isinstance(v, str)]
        numbers = sorted({0 + v for v in (*values, value) if v not in words})
        labelled = [(f"{v:.10g}" if v else self._zero, v) for v in numbers]
        self.values = [*words, *numbers]
        with self.hold_trait_notifications():  # or new options would first move it to the start
            self.options = [(word, word) for word in words] + labelled
        self.value = value

    def read(self, text: str) -> Any:
        """The value that typed text means. A count may be up to ten times the largest on offer."""
        if text in settings_of(self):
            return settings_of(self)[text]
        number, top = float(text), self.values[-1]
        if not np.isfinite(number) or number < 0 <= min(v for v in self.values if v != "local"):
            raise ValueError(text)
        return min(round(number), 10 * top) if isinstance(top, int) else number


class Choice(widgets.Box):
    """A switch for each method. `value` holds those that are on."""

    value = traitlets.Tuple()

    def __init__(self, methods: Sequence[Method], chosen: Sequence[Method]) -> None:
        self.switches = {method: switch(method.title, "") for method in dict.fromkeys(methods)}
        super().__init__(list(self.switches.values()))
        self.add_class("ml-group")
        self.value = tuple(chosen)
        for method, button in self.switches.items():
            button.observe(lambda change, method=method: self._toggle(method, change.new), "value")

    def _toggle(self, method: Method, on: bool) -> None:
        if on != (method in self.value):
            others = tuple(m for m in self.value if m != method)
            self.value = (*others, method) if on else others

    @traitlets.validate("value")
    def _as_methods(self, proposal: Any) -> tuple[Method, ...]:
        return tuple(as_methods(proposal.value))

    @traitlets.observe("value")
    def _show(self, change: Any) -> None:
        for method, button in self.switches.items():
            button.value = method in self.value


class Axes(widgets.Box):
    """Menus for the axes shown when d > 3. `value` holds two or three numbers, counted from 1."""

    value = traitlets.Tuple(default_value=(1, 2, 3))

    def __init__(self) -> None:
        super().__init__([menu(label, range(4)) for label in ("axes x", "y", "z")])
        self.add_class("ml-group").add_class("ml-axes")
        self._d, self._busy = 0, False
        self.limit(3)
        for child in self.children:
            child.observe(self._read, "value")

    def within(self, d: int) -> tuple[int, ...]:
        """The chosen axes, or the first ones if a picture of d axes lacks any of those."""
        return (1, 2, 3)[: len(self.value)] if max(self.value) > d > 3 else self.value

    def limit(self, d: int) -> None:
        """Offer the axes from 1 to d. Up to 3, a picture shows them all, and the menus hide."""
        (self.add_class if d > 3 else self.remove_class)("ml-needed")
        if (d := max(d, 3)) != self._d:
            self._d = d
            self._show()

    @traitlets.observe("value")
    def _show(self, change: Any = None) -> None:
        self.value = self.within(self._d)
        numbers = [(str(axis), axis) for axis in range(1, max(self._d, *self.value) + 1)]
        self._busy = True
        for i, (child, axis) in enumerate(zip(self.children, (*self.value, 0, 0), strict=False)):
            child.options = [("none", 0), *numbers] if i else numbers
            child.value = axis
        self._busy = False

    def _read(self, change: Any) -> None:
        if not self._busy:
            self.value = tuple(child.value for child in self.children if child.value)
