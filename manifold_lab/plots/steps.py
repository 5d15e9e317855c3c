"""The panels that show a method's steps: its matrices, its spectrum, a path, a point's weights."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from scipy.sparse.csgraph import dijkstra

from ..checks import Array, check_dense
from ..methods.eigenmaps import affinities, laplacian
from ..methods.isomap import shortest_path
from ..methods.lle import alignment_matrix, reconstruction_weights
from ..methods.mds import classical_scaling
from ..methods.table import find_method
from ..numerics.batches import centred_and_scaled, unit_of
from ..views.scene import Scene
from .cloud import Camera, Cloud, draw_points
from .images import draw_matrix
from .panels import Drawn, colors, draw_graph
from .style import BLUE, FAINT, INK, RED

TAG = {"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 0.5}


def matrix_panel(letter: str, ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """One of the intermediates, with its rows and columns in order along the surface."""
    graph = scene.graph
    if letter == "D":
        whole = graph.n_pieces == 1
        draw_matrix(ax, _geodesics(scene) if whole else dijkstra(graph.undirected), scene.order)
        return Drawn("D: geodesics", "dark is near" if whole else "grey: no path")
    if letter in ("W", "A"):
        W = reconstruction_weights(graph, scene["reg"] or 1e-3)
        M, title = (
            (W, "W: LLE's weights") if letter == "W" else (alignment_matrix(W), "A: alignment")
        )
    else:
        W = affinities(graph, scene["sigma"])
        M, title = (laplacian(W), "L: Laplacian") if letter == "L" else (W, "W: affinities")
    draw_matrix(ax, M, scene.order)
    return Drawn(title, f"{M.nnz / len(graph) ** 2:.1%} filled · blue < 0 < red")


def spectrum_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """The top eigenvalues of B and the bottom ones of A and L. Those in use are blue."""
    wider = replace(scene, d=min(max(scene.d, 8), len(scene.graph) - 1))
    if scene.graph.n_pieces > 1:
        top = wider.result("isomap").eigenvalues
    else:
        D = _geodesics(scene)
        top = classical_scaling(D / unit_of(D[0]), wider.d)[0]
    spectra = {"B": top, "A": wider.result("lle").eigenvalues}
    spectra["L"] = wider.result("laplacian_eigenmaps").eigenvalues
    x, bars = np.arange(wider.d), []
    for row, (letter, values) in enumerate(spectra.items()):
        floor = 2.4 - 1.2 * row
        heights = 0.02 + np.nan_to_num(values / (values.max() or 1), posinf=1)
        for left, height in zip(x, floor + heights, strict=True):
            bars.append([(left, floor), (left + 0.8, floor), (left + 0.8, height), (left, height)])
        ax.text(-0.8, floor + 0.4, letter, ha="center", size=13, color=INK, weight="bold")
    shades = np.tile(np.where(x < scene.d, BLUE, FAINT), 3).tolist()
    ax.add_collection(PolyCollection(list(np.array(bars)), facecolors=shades), autolim=False)
    ax.set(xlim=(-1.6, wider.d), ylim=(-0.05, 3.5), aspect="auto")
    return Drawn("Eigenvalues", "top of B · bottom of A and L")


def filling_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """D while the shortest-path rule fills it in: paths may pass only the first `stops` points."""
    n = len(scene.graph)
    check_dense(n)
    D, stops = scene.graph.undirected.toarray(), min(scene["stops"] or 0, n)
    D[D == 0] = np.inf
    np.fill_diagonal(D, 0)
    for via in range(stops):
        np.minimum(D, D[:, via, None] + D[via], out=D)
    draw_matrix(ax, D, scene.order)
    known = (np.isfinite(D).sum() - n) / (n * n - n)
    return Drawn(
        f"D, through {stops} of {n} points", f"{known:.0%} of pairs have a path · grey: none"
    )


def path_panel(on: str, ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """The shortest path between the last two points clicked, on the input or on Isomap's Y."""
    graph, D = scene.graph, _geodesics(scene)
    P, unit = centred_and_scaled(graph.points), unit_of(graph.points - graph.points.mean(axis=0))
    i = scene.order[len(graph) // 4]  # until two are picked, the pair with the longest detour
    truth = None if scene.data.truth is None else centred_and_scaled(scene.data.truth[scene.rows])
    along = D[i] if truth is None else np.linalg.norm(truth - truth[i], axis=1)
    j = np.argmax(along / (np.linalg.norm(P - P[i], axis=1) + 0.3))
    i, j = [i, j, *graph.index[list(scene.picked)]][-2:]
    if on == "input":
        cloud = _pale(ax, scene, scene.outline, camera)
        title = "Click two points"
        caption = (
            f"path {D[i, j]:.3g} (red) · straight line {unit * np.linalg.norm(P[i] - P[j]):.3g}"
        )
    else:
        Y = replace(scene, d=2).result("isomap").Y[scene.rows]
        cloud = _pale(ax, scene, replace(scene, d=2).picture(find_method("isomap")).Y, camera)
        title = f"Isomap, {scene.rule}, d = 2"
        caption = f"straight line here {unit * np.linalg.norm((Y[i] - Y[j]) / unit):.3g}"
    path = scene.rows[shortest_path(graph, int(i), int(j))]
    cloud.join(np.column_stack([path[:-1], path[1:]]), RED, 2.5, zorder=5, solid_capstyle="round")
    cloud.join(path[[0, -1]], INK, 1.5, linestyle="--", zorder=5)
    cloud.mark(path[[0, -1]], INK, mfc="white")
    return Drawn(title, caption, cloud)


def weights_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """The last point clicked, among its neighbours, each labelled with its weight in LLE."""
    graph = scene.graph
    i = graph.index[scene.picked[-1]] if scene.picked else scene.order[len(graph) // 2]
    row = reconstruction_weights(graph, scene["reg"] or 1e-3)[[i]]
    offsets = graph.offsets(np.array([i]), row.indices[None])[0]
    offsets = offsets / unit_of(offsets)
    flat = np.pad(offsets @ np.linalg.svd(offsets, full_matrices=False)[2][:2].T, [(1, 0), (0, 1)])
    cloud = draw_points(ax, flat[:, :2])
    ax.set(xlim=np.multiply(ax.get_xlim(), 1.15), ylim=np.multiply(ax.get_ylim(), 1.15))
    labelled = np.zeros((1, 3))
    for j, weight in sorted(enumerate(row.data, 1), key=lambda pair: -abs(pair[1])):
        color = RED if weight > 0 else BLUE
        cloud.join([0, j], color, 0.3 + 5 * abs(weight) / np.abs(row.data).max(), alpha=0.6)
        cloud.mark([j], color, mfc=color, size=5)
        if np.linalg.norm((labelled - flat[j]) * [0.5, 1, 0], axis=1).min() > 0.07 * np.ptp(flat):
            ax.annotate(
                f"{weight:.2f}",
                tuple(flat[j, :2]),
                (0, 5),
                textcoords="offset points",
                ha="center",
                zorder=6,
                bbox=TAG,
            )
            labelled = np.vstack([labelled, flat[j]])
    cloud.mark([0], INK, mfc="white", size=10)
    miss = np.linalg.norm(row.data @ offsets) / np.linalg.norm(offsets, axis=1).max()
    return Drawn(f"Weights of point {scene.rows[i]}", f"they miss it by {miss:.2%} of the radius")


def mode_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """Eigenvector number `mode` of L, painted on the data. The constant one is number 0."""
    mode = scene["mode"] or 1
    scene.graph.check_connected()
    result = replace(scene, d=max(mode, min(12, len(scene.graph) - 1))).result(
        "laplacian_eigenmaps"
    )
    y = result.Y[:, mode - 1]
    cloud = _painted(ax, scene, y / np.abs(y).max(), camera)
    return Drawn(f"Eigenvector {mode} of L", f"λ = {result.eigenvalues[mode - 1]:.3g}", cloud)


def curvature_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """The Gaussian curvature, painted on the data, on the scale of a sphere of the data's size."""
    graph: Any = replace(scene, curvature=True).graph
    radius = np.linalg.norm(graph.points - graph.points.mean(axis=0), axis=1).mean()
    scale = max(np.percentile(np.abs(graph.curvature), 90), radius**-2.0)
    cloud = _painted(ax, scene, graph.curvature[graph.index] / scale, camera)
    caption = f"median {np.median(graph.curvature):.3f} · blue −{scale:.2g}, red +{scale:.2g}"
    return Drawn("Gaussian curvature", caption, cloud)


def _geodesics(scene: Scene) -> Array:
    scene.graph.check_connected()
    return scene.result("isomap").D  # type: ignore[attr-defined]


def _pale(ax: Axes, scene: Scene, P: Array, camera: Camera) -> Cloud:
    cloud = draw_points(ax, P, 0.3 + 0.7 * colors(scene)[0], camera)
    draw_graph(cloud, scene)
    return cloud


def _painted(ax: Axes, scene: Scene, values: Array, camera: Camera) -> Cloud:
    return draw_points(ax, scene.outline, colormaps["coolwarm"](0.5 + values / 2), camera)
