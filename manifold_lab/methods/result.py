"""What every method returns: coordinates, and the intermediates that led to them."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, warn
from ..graph import Graph, first_rows
from ..numerics.batches import equal_rows
from ..numerics.eigen import signs
from ..source import Source
from .placing import by_nearness, recall

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Y has a row for each row of the input; `eigenvalues` has an entry for each column of Y."""

    Y: Array
    eigenvalues: Array
    source: Source = field(default=Source(), kw_only=True)  # the input's labels and scaling
    _fitted_Y: Array = field(init=False)  # a copy, so that editing Y does not move later points
    in_input_units: ClassVar[bool] = False  # whether a length in Y is a length in X

    def __post_init__(self) -> None:
        object.__setattr__(self, "_fitted_Y", np.array(self.Y))

    def to_frame(self) -> "pd.DataFrame":
        """Y as a table with the columns y1 … yd, and the input's index: ready for `join`."""
        import pandas as pd

        names = [f"y{axis + 1}" for axis in range(self.Y.shape[1])]
        frame = pd.DataFrame(self.Y, index=self.source.index, columns=names, copy=True)
        if not frame.index.is_unique:
            warn("Row labels repeat, so a join would multiply the rows. Embed "
                 "frame.reset_index(drop=True), and join to that.")
        return frame

    def transform(self, X_new: ArrayLike) -> Array:
        """Coordinates (new × d) for points that were not in the input."""
        raise NotImplementedError

    def __repr__(self) -> str:
        values = ", ".join(f"{value:.3g}" for value in self.eigenvalues[:6])
        more = ", …" if len(self.eigenvalues) > 6 else ""
        names = [f.name for f in fields(self) if f.init and not f.kw_only]
        held = [name for name in names if getattr(self, name) is not None]
        on_demand = [matrix for matrix in "BD" if hasattr(type(self), matrix)]
        return (
            f"{type(self).__name__}: {len(self.Y):,} points in d = {self.Y.shape[1]}\n"
            f"  eigenvalues: {values}{more}\n  holds: {', '.join(held + on_demand)}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class GraphEmbedding(Embedding):
    """An embedding that started from a neighbour graph."""

    graph: Graph

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "source", self.graph.source)

    @classmethod
    def from_graph(cls, graph: Graph, Y: Array, eigenvalues: Array, **intermediates: Any) -> Self:
        """The result for a Y with a row for each point of the graph.

        Each axis is given its sign, and equal rows of the input share their point's coordinates.
        """
        Y = Y * signs(Y, graph.points)
        return cls(Y[graph.index], eigenvalues, graph, **intermediates)

    @property
    def distinct_Y(self) -> Array:
        """Y with one row for each distinct point, as the graph and its matrices have."""
        return self._fitted_Y[first_rows(self.graph.index)]

    def transform(self, X_new: ArrayLike) -> Array:
        """Coordinates (new × d) for new points. A row of the input gets its own row of Y.

        If the graph was made from distances, give each new point's distances to the old rows.
        """
        points, Y = self.graph.points, self.distinct_Y
        X_new = self.source.points(X_new, points.shape[1])
        links, Y_new = self._attach(X_new), np.empty((len(X_new), Y.shape[1]))
        for rows, places in equal_rows(links, points.shape[1]):
            Y_new[rows] = self._place(X_new[rows], links.indices[places], links.data[places], Y)
        linked = np.unique(links.indices)
        return recall(Y_new, X_new, Y[linked], points[linked])

    def _attach(self, X_new: Array) -> sparse.csr_array:
        return self.graph.attach(X_new)

    def _place(self, X_new: Array, neighbors: Array, lengths: Array, Y: Array) -> Array:
        """Place new points (b, m) that have K neighbours (b, K) each, at these lengths (b, K)."""
        return by_nearness(lengths, Y[neighbors])
