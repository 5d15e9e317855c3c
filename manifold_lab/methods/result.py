"""What every method returns: coordinates, and the intermediates that led to them."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array, as_array
from ..graph import Graph, first_rows
from ..numerics.batches import equal_rows, solve_gram
from ..numerics.eigen import signs


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """Y has a row for each row of the input; `eigenvalues` has an entry for each column of Y."""

    Y: Array
    eigenvalues: Array

    def transform(self, X_new: ArrayLike) -> Array:
        """Coordinates (new × d) for points that were not in the input."""
        raise NotImplementedError

    def __repr__(self) -> str:
        values = ", ".join(f"{value:.3g}" for value in self.eigenvalues[:6])
        more = ", …" if len(self.eigenvalues) > 6 else ""
        names = [f.name for f in fields(self) if getattr(self, f.name) is not None]
        held = ", ".join(names + [matrix for matrix in "ABD" if hasattr(type(self), matrix)])
        return (
            f"{type(self).__name__}: {len(self.Y):,} points in d = {self.Y.shape[1]}\n"
            f"  eigenvalues: {values}{more}\n  holds: {held}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class GraphEmbedding(Embedding):
    """An embedding that started from a neighbour graph."""

    graph: Graph

    @property
    def distinct_Y(self) -> Array:
        """Y with one row for each distinct point, as the graph and its matrices have."""
        return self.Y[first_rows(self.graph.index)]

    def transform(self, X_new: ArrayLike) -> Array:
        """Coordinates (new × d) for new points. A row of the input gets its own row of Y."""
        points, Y = self.graph.points, self.distinct_Y
        X_new = as_array(X_new, "X_new", points.shape[1])
        links, Y_new = self._attach(X_new), np.empty((len(X_new), Y.shape[1]))
        for rows, places in equal_rows(links, points.shape[1]):
            neighbors, lengths = links.indices[places], links.data[places]
            Y_new[rows] = self._place(X_new[rows], neighbors, lengths, Y)
            nearest = neighbors[np.arange(len(rows)), lengths.argmin(axis=1)]
            known = (points[nearest] == X_new[rows]).all(axis=1)
            Y_new[rows[known]] = Y[nearest[known]]
        return Y_new

    def _attach(self, X_new: Array) -> sparse.csr_array:
        return self.graph.attach(X_new)

    def _place(self, X_new: Array, neighbors: Array, lengths: Array, Y: Array) -> Array:
        """Write each new point as a mixture of its neighbours, and mix their coordinates alike."""
        offsets = self.graph.points[neighbors] - X_new[:, None]
        weights = mixture(offsets / lengths.max(axis=1)[:, None, None], reg=1e-3)
        return np.einsum("bk,bkd->bd", weights, Y[neighbors])


def mixture(offsets: Array, reg: float) -> Array:
    """The weights (b, K), summing to one, that best rebuild points from their neighbours.

    With C the Gram matrix of the offsets (b, K, m): solve (C + reg tr(C) I) w = 1, and rescale.
    """
    trace = np.einsum("bkm,bkm->b", offsets, offsets)
    weights = solve_gram(offsets, reg * np.where(trace > 0, trace, 1))
    return weights / weights.sum(axis=1, keepdims=True)


def recall(Y_new: Array, X_new: Array, Y: Array, X: Array) -> Array:
    """Y_new, except that a row of X_new that is also a row of X gets exactly its row of Y."""
    rows = {hash((x + 0.0).tobytes()): i for i, x in enumerate(X)}  # −0.0 + 0.0 is 0.0
    i = np.array([rows.get(hash((x + 0.0).tobytes()), 0) for x in X_new])
    return np.where((X[i] == X_new).all(axis=1, keepdims=True), Y[i], Y_new)


def by_row(Y: Array, graph: Graph) -> Array:
    """Y with its signs settled and a row for each input row: duplicates share their coordinates."""
    return (Y * signs(Y, graph.points))[graph.index]
