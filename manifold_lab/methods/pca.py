"""Principal component analysis: the flat view that keeps the most variance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_array, as_points, check_d
from ..numerics.batches import unit_of
from ..numerics.eigen import signs, top_singular_vectors
from .result import Embedding


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Embedding):
    """A linear map: Y = (X − mean) @ axes, with `axes` of shape (m, d)."""

    mean: Array
    axes: Array

    def transform(self, X_new: ArrayLike) -> Array:
        """Project new points (new × m) on the same axes."""
        return (as_array(X_new, "X_new", len(self.mean)) - self.mean) @ self.axes


def pca(X: ArrayLike, d: int = 2) -> Projection:
    """Project X (N × m) on the d directions in which it varies most.

    Returns Y (N × d), the variances along its columns as `eigenvalues`, `mean` and `axes`.

    Pearson (1901), Philosophical Magazine 2, 559-572.
    """
    X = as_points(X)
    return principal_components(X, check_d(d, *X.shape))


def principal_components(X: Array, d: int) -> Projection:
    """PCA of points that have been checked. Axes that the data does not have are zero."""
    mean = X[0] + np.ones(len(X)) @ (X - X[0]) / len(X)
    centred = X - mean                                     # 1. move the mean to the origin
    unit = unit_of(centred)
    values, axes = top_singular_vectors(centred / unit, d)  # 2. top eigenvectors of XᵀX
    Y = centred @ axes                                     # 3. project
    flip = signs(Y, X)
    return Projection(Y * flip, squared(unit, values / max(len(X) - 1, 1)), mean, axes * flip)


@np.errstate(over="ignore")
def squared(unit: float, values: Array) -> Array:
    """Turn values measured in unit² back into the user's units; infinite past 1e308."""
    return values * unit * unit
