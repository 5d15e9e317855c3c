"""Kernel PCA: PCA in a feature space that is known only by its inner products."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_array, as_points, check_d, check_dense, check_float, check_int
from ..numerics.batches import slices, unit_of
from ..numerics.eigen import centred_top_eigenvectors, signs
from .pca import squared
from .result import Embedding, recall

KERNELS = ("gaussian", "polynomial", "linear")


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
        X_new = as_array(X_new, "X_new", self.points.shape[1])
        unit = self.sigma if self.kernel == "linear" else 1.0
        Y = self.Y / unit
        axes = np.linalg.pinv(Y - Y.mean(axis=0), rcond=1e-9).T

        def project(X: Array) -> Array:
            return kernel_matrix(X, self.points, self.kernel, self.sigma, self.degree) @ axes

        parts = [project(X_new[part]) for part in slices(len(X_new), len(Y) // 4 + 1)]
        Y_new = unit * (np.vstack(parts) - project(self.points[:1]) + Y[0])
        return recall(Y_new, X_new, self.Y, self.points)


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
    X = as_points(X)
    check_dense(len(X))
    if kernel not in KERNELS:
        raise ValueError(f"kernel={kernel!r}: kernel must be one of {KERNELS}.")
    d, degree = check_d(d, len(X)), check_int("degree", degree, 1, 10)
    radius = _typical_radius(X)  # far from it, the kernel's values are lost in rounding
    sigma = radius if sigma is None else check_float("sigma", sigma, radius / 1e4, radius * 1e3)
    G = kernel_matrix(X, X, kernel, sigma, degree)  # 1. inner products in feature space
    values, V = centred_top_eigenvectors(G, d)      # 2. top eigenvectors of H G H
    unit = sigma if kernel == "linear" else 1.0
    Y = V * np.sqrt(values) * unit                  # 3. scaled by √λ
    Y *= signs(Y, X)
    return KernelPCAResult(Y, squared(unit, values), G, X.copy(), kernel, sigma, degree)


def kernel_matrix(X: Array, points: Array, kernel: str, sigma: float, degree: int) -> Array:
    """The kernel's value for each row of X with each of the points, with lengths in units of σ."""
    mean = points.mean(axis=0)
    X, Z = (X - mean) / sigma, (points - mean) / sigma
    if kernel == "gaussian":  # −|x − z|² / 2 = (x, −|x|² / 2, 1) · (z, 1, −|z|² / 2)
        x, z = -(X * X).sum(axis=1) / 2, -(Z * Z).sum(axis=1) / 2
        G = np.c_[X, x, np.ones_like(x)] @ np.c_[Z, np.ones_like(z), z].T
        return np.exp(G, out=G)
    G = X @ Z.T
    if kernel == "polynomial":
        G += 1
        for part in slices(len(G), 32 * len(Z)):
            base = G[part].copy()
            for _ in range(degree - 1):
                G[part] *= base
    return G


def _typical_radius(X: Array) -> float:
    centred = X - X.mean(axis=0)
    unit = unit_of(centred)
    radii = np.linalg.norm(centred / unit, axis=1)
    return unit * float(np.median(radii[radii > 1e-6 * radii.max()]))
