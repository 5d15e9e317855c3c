"""The view of a method's answer: its coordinates, turned to hold still, and their score."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..checks import Array, Refusal, listing
from ..diagnostics.axes import independent_axes
from ..diagnostics.scores import neighbors_kept_by_point, truth_error
from ..graph import DEFAULT_K, Graph
from ..methods.pieces import PiecesResult
from ..methods.table import Method
from ..methods.tsne import TSNEResult
from ..numerics.batches import centred_and_scaled
from .cache import SUMMARIES
from .clouds import cloud, joined, with_short_circuits, with_thumbnails
from .colors import KEPT, shades
from .distortion import distances_view, with_ellipses
from .marks import View
from .orientation import facing
from .own import is_ours, roles, uses_graph
from .results import given_to, graph_key, point_rows, result_key, shared_graph, shared_result
from .scene import Scene

UNROLLED = 0.05  # the error below which a picture looks like the truth
SPARE_AXES = 7  # "New axes only" chooses among so many more; d = 1, 2 and 3 share one solution
SNAPSHOTS = 20  # of a descent: enough for a smooth film


class Layout(NamedTuple):
    """One method's answer, ready to draw."""

    Y: Array
    score: str
    notes: tuple[str, ...]
    columns: tuple[int, ...]  # the eigenvectors used, if they were chosen
    path: Array | None  # earlier states of Y, if it came from a descent


def method_view(method: Method, scene: Scene) -> View:
    """The method's embedding, with whatever the switches add to it."""
    scene = replace(scene, curvature=scene.curvature or method.curvature)
    layout = layout_of(scene, method)
    d, words = layout.Y.shape[1], [layout.score]
    rule = scene.rule if uses_graph(method) else f"K = {scene.k}" if "k" in roles(method) else ""
    title = ", ".join(filter(None, [method.title, rule, f"d = {d}"]))
    if scene.show_distances:
        return replace(distances_view(layout.Y, scene), title=title, notes=layout.notes)
    shown = [axis - 1 for axis in scene.axes if 1 <= axis <= d][:3] if d > 3 else list(range(d))
    if not shown:
        raise Refusal(f"axes={scene.axes}: choose axes from 1 to {d}.")
    if d > 3 or layout.columns:
        words.append("axes " + listing((layout.columns or range(d))[axis] + 1 for axis in shown))
    for name, value in given_to(method, scene).items():
        if value != method.defaults[name] and is_ours(method):
            words.append(f"{name} = {value}")
    if method.curvature:
        words.append("curvature graph")
    if len(shown) == 1:
        words.append("height is jitter")
    colors = shades(_kept(scene, layout.Y), 0, 1)[0] if scene.color_by == KEPT else None
    view = cloud(layout.Y[:, shown], title, joined(*words), colors)
    path = layout.path[..., shown] if layout.path is not None and len(shown) > 1 else None
    view = replace(view, notes=layout.notes, path=path)
    if scene.thumbnails:
        view = with_thumbnails(view, scene.data)
    if scene.distortion and len(shown) > 1:
        view = with_ellipses(view, _judging_graph(Scene(scene.data), curvature=True))
    return with_short_circuits(view, scene) if uses_graph(method) else view


def method_key(method: Method, scene: Scene) -> Hashable:
    """All that the method's view depends on."""
    switches = scene.edges, scene.thumbnails, scene.distortion, scene.color_by == KEPT
    distances = graph_key(scene) if scene.show_distances else None
    return _layout_key(scene, method), scene.axes, switches, distances


def layout_of(scene: Scene, method: Method) -> Layout:
    """The method's Y, of about unit size and facing the data's reference, with its score."""
    return SUMMARIES.get(_layout_key(scene, method), lambda: _layout(scene, method))


def _judging_graph(scene: Scene, curvature: bool = False) -> Graph:
    """The neighbours by which pictures are judged. They stay the same as K moves."""
    k = min(DEFAULT_K, max(1, len(point_rows(scene.data)) // 4))
    return shared_graph(Scene(scene.data, k, metric=scene.metric, curvature=curvature))


def _layout_key(scene: Scene, method: Method) -> Hashable:
    choose = scene.independent_axes and method.repeats
    return result_key(scene, method), scene.metric, choose


def _layout(scene: Scene, method: Method) -> Layout:
    choose = scene.independent_axes and method.repeats
    choose = choose and not (uses_graph(method) and shared_graph(scene).n_pieces > 1)
    wide = max(scene.d, min(max(scene.d, 3) + SPARE_AXES, len(point_rows(scene.data)) - 1))
    result, notes = shared_result(replace(scene, d=wide) if choose else scene, method)
    columns = tuple(independent_axes(result.Y, scene.d)) if choose else ()
    Y = centred_and_scaled(result.Y[:, columns or slice(None)])
    turn = facing(Y, scene.data, rotate="k" in roles(method) and Y.shape[1] <= 3)
    if isinstance(result, PiecesResult):
        sizes, turn = [len(piece) for piece in result.members], np.eye(Y.shape[1])
        notes = (
            f"The graph is in {len(sizes)} pieces (sizes {listing(sizes)}). Each is embedded "
            "alone and laid beside the others: the gaps between them mean nothing.",
            *notes,
        )
    if not getattr(result, "rigid", True):
        notes = ("No rigid map does better than Isomap's picture, so that is shown.", *notes)
    path = _descent(result) @ turn if isinstance(result, TSNEResult) and is_ours(method) else None
    return Layout(Y @ turn, _score(scene, method, Y @ turn), notes, columns, path)


def _descent(result: TSNEResult) -> Array:
    """Y at some steps of the descent, each made as large as it is at the end."""
    steps = np.linspace(0, len(result.path) - 1, SNAPSHOTS).round().astype(int)
    states = np.array([centred_and_scaled(Y[result.graph.index]) for Y in result.path[steps]])
    sizes = np.abs(states).max(axis=(1, 2), keepdims=True)
    return states * sizes[-1] / sizes


def _score(scene: Scene, method: Method, Y: Array) -> str:
    """The score, and what it is of where that is not simply the picture."""
    truth, d = scene.data.truth, Y.shape[1]
    if truth is None or d < truth.shape[1]:
        return f"{KEPT} {_kept(scene, Y).mean():.0%}" + (f" by all {d} axes" if d > 3 else "")
    error = truth_error(Y, truth, "similarity" if method.keeps_distances else "affine")
    words = f"{error:.1%}" if error < UNROLLED else f"{error:.0%}" if error < 1.005 else "over 100%"
    if d > truth.shape[1]:  # the fit may throw whole axes away, so Y need not look unrolled
        return f"error {words} in the best {truth.shape[1]}-D view of {d} axes"
    return f"error {words}: unrolled" if error < UNROLLED else f"error {words}"


def _kept(scene: Scene, Y: Array) -> Array:
    return neighbors_kept_by_point(graph := _judging_graph(scene), Y)[graph.index]
