"""A scene's graph and its methods' results. Every figure shares these, so nothing may edit them."""

from collections.abc import Hashable
from copy import deepcopy
from dataclasses import replace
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
from .own import fixed_in, is_ours, roles, run_own

if TYPE_CHECKING:
    from .scene import Scene

TAKEN = {name for method in METHODS.values() for name in method.defaults}  # by our own methods
GEODESICS = WeakValueDictionary[Graph, Array]()  # each lasts as long as a result that holds it


@remembered
def point_rows(data: Dataset) -> Array:
    """The row of the data in which each point of a graph first appears."""
    return first_rows(distinct(data.X)[1])


def graph_key(scene: "Scene") -> Hashable:
    """All that the graph depends on."""
    k = scene.k if scene.radius is None else None
    return scene.data, k, scene.radius, scene.metric, scene.curvature


def shared_graph(scene: "Scene") -> Graph:
    """The neighbour graph."""

    def make(like: Any = None) -> Graph:
        k = scene.k if scene.radius is None else None
        rule: Any = {"radius": scene.radius, "metric": scene.metric, "curvature": scene.curvature}
        return with_warnings(lambda: choose_graph(scene.data, k, **rule, like=like))[0]

    if not scene.curvature:
        return RESULTS.get(graph_key(scene), make)
    like = SUMMARIES.get(("planes", scene.data, scene.metric), make)  # they do not depend on K
    return RESULTS.get(graph_key(scene), lambda: make(like))


def uses_graph(method: Method) -> bool:
    """Whether the method is given the scene's graph, and not just the points."""
    return method.takes("k" if is_ours(method) else "graph")


def result_key(scene: "Scene", method: Method) -> Hashable:
    """All that the method's result depends on."""
    k = scene.k if "k" in roles(method) else None
    source = graph_key(scene) if uses_graph(method) else (scene.data, k)
    return method, source, scene.d, tuple(given_to(method, scene).items())


def shared_result(scene: "Scene", method: Method) -> tuple[Any, tuple[str, ...]]:
    """The method's result, and the warnings that it gave."""
    scene = replace(scene, curvature=scene.curvature or method.curvature)

    def run() -> Embedding:
        given = given_to(method, scene)
        if not is_ours(method):
            graph = deepcopy(shared_graph(scene)) if uses_graph(method) else None
            return run_own(method, scene.data, graph, {"k": scene.k, "d": scene.d}, given)
        if not uses_graph(method):
            return method.function(scene.data, d=scene.d, **given)
        if method.takes_pieces:
            return method.function(shared_graph(scene), d=scene.d, **given)
        function = _isomap if method.function is isomap else method.function
        return embed_pieces(function, shared_graph(scene), d=scene.d, **given)

    return RESULTS.get(result_key(scene, method), lambda: with_warnings(run))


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
        values = {name: value for name, value in values.items() if name not in TAKEN}
        values["metric"] = None if scene.metric == "euclidean" else scene.metric
    free = method.defaults.keys() - fixed_in(method.function).keys()
    return {name: value for name, value in values.items() if name in free and value is not None}
