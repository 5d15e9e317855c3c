"""Classical multidimensional scaling: coordinates from distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..checks import Array, as_array, as_points, check_d, check_dense, warn
from ..numerics.batches import squares, unit_of
from ..numerics.eigen import centred_top_eigenvectors
from .pca import Projection, principal_components, squared
from .result import Embedding, recall


@dataclass(frozen=True, eq=False, repr=False)
class MDSOfDistances(Embedding):
    """Holds the distances D that were given, and makes their Gram matrix B on demand."""

    D: Array

    @property
    def B(self) -> Array:
        """The Gram matrix (N × N) whose eigenvectors are the columns of Y."""
        return gram_matrix(self.D)

    def transform(self, X_new: ArrayLike) -> Array:
        """Place new points, given as their distances (new × N) to the old ones."""
        D_new = as_array(X_new, "X_new", len(self.D))
        return recall(triangulate(D_new, self.Y, self.D[0], self.Y[0]), D_new, self.Y, self.D)


@dataclass(frozen=True, eq=False, repr=False)
class MDSOfPoints(Projection):
    """Holds the points, and makes their distances D and Gram matrix B on demand."""

    points: Array

    @property
    def D(self) -> Array:
        """The straight-line distances (N × N)."""
        check_dense(len(self.points))
        unit = unit_of(self.points)
        return unit * cdist(self.points / unit, self.points / unit)

    @property
    def B(self) -> Array:
        """The Gram matrix (N × N) whose eigenvectors are the columns of Y."""
        return gram_matrix(self.D)


def mds(
    X: ArrayLike | None = None, d: int = 2, *, distances: ArrayLike | None = None
) -> MDSOfPoints | MDSOfDistances:
    """Place points in d dimensions so that their distances are kept as well as can be.

    Give either the points X (N × m) or a symmetric matrix of `distances` (N × N).
    Returns Y (N × d), the `eigenvalues` of B, D and B.

    Torgerson (1952), Psychometrika 17, 401-419.
    """
    if X is None and distances is not None:
        D = _as_distances(distances)
        eigenvalues, Y = classical_scaling(D, d, borrow=True)
        return MDSOfDistances(Y, eigenvalues, D)
    if X is None or distances is not None:
        raise ValueError("Give mds either the points, X, or distances=, but not both.")
    X = as_points(X)
    if X.shape[0] == X.shape[1] and not X.diagonal().any() and np.allclose(X, X.T, atol=0):
        warn("X is taken as points, but looks like a matrix of distances. Pass it as distances=.")
    # For straight-line distances B = X Xᵀ, centred, so the answer is PCA's.
    view = principal_components(X, check_d(d, len(X)))
    return MDSOfPoints(view.Y, view.eigenvalues * (len(X) - 1), view.mean, view.axes, X.copy())


def gram_matrix(D: Array) -> Array:
    """B = −½ H D² H: the inner products of centred points that have the distances D."""
    B = np.square(np.asarray(D, dtype=float))
    B -= B.mean(axis=0)
    B -= B.mean(axis=1, keepdims=True)
    B *= -0.5
    return B


def classical_scaling(D: Array, d: int = 2, *, borrow: bool = False) -> tuple[Array, Array]:
    """The d top eigenvalues λ of B = −½ H D² H, and Y (N × d): its eigenvectors times √λ.

    Where an eigenvalue is not positive, it and its column are zero. With `borrow`, D is squared
    in place and then restored, exactly, which spares an N × N copy.
    """
    D = np.asarray(D, dtype=float)
    d, unit = check_d(d, len(D)), unit_of(D[0])
    with squares(D if borrow else D.copy(), unit) as S:
        values, V = centred_top_eigenvectors(S, d, times=-0.5)
    return squared(unit, values), V * np.sqrt(values) * unit


def triangulate(D_new: Array, anchors: Array, D_known: Array, y_known: Array) -> Array:
    """Place points by their distances D_new (new × n) to anchors (n × d) that MDS has placed.

    Coordinates are linear in squared distances, so one known point fixes the constant term.
    """
    unit = unit_of(D_known)
    inverse = np.linalg.pinv((anchors - anchors.mean(axis=0)) / unit, rcond=1e-9)
    inverse -= inverse.mean(axis=1, keepdims=True)
    return y_known - unit / 2 * (((D_new / unit) ** 2 - (D_known / unit) ** 2) @ inverse.T)


def _as_distances(distances: ArrayLike) -> Array:
    if getattr(distances, "ndim", 0) == 2:
        check_dense(np.shape(distances)[0])
    D = as_array(distances, "distances").copy()
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"distances has shape {D.shape}, but must be square. Give points as X.")
    rounding = 1e-6 * D.max()
    for wrong, rule in [
        (D < -rounding, "no distance may be negative"),
        (np.diagonal(D)[:, None] > rounding, "the diagonal must be zero"),
        (D - D.T > rounding, "the matrix must be symmetric; try (D + D.T) / 2"),
    ]:
        if wrong.any():
            i, j = np.argwhere(wrong)[0]
            j = i if wrong.shape[1] == 1 else j
            raise ValueError(f"distances[{i}, {j}] is {D[i, j]:g}, but {rule}.")
    if rounding == 0:
        raise ValueError("All distances are zero. An embedding needs at least 2 distinct points.")
    return D
