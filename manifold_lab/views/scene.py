"""The settings of a figure."""

from copy import deepcopy
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from ..checks import check_int, listing
from ..datasets.dataset import Dataset
from ..graph import DEFAULT_K, Graph
from ..methods.result import Embedding
from ..methods.table import Method, find_method
from .results import PARAMETERS, shared_graph, shared_result


@dataclass(frozen=True)
class Scene:
    """What a figure shows. A panel reads the settings, and asks for `graph` or `result(method)`.

    `scene[name]` is the value of any setting: a method's parameter, or a lesson's own slider.
    """

    data: Dataset
    k: int = DEFAULT_K
    d: int = 2
    radius: float | None = None  # replaces k
    metric: str = "euclidean"
    curvature: bool = False
    independent_axes: bool = False
    axes: tuple[int, ...] = (1, 2, 3)  # those shown when d > 3
    edges: bool = False
    thumbnails: bool = False
    distortion: bool = False
    show_distances: bool = False  # in place of each embedding
    color_by: Any = None  # a column, or "neighbours kept"; None for the data's own colour
    picked: tuple[int, ...] = ()  # the rows last clicked on
    parameters: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, data: Dataset, **values: Any) -> "Scene":
        """A scene from named values. Those that are not fields become its parameters."""
        own = {f.name: values.pop(f.name) for f in fields(cls) if f.name in values}
        own |= {name: tuple(own[name]) for name in ("axes", "picked") if name in own}
        for row in own.get("picked", ()):
            check_int("picked", row, -len(data), len(data) - 1, ", the position of a row")
        return cls(data, **own, parameters=tuple(sorted(values.items())))

    def __getitem__(self, name: str) -> Any:
        values = {f.name: getattr(self, f.name) for f in fields(self)[1:-1]} | dict(self.parameters)
        if name not in values and name not in PARAMETERS:
            raise KeyError(f"There is no setting called {name!r}. There are {listing(values, 99)}.")
        return values.get(name)

    @property
    def rule(self) -> str:
        """The neighbour rule, in words."""
        rule = f"K = {self.k}" if self.radius is None else f"radius = {self.radius:.3g}"
        return rule if self.metric == "euclidean" else f"{rule}, {self.metric}"

    @cached_property
    def graph(self) -> Graph:
        """The neighbour graph: a copy of your own."""
        return deepcopy(shared_graph(self))

    def result(self, method: str | Method) -> Embedding:
        """A copy of the method's result; by `embed_pieces` if the graph is in pieces."""
        method = find_method(method) if isinstance(method, str) else method
        return deepcopy(shared_result(self, method)[0])
