"""Principal component analysis: the flat view that keeps the most variance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_points, check_d
from ..numerics.eigen import signs, top_singular_vectors
from ..source import Source, source_of
from .result import Embedding
from .units import in_safe_units


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Embedding):
    """A linear map: Y = (X − mean) @ axes, with `axes` of shape (m, d)."""

    mean: Array
    axes: Array

    def transform(self, X_new: ArrayLike) -> Array:
        """Project new points (new × m) on the same axes."""
        return (self.source.points(X_new, len(self.mean)) - self.mean) @ self.axes


def pca(X: ArrayLike, d: int = 2) -> Projection:
    """Project X (N × m) on the d directions in which it varies most.

    Returns Y (N × d), the variances along its columns as `eigenvalues`, `mean` and `axes`.

    Pearson (1901), Philosophical Magazine 2, 559-572.
    """
    points = as_points(X)
    return principal_components(points, check_d(d, *points.shape), source_of(X))


def principal_components(X: Array, d: int, source: Source | None = None) -> Projection:
    """PCA of points that have been checked. Axes that the data does not have are zero."""
    mean = mean_of(X)
    centred = X - mean                                   # 1. move the mean to the origin
    variances, axes = _principal_axes(centred, mean, d)  # 2. top eigenvectors of XᵀX / (N − 1)
    Y = centred @ axes                                   # 3. project
    flip = signs(Y, X)
    return Projection(Y * flip, variances, mean, axes * flip, source=source or Source())


def mean_of(X: Array, weights: Array | None = None) -> Array:
    """The mean of the rows. Measuring from one of them keeps a constant column exact."""
    weights = np.ones(len(X)) if weights is None else weights
    return X[0] + weights @ (X - X[0]) / weights.sum()


@in_safe_units(2, 0)
def _principal_axes(centred: Array, mean: Array, d: int) -> tuple[Array, Array]:
    squares, axes = top_singular_vectors(centred, d)
    variances = squares / max(len(centred) - 1, 1)
    real = np.sqrt(variances) > np.spacing(np.abs(mean)) @ axes**2  # more than X's last digit
    return np.where(real, variances, 0), np.where(real, axes, 0)
