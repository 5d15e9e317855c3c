"""Views of a method's steps, drawn on the points: a path, weights, and painted quantities."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import Array, Refusal, check_int
from ..methods.isomap import shortest_path
from ..methods.table import METHODS
from ..numerics.batches import centred_and_scaled, unit_of
from .clouds import cloud, input_places, marked, with_graph
from .colors import as_bytes, row_colors, shades
from .embeddings import layout_of
from .marks import BLUE, INK, PAPER, RED, Mark, Points, Rings, Segments, Text, View
from .matrices import geodesics, lle_weights
from .orientation import order_of
from .results import point_rows, shared_graph, shared_result
from .rows import labels_of
from .scene import Scene

MODES = 12  # found together, so that the slider moves among eigenvectors that are at hand
EXTREME = 1e150  # beyond this, a square is too large or too small for a float
TORN = 0.3  # the strain of a surface that cannot lie flat, such as a sphere


def path_view(flat: bool, scene: Scene) -> View:
    """The shortest path between the last two points clicked, on the input or on Isomap's Y."""
    data, graph, D = scene.data, shared_graph(scene), geodesics(scene)
    rows, P = point_rows(data), centred_and_scaled(graph.points)
    i = order_of(data)[len(graph) // 4]  # until two are picked, the pair with the longest detour
    truth = None if data.truth is None else centred_and_scaled(data.truth[rows])
    along = D[i] if truth is None else np.linalg.norm(truth - truth[i], axis=1)
    j = np.argmax(along / (np.linalg.norm(P - P[i], axis=1) + 0.3))
    i, j = [i, j, *graph.index[list(scene.picked)]][-2:]
    pale = (77 + 0.7 * row_colors(data, scene.color_by)[0]).astype(np.uint8)
    if flat:
        plane, isomap = replace(scene, d=2), METHODS["isomap"]
        Y = shared_result(plane, isomap)[0].Y[rows]
        caption = f"straight line here {np.hypot.reduce(Y[i] - Y[j]):.3g}"
        view = cloud(layout_of(plane, isomap).Y, f"Isomap, {scene.rule}, d = 2", caption, pale)
    else:
        straight = np.hypot.reduce(graph.points[i] - graph.points[j], initial=0)
        caption = f"path {D[i, j]:.3g} (red) · straight line {straight:.3g}"
        view = cloud(input_places(data), "Click two points", caption, pale)
    path = rows[shortest_path(graph, int(i), int(j))]
    return marked(
        replace(with_graph(view, scene), caption=view.caption),
        Segments(np.column_stack([path[:-1], path[1:]]), RED, 2.5),
        Segments(path[None, [0, -1]], INK, 1.5, dashed=True),
        Rings(path[[0, -1]], fill=PAPER),
    )


def weights_view(scene: Scene) -> View:
    """The last point clicked, among its neighbours, each labelled with its weight in LLE."""
    data, graph = scene.data, shared_graph(scene)
    i = graph.index[scene.picked[-1]] if scene.picked else order_of(data)[len(graph) // 2]
    row = lle_weights(scene)[[i]]
    offsets = graph.offsets(np.array([i]), row.indices[None])[0]
    offsets = offsets / unit_of(offsets)
    flat = offsets @ np.linalg.svd(offsets, full_matrices=False)[2][:2].T
    flat = np.pad(flat, [(1, 0), (0, 1)])[:, :2]  # the point itself comes first
    size, colors = np.ptp(flat), [INK, *(RED if weight > 0 else BLUE for weight in row.data)]
    lines, labels, taken = list[Mark](), list[Mark](), [flat[0]]
    for j, weight in sorted(enumerate(row.data, 1), key=lambda pair: -abs(pair[1])):
        width = float(0.3 + 5 * abs(weight) / np.abs(row.data).max())
        lines.append(Segments(np.array([[0, j]]), colors[j], width, alpha=0.6, behind=True))
        if np.linalg.norm((taken - flat[j]) * [0.5, 1], axis=1).min() > 0.07 * size:  # it has room
            labels.append(Text(f"{weight:.2f}", flat[j, 0], flat[j, 1] + 0.05 * size, backed=True))
            taken.append(flat[j])
    miss = np.linalg.norm(row.data @ offsets) / np.linalg.norm(offsets, axis=1).max()
    return View(
        f"Weights of point {labels_of(data)[point_rows(data)[i]]}",
        f"they miss it by {miss:.2%} of the radius",
        Points(flat, as_bytes(colors), linked=False),
        (*lines, Rings(np.array([0]), size=10, fill=PAPER), *labels),
        np.array([flat.min(axis=0) - 0.07 * size, flat.max(axis=0) + 0.07 * size]),
    )


def mode_view(scene: Scene) -> View:
    """Eigenvector number `mode` of L, painted on the data. The constant one is number 0."""
    graph, mode = shared_graph(scene), check_int("mode", scene["mode"] or 1, 1)
    graph.check_connected()
    wider = replace(scene, d=max(mode, min(MODES, len(graph) - 1)))
    result = shared_result(wider, METHODS["laplacian_eigenmaps"])[0]
    y, caption = result.Y[:, mode - 1], f"λ = {result.eigenvalues[mode - 1]:.3g}"
    return _painted(scene, y, np.abs(y).max(), f"Eigenvector {mode} of L", caption)


def curvature_view(scene: Scene) -> View:
    """The Gaussian curvature, painted on the data, on the scale of a sphere of the data's size."""
    graph: Any = shared_graph(replace(scene, curvature=True))
    radius = np.hypot.reduce(graph.points - graph.points.mean(axis=0), axis=1, initial=0).mean()
    if not 1 / EXTREME < radius < EXTREME:
        raise Refusal(f"Curvature goes as 1 / size², and the size is {radius:.0e}. Rescale X.")
    top = max(np.percentile(np.abs(graph.curvature), 90), radius**-2.0)
    caption = f"median {np.median(graph.curvature):z.3f}"
    return _painted(scene, graph.curvature[graph.index], top, "", caption)


def strain_view(scene: Scene) -> View:
    """How far `unfold` had to stretch each patch to lay it flat, painted on the data."""
    shared_graph(replace(scene, curvature=True)).check_connected()
    result = shared_result(scene, METHODS["unfold"])[0]
    strain = result.strain[result.graph.index]
    top, title = max(np.percentile(strain, 95), TORN), f"Strain, {scene.rule}, d = {scene.d}"
    return _painted(scene, strain, top, title, f"mean {strain.mean():.2g}", signed=False)


def _painted(
    scene: Scene, values: Array, top: float, title: str, caption: str, signed: bool = True
) -> View:
    colors, bar = shades(values, -top if signed else 0, top, signed=signed)
    ends = (0, f"{-top if signed else 0:.2g}"), (1, f"{top:.2g}")  # a panel has room for no more
    bar = replace(bar, ticks=ends)
    return replace(cloud(input_places(scene.data), title, caption, colors), key=bar)
