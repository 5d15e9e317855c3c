"""The panels that show points: the input, its true coordinates, and each embedding."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from scipy import sparse

from ..checks import Array
from ..curvature.graph import CurvatureGraph
from ..diagnostics.scores import short_circuits
from ..methods.table import Method
from ..numerics.batches import centred_and_scaled
from ..views.own import uses_graph
from ..views.scene import SUMMARIES, Scene
from .cloud import Camera, Cloud, draw_points
from .images import draw_thumbnails
from .style import BLUE, INK, ORANGE, RED, colors_of


@dataclass(frozen=True)
class Drawn:
    """What a panel reports: its words, and its cloud if it drew one point for each row."""

    title: str = ""
    caption: str = ""
    cloud: Cloud | None = None
    notes: tuple[str, ...] = ()
    failed: bool = False


@dataclass(frozen=True)
class Panel:
    """One part of a figure. `draw` raises a ValueError if the settings do not suit it."""

    name: str
    draw: Callable[[Axes, Scene, Camera], Drawn]
    method: Method | None = None
    ticks: bool = False  # it uses ordinary axes, and needs margins for their labels

    @property
    def picks(self) -> bool:
        """Whether it may show the points that were clicked on."""
        return self.ticks or self.name in ("path", "flat_path", "weights")

    def moves(self, scene: Scene) -> bool:
        """Whether it depends on more than the data. The bare input is not redrawn for each K."""
        bare = not (scene.edges or scene.curvature or scene.picked)
        return not (bare and self.draw in (input_panel, truth_panel))


def colors(scene: Scene) -> tuple[Array, dict[str, Array]]:
    """The colour of each row, the same in every panel, and the legend."""
    return SUMMARIES.get(("colors", scene.data), lambda: colors_of(scene.color))


def input_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """The data itself, or its first three principal components."""
    cloud, (n, m) = draw_points(ax, scene.outline, colors(scene)[0], camera), scene.data.X.shape
    cloud.mark(scene.picked[-1:], INK, mfc="white")
    caption = f"{n:,} points in {m}-D" + (", seen by PCA" if m > 3 else "")
    return Drawn(scene.data.name, draw_graph(cloud, scene) or caption, cloud)


def truth_panel(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
    """The true coordinates: the answer that the methods are looking for."""
    if scene.data.truth is None:
        raise ValueError(f"{scene.data.name} has no true coordinates.")
    cloud = draw_points(ax, centred_and_scaled(scene.data.truth[:, :3]), colors(scene)[0], camera)
    return Drawn("True coordinates", draw_graph(cloud, scene), cloud)


def method_panel(method: Method) -> Panel:
    """The panel of one method's embedding."""

    def draw(ax: Axes, scene: Scene, camera: Camera) -> Drawn:
        picture = scene.picture(method)
        d, words = picture.Y.shape[1], [picture.score]
        shown = [axis - 1 for axis in scene.axes if 1 <= axis <= d] if d > 3 else list(range(d))
        if not shown:
            raise ValueError(f"axes={scene.axes}: choose axes from 1 to {d}.")
        if d > 3 or picture.columns:
            numbers = [(picture.columns or range(d))[axis] + 1 for axis in shown]
            words.append("axes " + ", ".join(map(str, numbers)))
        for name, value in scene.parameters:
            if value is not None and method.defaults.get(name, value) != value:
                words += [f"{name} = {value}"] * method.is_ours
        if len(shown) == 1:
            words.append("height is jitter")
        Y = picture.Y[:, shown]  # in 3-D the second axis points up, as it does in 2-D
        cloud = draw_points(ax, Y[:, [0, 2, 1]] if len(shown) == 3 else Y, colors(scene)[0], camera)
        if scene.thumbnails and scene.data.image_shape:
            draw_thumbnails(cloud, scene.data, colors(scene)[0])
        if uses_graph(method):
            draw_graph(cloud, scene, everything=False)
        rule = f"{scene.rule}, " if uses_graph(method) else ""
        return Drawn(f"{method.title}, {rule}d = {d}", " · ".join(words), cloud, picture.notes)

    return Panel(method.title, draw, method)


def draw_graph(cloud: Cloud, scene: Scene, everything: bool = True) -> str:
    """Draw the edges that the scene asks for, or only its short circuits. Say what was drawn."""
    if not (scene.edges or (scene.curvature and everything)):
        return ""
    graph, words = scene.graph, []

    def stress(pairs: Array, color: str) -> None:  # bold for a few edges, and fine for many
        width = float(np.clip(6 / np.sqrt(len(pairs) + 1), 0.4, 2))
        cloud.join(scene.rows[_some(pairs, 500)], color, width, zorder=4)

    if scene.edges and everything:
        pairs = np.column_stack(sparse.triu(graph.undirected).coords)
        cloud.join(scene.rows[_some(pairs, 8000)], INK, 0.4 if len(pairs) > 200 else 1.2, alpha=0.4)
        words.append(f"{len(pairs):,} edges")
        cloud.shrink()
        if graph.n_pieces > 1:
            apart = graph.pieces != np.bincount(graph.pieces).argmax()
            cloud.mark(scene.rows[apart], BLUE, 4, mew=0.8)
            words.append(f"{graph.n_pieces} pieces (blue: not in the largest)")
    if isinstance(graph, CurvatureGraph) and everything:
        stress(graph.cut, ORANGE)
        words.append(f"{len(graph.cut):,} {'cut' if words else 'edges cut'} (orange)")
    if scene.edges and scene.data.truth is not None:
        stress(wrong := short_circuits(graph, scene.data.truth), RED)
        words.append(f"{len(wrong):,} short circuit{'s' * (len(wrong) != 1)} (red)")
    return " · ".join(words)


def _some(pairs: Array, most: int) -> Array:
    """At most so many of the edges: more would only blacken the picture."""
    return pairs[:: len(pairs) // most + 1]
