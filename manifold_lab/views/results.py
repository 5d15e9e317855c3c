"""A scene's graph and its methods' results. Every figure shares these, so nothing may edit them."""

from collections.abc import Hashable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from ..checks import Array
from ..curvature.choice import choose_graph
from ..datasets.dataset import Dataset
from ..graph import Graph, distinct, first_rows
from ..methods.isomap import IsomapResult, isomap
from ..methods.mds import classical_scaling
from ..methods.pieces import embed_pieces
from ..methods.result import Embedding
from ..methods.table import METHODS, Method
from .cache import RESULTS, SUMMARIES, remembered, with_warnings
from .own import fixed_in, is_ours, roles, run_own, uses_graph

if TYPE_CHECKING:
    from .scene import Scene

# What our own panels and methods may be given. Unset, each is None, which means their default.
PARAMETERS = {"mode", "stops"}.union(*(method.defaults for method in METHODS.values()))
GEODESICS = WeakValueDictionary[Graph, Array]()  # each lasts as long as a result that holds it


@remembered
def point_rows(data: Dataset) -> Array:
    """The row of the data in which each point of a graph first appears."""
    return first_rows(distinct(data.X)[1])


def graph_key(scene: "Scene") -> tuple[Any, ...]:
    """All that the graph depends on."""
    k = scene.k if scene.radius is None else None
    return scene.data, k, scene.radius, scene.metric, scene.curvature


def shared_graph(scene: "Scene") -> Graph:
    """The neighbour graph."""
    return _graph_and_warnings(scene)[0]


def _graph_and_warnings(scene: "Scene") -> tuple[Graph, tuple[str, ...]]:
    key = data, k, radius, metric, curvature = graph_key(scene)
    choose = partial(choose_graph, data, k, radius=radius, metric=metric, curvature=curvature)
    # The tangent planes do not depend on K, so every curvature graph takes them from the first.
    planes = "planes", data, metric
    like = SUMMARIES.get(planes, lambda: with_warnings(choose)[0]) if curvature else None
    return RESULTS.get(key, lambda: with_warnings(partial(choose, like=like)))


def result_key(scene: "Scene", method: Method) -> Hashable:
    """All that the method's result depends on."""
    k = scene.k if "k" in roles(method) else None
    source = graph_key(scene) if uses_graph(method) else (scene.data, k)
    return method, source, scene.d, tuple(given_to(method, scene).items())


def shared_result(scene: "Scene", method: Method) -> tuple[Any, tuple[str, ...]]:
    """The method's result, and the warnings that it gave."""
    scene = replace(scene, curvature=scene.curvature or method.curvature)

    def make() -> tuple[Embedding, tuple[str, ...]]:
        graph, about_graph = _graph_and_warnings(scene) if uses_graph(method) else (None, ())
        result, notes = with_warnings(_run, method, scene, graph)
        return result, about_graph + notes

    return RESULTS.get(result_key(scene, method), make)


def _run(method: Method, scene: "Scene", graph: Graph | None) -> Embedding:
    given = given_to(method, scene)
    if not is_ours(method):
        return run_own(method, scene.data, deepcopy(graph), {"k": scene.k, "d": scene.d}, given)
    if graph is None or method.takes_pieces:
        return method.function(scene.data if graph is None else graph, d=scene.d, **given)
    function = _isomap if method.function is isomap else method.function
    return embed_pieces(function, graph, d=scene.d, **given)


def _isomap(graph: Graph, d: int) -> IsomapResult:
    """Isomap, which at a second d starts from the shortest paths that it found at the first."""
    if (D := GEODESICS.get(graph)) is None:
        result = isomap(graph, d=d)
        GEODESICS[graph] = result.D
        return result
    eigenvalues, Y = classical_scaling(D, d)
    return IsomapResult.from_graph(graph, Y, eigenvalues, D=D)


def given_to(method: Method, scene: "Scene") -> dict[str, Any]:
    """The parameters that the method gets. A student's gets the metric, and the student's own."""
    values = dict(scene.parameters)
    if not is_ours(method):
        values = {name: value for name, value in values.items() if name not in PARAMETERS}
        values["metric"] = None if scene.metric == "euclidean" else scene.metric
    free = method.defaults.keys() - fixed_in(method.function).keys()
    return {name: value for name, value in values.items() if name in free and value is not None}
