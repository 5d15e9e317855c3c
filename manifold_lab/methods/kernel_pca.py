"""Kernel PCA: PCA in a feature space that is known only by its inner products."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Refusal, as_points, check_d, check_dense, check_float, check_int
from ..numerics.batches import slices
from ..numerics.eigen import centred_top_eigenvectors, signs
from ..source import source_of
from .pca import mean_of, principal_components
from .placing import dual_axes, recall
from .result import Embedding
from .units import norms

KERNELS = ("gaussian", "polynomial", "linear")
NARROWEST, WIDEST = 1e-4, 1e3  # times the data's radius; beyond, the kernel is lost in rounding
HIGHEST_DEGREE = 10            # higher powers leave only the outermost points
AT_THE_MEAN = 1e-6             # of the largest radius: such points say nothing of the data's size


@dataclass(frozen=True, eq=False, repr=False)
class KernelPCAResult(Embedding):
    """Holds the kernel matrix G (N × N), and the points and settings that made it."""

    G: Array
    points: Array
    kernel: str
    sigma: float
    degree: int

    def transform(self, X_new: ArrayLike) -> Array:
        """Place new points (new × m) by their kernel values with the old ones."""
        X_new, Y = self.source.points(X_new, self.points.shape[1]), self._fitted_Y
        if self.kernel == "linear":
            return principal_components(self.points, Y.shape[1]).transform(X_new)
        axes = dual_axes(Y)

        def project(X: Array) -> Array:
            return kernel_matrix(X, self.points, self.kernel, self.sigma, self.degree) @ axes

        Y_new = np.vstack([project(X_new[part]) for part in slices(len(X_new), len(Y))])
        shift = Y[0] - project(self.points[:1])  # what centring G does to every point
        return recall(Y_new + shift, X_new, Y, self.points)


def kernel_pca(
    X: ArrayLike,
    d: int = 2,
    *,
    kernel: str = "gaussian",
    sigma: float | None = None,
    degree: int = 3,
) -> KernelPCAResult:
    """Embed X (N × m) by the top eigenvectors of its centred kernel matrix.

    With x and z measured from the mean, `kernel` is "gaussian", exp(−|x − z|² / 2σ²);
    "polynomial", (1 + x·z / σ²)^degree; or "linear", which gives PCA. The default `sigma`
    is the median distance from the mean. Returns Y (N × d), `eigenvalues` and G.

    Schölkopf, Smola and Müller (1998), Neural Computation 10, 1299-1319.
    """
    source, X = source_of(X), as_points(X).copy()
    check_dense(len(X))
    if kernel not in KERNELS:
        raise Refusal(f"kernel={kernel!r}: kernel must be one of {KERNELS}.")
    d, degree = check_d(d, len(X)), check_int("degree", degree, 1, HIGHEST_DEGREE)
    sigma = _width(X, sigma)
    G = kernel_matrix(X, X, kernel, sigma, degree)  # 1. inner products in feature space
    if kernel == "linear":  # PCA. X keeps small columns that are lost in G's rounding
        flat = principal_components(X, d)
        values, Y = flat.eigenvalues * (len(X) - 1), flat.Y
    else:
        values, V = centred_top_eigenvectors(G, d)  # 2. top eigenvectors of H G H
        Y = V * np.sqrt(values)                     # 3. scaled by √λ
    return KernelPCAResult(Y * signs(Y, X), values, G, X, kernel, sigma, degree, source=source)


def kernel_matrix(X: Array, points: Array, kernel: str, sigma: float, degree: int) -> Array:
    """The kernel's value for each row of X with each of the points, with lengths in units of σ."""
    mean = mean_of(points)
    X, Z = (X - mean) / sigma, (points - mean) / sigma
    if kernel == "gaussian":  # −|x − z|² / 2 = (x, −|x|² / 2, 1) · (z, 1, −|z|² / 2)
        x, z = -(X * X).sum(axis=1) / 2, -(Z * Z).sum(axis=1) / 2
        G = np.c_[X, x, np.ones_like(x)] @ np.c_[Z, np.ones_like(z), z].T
        return np.exp(G, out=G)
    G = X @ Z.T
    if kernel == "polynomial":
        for row in G:  # (1 + x·z)^degree, in place; a few products are quicker than a power
            row[:] = math.prod([1 + row] * degree)
    return G


def _width(X: Array, sigma: float | None) -> float:
    """σ, checked; by default the median distance from the mean."""
    radii = norms(X - mean_of(X))
    radius = float(np.median(radii[radii > AT_THE_MEAN * radii.max()]))
    if sigma is None:
        return radius
    return check_float("sigma", sigma, radius * NARROWEST, radius * WIDEST)
