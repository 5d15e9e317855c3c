"""Every control that a live figure can have. Each has a name and a `value`."""

from collections.abc import Iterable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from ..datasets.catalog import PICTURES, SURFACES
from ..graph import DEFAULT_K
from ..methods.kernel_pca import KERNELS
from ..methods.table import METHODS, Method
from ..views.own import as_methods

OWN = "your data"
SWITCHES = {
    "edges": ("Graph", "Draw the neighbour graph, with short circuits in red"),
    "matrices": ("Matrices", "Show D, W, A, L and their eigenvalues"),
    "curvature": ("Curvature", "Cut the edges that leave the surface, and unroll each patch"),
    "independent_axes": ("New axes only", "Skip eigenvectors that earlier ones predict"),
    "thumbnails": ("Pictures", "Draw the samples' pictures on the embeddings"),
    "normalized": ("Normalised", "Eigenmaps solves L y = λ diag(degrees) y"),
    "use_radius": ("Radius, not K", "Neighbours are all the points within a radius"),
}


def make_controls(methods: Sequence[Method], own_data: bool) -> dict[str, Any]:
    """All the controls, at their defaults."""
    names = [OWN] * own_data + [*SURFACES, *PICTURES]
    titles = [name.replace("_", " ").capitalize().replace("Usps", "USPS digits") for name in names]
    noises = [0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1.0]
    return {
        "k": slider("K", 1, 50, DEFAULT_K, width=400),
        "d": slider("d", 1, 10, 2, width=260),
        "radius": Ladder("radius", [1.0], 1.0, width=400),
        "axes": Axes(),
        **{name: switch(*words) for name, words in SWITCHES.items()},
        "data": menu("data", list(zip(titles, names, strict=True))),
        "n": Ladder("N", [200, 300, 500, 800, 1000, 1500, 2000, 3000], 1000),
        "noise": Ladder("noise", noises, 0.0),
        "seed": slider("sample", 0, 20, 0),
        "methods": Choice([*METHODS.values(), *methods], methods),
        "reg": Ladder("reg", rungs(1e-10, 1, 21), 1e-3),
        "sigma": Ladder("sigma", [0], 0, zero="default"),
        "kernel": menu("kernel", KERNELS),
        "degree": slider("degree", 1, 10, 3),
        "alpha": slider("alpha", 0.0, 1.0, 1.0),
        "t": Ladder("t", [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024], 1),
        "landmarks": Ladder("landmarks", [4, 6, 10, 20, 50, 100, 200], 50),
        "mode": slider("mode", 1, 12, 1),
        "stops": slider("stops", 0, 200, 0, width=400),
    }


def preset(control: Any, value: Any) -> None:
    """Set a control, widening its range if need be."""
    try:
        if isinstance(control, Ladder):
            control.offer([*control.rungs, value], value)
        elif hasattr(control, "max"):
            control.max = max(control.max, value)
        control.value = value
    except (TypeError, traitlets.TraitError):
        name = getattr(control, "description", "axes")
        raise ValueError(f"{name} cannot be {value!r}: try one like {control.value!r}.") from None


def _look(width: int) -> dict[str, Any]:
    layout = {"width": f"{width}px", "margin": "2px 8px"}
    return {"layout": layout, "style": {"description_width": "initial"}}


def slider(label: str, low: float, high: float, value: float, width: int = 240) -> Any:
    """A slider over whole numbers if both ends are ints; else over 100 steps."""
    if isinstance(low, int) and isinstance(high, int):
        return widgets.IntSlider(value, min=low, max=high, description=label, **_look(width))
    span = {"min": low, "max": high, "step": (high - low) / 100}
    return widgets.FloatSlider(value, description=label, **span, **_look(width))


def switch(label: str, tooltip: str) -> widgets.ToggleButton:
    """A button that stays down, and is coloured while it is."""
    button = widgets.ToggleButton(description=label, tooltip=tooltip, layout={"width": "auto"})
    widgets.dlink((button, "value"), (button, "button_style"), lambda on: "primary" if on else "")
    return button


def menu(label: str, options: Sequence[Any], width: int = 220) -> widgets.Dropdown:
    """A drop-down list."""
    return widgets.Dropdown(options=options, description=label, **_look(width))


def rungs(low: float, high: float, count: int) -> list[float]:
    """Round numbers in equal ratios."""
    return [float(f"{value:.2g}") for value in np.geomspace(low, high, count)]


class Ladder(widgets.SelectionSlider):
    """A slider over a list of numbers. `zero` is what it calls 0."""

    def __init__(
        self, label: str, values: Iterable[Any], value: Any, width: int = 240, zero: str = "0"
    ) -> None:
        self._zero = zero
        super().__init__(options=[("", value)], description=label, **_look(width))
        self.offer(values, value)

    def offer(self, values: Iterable[Any], value: Any) -> None:
        """Change the list, and the value."""
        self.rungs = sorted({*values, value})
        self.options = [(f"{v:g}" if v else self._zero, v) for v in self.rungs]
        self.value = value


class Choice(widgets.Box):
    """A switch for each method. `value` holds those that are on."""

    value = traitlets.Tuple()

    def __init__(self, methods: Sequence[Method], chosen: Sequence[Method]) -> None:
        self.switches = {method: switch(method.title, "") for method in dict.fromkeys(methods)}
        super().__init__(list(self.switches.values()), layout={"flex_flow": "row wrap"})
        self.value = tuple(chosen)
        for method, button in self.switches.items():
            button.observe(lambda change, method=method: self._toggle(method, change.new), "value")

    def _toggle(self, method: Method, on: bool) -> None:
        if on != (method in self.value):
            self.value = tuple(m for m in self.value if m != method) + (method,) * on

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
        super().__init__([menu(label, range(4), 90) for label in ("axes x", "y", "z")])
        self._d, self._busy = 0, False
        self.limit(3)
        for child in self.children:
            child.observe(self._read, "value")

    def limit(self, d: int) -> None:
        """Offer the axes from 1 to d. The menus keep their place on the page when not needed."""
        self.layout.visibility = "visible" if d > 3 else "hidden"
        if (d := max(d, 3)) != self._d:
            self._d = d
            self._show()

    @traitlets.observe("value")
    def _show(self, change: Any = None) -> None:
        if max(self.value) > self._d > 3:
            self.value = (1, 2, 3)[: len(self.value)]
        numbers = [(str(axis), axis) for axis in range(1, max(self._d, *self.value) + 1)]
        self._busy = True
        for i, (child, axis) in enumerate(zip(self.children, (*self.value, 0, 0), strict=False)):
            child.options = [("none", 0)] * (i > 0) + numbers
            child.value = axis
        self._busy = False

    def _read(self, change: Any) -> None:
        if not self._busy:
            self.value = tuple(child.value for child in self.children if child.value)
