"""Classical multidimensional scaling: coordinates from distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..checks import Array, Refusal, as_points, check_d, check_dense
from ..distances import as_distances
from ..numerics.eigen import top_of_distances
from ..source import source_of
from .pca import Projection, principal_components
from .placing import recall, triangulate
from .result import Embedding
from .units import in_safe_units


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
        D_new, Y = self.source.points(X_new, len(self.D)), self._fitted_Y
        return recall(triangulate(D_new, Y, self.D), D_new, Y, self.D)


@dataclass(frozen=True, eq=False, repr=False)
class MDSOfPoints(Projection):
    """Holds the points, and makes their distances D and Gram matrix B on demand."""

    points: Array

    @property
    def D(self) -> Array:
        """The straight-line distances (N × N)."""
        check_dense(len(self.points))
        return _straight_distances(self.points - self.mean)

    @property
    def B(self) -> Array:
        """The Gram matrix (N × N) whose eigenvectors are the columns of Y."""
        return gram_matrix(self.D)


def mds(
    X: ArrayLike | None = None, d: int = 2, *, distances: ArrayLike | None = None
) -> MDSOfPoints | MDSOfDistances:
    """Place points in d dimensions so that their distances are kept as well as can be.

    Give either the points X (N × m) or their `distances`: a square table (N × N), one triangle
    of it, or the vector that pdist returns. Returns Y (N × d), the `eigenvalues` of B, D and B.

    Torgerson (1952), Psychometrika 17, 401-419.
    """
    if X is None and distances is not None:
        D, source = as_distances(distances)
        eigenvalues, Y = classical_scaling(D, d)
        return MDSOfDistances(Y, eigenvalues, D, source=source)
    if X is None or distances is not None:
        raise Refusal("Give mds either the points, X, or distances=, but not both.")
    # For straight-line distances B = X Xᵀ, centred, so the answer is PCA's.
    points = as_points(X).copy()
    flat = principal_components(points, check_d(d, len(points)))
    eigenvalues = flat.eigenvalues * (len(points) - 1)
    return MDSOfPoints(flat.Y, eigenvalues, flat.mean, flat.axes, points, source=source_of(X))


def gram_matrix(D: Array) -> Array:
    """B = −½ H D² H: the inner products of centred points that have the distances D."""
    B = np.square(np.asarray(D, dtype=float))
    B -= B.mean(axis=0)
    B -= B.mean(axis=1, keepdims=True)
    B *= -0.5
    return B


@in_safe_units(2, 1)
def classical_scaling(D: Array, d: int = 2) -> tuple[Array, Array]:
    """The d top eigenvalues λ of B = −½ H D² H, and Y (N × d): its eigenvectors times √λ.

    H = I − 11ᵀ / N subtracts the mean. Where λ is not positive, it and its column are zero.
    """
    D = _as_square(D)
    eigenvalues, V = top_of_distances(D, check_d(d, len(D)))  # of gram_matrix(D), left unformed
    return eigenvalues, V * np.sqrt(eigenvalues)


@in_safe_units(1)
def _straight_distances(X: Array) -> Array:
    return cdist(X, X)


def _as_square(distances: ArrayLike) -> Array:
    """The distances themselves, uncopied, if they are finite and look square and symmetric."""
    D = np.asarray(distances, dtype=float)
    if D.ndim == 2 and np.array_equal(D[0], D[:, 0]) and D[0, 0] == 0 and np.isfinite(D.sum()):
        return D
    if np.isinf(D).any():
        raise Refusal(
            "D holds inf: no path joins some points, so their graph is in pieces. Make D from "
            "larger neighbourhoods, or use embed_pieces, which embeds each piece alone."
        )
    return as_distances(distances)[0]
