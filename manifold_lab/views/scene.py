"""Settings, and everything that follows from them: computed on demand, and remembered."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..checks import Array, EmbeddingWarning, listing
from ..curvature.graph import curvature_graph
from ..datasets.dataset import Dataset
from ..diagnostics.axes import independent_axes
from ..diagnostics.scores import neighbors_kept, truth_error
from ..graph import DEFAULT_K, Graph, distinct, first_rows, knn_graph, radius_graph
from ..methods.pca import principal_components
from ..methods.pieces import embed_pieces
from ..methods.result import Embedding
from ..methods.table import METHODS, Method, find_method
from ..numerics.batches import centred_and_scaled
from .cache import Cache
from .own import run_own, uses_graph

T = TypeVar("T")
# Two caches, so that large matrices cannot push out the small pictures that were made from them.
RESULTS, SUMMARIES = Cache(20e6), Cache(100e6)


@dataclass(frozen=True)
class Picture:
    """One method's answer, ready to draw."""

    Y: Array
    score: str
    notes: tuple[str, ...]
    columns: tuple[int, ...] = ()  # the eigenvectors used, if they were chosen


@dataclass(frozen=True)
class Scene:
    """What a figure shows. A panel reads the settings, and asks for `graph` or `result(method)`.

    `scene[name]` is the value of a method's parameter or of a lesson's own slider.
    """

    data: Dataset
    k: int = DEFAULT_K
    d: int = 2
    radius: float | None = None  # replaces k
    curvature: bool = False
    independent_axes: bool = False
    axes: tuple[int, ...] = (1, 2, 3)  # those shown when d > 3
    edges: bool = False
    thumbnails: bool = False
    picked: tuple[int, ...] = ()  # the rows last clicked on
    parameters: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, data: Dataset, **values: Any) -> "Scene":
        """A scene from named values. Those that are not fields become its parameters."""
        own = {f.name: values.pop(f.name) for f in fields(cls) if f.name in values}
        own |= {name: tuple(own[name]) for name in ("axes", "picked") if name in own}
        return cls(data, **own, parameters=tuple(sorted(values.items())))

    def __getitem__(self, name: str) -> Any:
        return dict(self.parameters).get(name)

    @property
    def rule(self) -> str:
        """The neighbour rule, in words."""
        return f"K = {self.k}" if self.radius is None else f"radius = {self.radius:.3g}"

    @cached_property
    def graph(self) -> Graph:
        """The neighbour graph."""
        if self.curvature:  # the tangent planes do not depend on K, so fit them once
            plain = replace(self, curvature=False).graph
            like = SUMMARIES.get(("planes", self.data), lambda: curvature_graph(plain))
            return RESULTS.get(self._graph_key, lambda: curvature_graph(plain, like=like))
        rule, size = (knn_graph, self.k) if self.radius is None else (radius_graph, self.radius)
        return RESULTS.get(self._graph_key, lambda: with_warnings(rule, self.data.X, size)[0])

    @property
    def rows(self) -> Array:
        """The row of the data in which each point of the graph first appears."""
        return self._about_data("rows", lambda X: first_rows(distinct(X)[1]))

    @property
    def outline(self) -> Array:
        """The data in at most three dimensions: itself, or its first principal components."""
        return self._about_data(
            "outline",
            lambda X: centred_and_scaled(X if X.shape[1] <= 3 else principal_components(X, 3).Y),
        )

    @property
    def color(self) -> Array:
        """The data's colour, or else its place along its longest axis."""
        return self._reference[:, 0] if self.data.color is None else self.data.color

    @property
    def order(self) -> Array:
        """The graph's points, sorted along the surface."""
        keys = [self._reference[:, 0]]
        if self.data.truth is None:
            keys.append(self.color.astype(str) if self.color.dtype == object else self.color)
        return np.lexsort([key[self.rows] for key in keys])

    def result(self, method: str | Method) -> Embedding:
        """The method's result under these settings; by `embed_pieces` if the graph is in pieces."""
        return self._run(find_method(method) if isinstance(method, str) else method)[0]

    def picture(self, method: Method) -> Picture:
        """The method's Y, turned to face the reference, with its score."""
        choose = self.independent_axes and method.repeats
        return SUMMARIES.get((self._key(method), choose), lambda: self._picture(method, choose))

    def _picture(self, method: Method, choose: bool) -> Picture:
        pieces = method.takes("k") and method.is_ours and self.graph.n_pieces > 1
        columns: tuple[int, ...] = ()
        if choose and not pieces:
            spare = max(self.d, min(self.d + 8, len(self.rows) - 1))
            result, notes = replace(self, d=spare)._run(method)
            columns = tuple(independent_axes(result.Y, self.d))
        else:
            result, notes = self._run(method)
        Y, truth = centred_and_scaled(result.Y[:, columns or slice(None)]), self.data.truth
        if truth is not None and self.d >= truth.shape[1]:
            error = truth_error(Y, truth, "similarity" if method.keeps_distances else "affine")
            score = f"error {error:.1%}: unrolled" if error < 0.05 else f"error {error:.0%}"
            score = "error over 100%" if error > 1.005 else score
        else:
            near = Scene(self.data, k=min(DEFAULT_K, max(1, len(self.rows) // 4))).graph
            score = f"neighbours kept {neighbors_kept(near, Y):.0%}"
        if pieces:
            sizes = listing(np.sort(np.bincount(self.graph.pieces))[::-1])
            notes = (
                f"The graph is in {self.graph.n_pieces} pieces (sizes {sizes}). Each is embedded "
                "alone and laid beside the others: the gaps between them mean nothing.",
                *notes,
            )
        else:
            Y = _facing(Y, self._reference, rotate=method.takes("k") and Y.shape[1] <= 3)
        return Picture(Y, score, notes, columns)

    def _run(self, method: Method) -> tuple[Embedding, tuple[str, ...]]:
        def run() -> Embedding:
            given = dict(self._given(method))
            if not method.is_ours:
                return run_own(method, self.data.X, lambda: self.graph, self.k, self.d, given)
            if method.takes("k"):
                return embed_pieces(method.function, self.graph, d=self.d, **given)
            return method.function(self.data.X, d=self.d, **given)

        return RESULTS.get(self._key(method), lambda: with_warnings(run))

    def _given(self, method: Method) -> tuple[tuple[str, Any], ...]:
        """The parameters that the method takes. A student's gets only the student's sliders."""
        others = () if method.is_ours else METHODS.values()
        return tuple(
            (name, value)
            for name, value in self.parameters
            if value is not None and method.takes(name) and not any(m.takes(name) for m in others)
        )

    def _key(self, method: Method) -> Hashable:
        source = self._graph_key if uses_graph(method) else self.data
        return method, source, self.d, self._given(method)

    @property
    def _graph_key(self) -> Hashable:
        return self.data, self.k if self.radius is None else None, self.radius, self.curvature

    def _about_data(self, name: str, make: Callable[[Array], T]) -> T:
        return SUMMARIES.get((name, self.data), lambda: make(self.data.X))

    @property
    def _reference(self) -> Array:
        """Three fixed directions to turn pictures towards: the truth's, or else PCA's.

        Powers of the first are mixed into the others, so that an arch also knows which way is up.
        """

        def make(X: Array) -> Array:
            truth = self.data.truth
            R = principal_components(X, 3).Y if truth is None else truth[:, :3]
            R = centred_and_scaled(R[:, R.any(axis=0)] if R.any() else R)
            Q, signs = np.linalg.qr(np.column_stack([R[:, 0] ** 0, R, R[:, :1] ** [2, 3, 4, 5]]))
            Q = np.pad((Q * np.sign(signs.diagonal()))[:, 1:], [(0, 0), (0, 4)])
            return Q[:, :3] * [2, 1, 1] + (Q[:, 1:4] + Q[:, 2:5] / 3) * [0, 0.3, 0.3]

        return self._about_data("reference", make)


def _facing(Y: Array, reference: Array, rotate: bool) -> Array:
    """Y, mirrored and perhaps rotated towards the reference, so that it does not flip with K."""
    if not rotate:
        return Y * np.where((Y * reference[:, np.arange(Y.shape[1]) % 3]).sum(axis=0) < 0, -1, 1)
    U, _, Vt = np.linalg.svd(Y.T @ reference[:, : Y.shape[1]])
    return Y @ U @ Vt


def with_warnings(function: Callable[..., T], *arguments: Any) -> tuple[T, tuple[str, ...]]:
    """The function's value, and the text of the warnings that it gave."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", EmbeddingWarning)
        return function(*arguments), tuple(str(warning.message) for warning in caught)
