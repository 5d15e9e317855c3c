"""The last step of every method: a few eigenvectors from one end of the spectrum."""

import numpy as np
from scipy import sparse

from ..checks import Array, check_d
from .batches import ZERO
from .lanczos import Operator, lanczos, without
from .routes import from_factor, from_matrix


def top_eigenvectors(multiply: Operator, n: int, d: int, noise: float = 0.0) -> tuple[Array, Array]:
    """The d largest eigenvalues of a symmetric operator, and their eigenvectors (n × d).

    Where the eigenvalue is not positive, beyond the operator's rounding `noise`, both are zero.
    """
    values, vectors = lanczos(multiply, n, d, noise=noise)
    positive = values > ZERO * values[0] + noise
    return np.where(positive, values, 0.0), vectors * positive


def centred_top_eigenvectors(S: Array, d: int, times: float = 1.0) -> tuple[Array, Array]:
    """The top of times × H S H, where H subtracts the mean. Centring the vectors spares a copy."""
    constant = np.full(len(S), len(S) ** -0.5)
    noise = 1e-15 * np.abs(S[0]).sum()  # what centring cancels still leaves its rounding

    def multiply(V: Array) -> Array:
        rows = without(constant, V).T
        # A matrix product first copies S, which does not pay for only a few vectors.
        product = rows @ S if len(rows) > 3 else np.stack([S @ row for row in rows])
        return times * without(constant, product.T)

    values, vectors = top_eigenvectors(multiply, len(S), d, noise)
    return values, vectors * signs(vectors)


def top_singular_vectors(X: Array, d: int) -> tuple[Array, Array]:
    """The top of XᵀX, padded with zeros if X has fewer than d columns."""
    n, m = X.shape
    if m <= min(n, 400):
        values, vectors = top_eigenvectors((X.T @ X).__matmul__, m, min(d, m))
    else:
        values, vectors = top_eigenvectors(lambda V: ((X @ V).T @ X).T, m, min(d, m))
    if d > m:
        return np.pad(values, (0, d - m)), np.pad(vectors, [(0, 0), (0, d - m)])
    return values, vectors


def bottom_eigenvectors(
    A: sparse.sparray | None = None,
    d: int = 2,
    *,
    degrees: Array | None = None,
    factor: sparse.sparray | None = None,
) -> tuple[Array, Array]:
    """Minimise tr(YᵀAY) over Y with orthonormal columns that are orthogonal to the constant.

    Parameters
    ----------
    A : (N, N) symmetric and positive semi-definite, with A 1 = 0.
    d : the number of eigenvectors.
    degrees : (N,). Solve A y = λ diag(degrees) y, orthonormal in that inner product.
    factor : (N, N) with A = factorᵀ factor, such as LLE's I − W. It gives the same answer
        sooner, and A may then be left out.

    Returns
    -------
    eigenvalues : (d,), rising.
    Y : (N, d)
    """
    if factor is not None and degrees is not None or A is None and factor is None:
        raise ValueError("Give A, with or without degrees; or give factor, without degrees.")
    M = sparse.csr_array(A if factor is None else factor, dtype=float)
    n = M.shape[0]
    d = check_d(d, n)
    if not np.abs(M @ np.ones(n)).max() <= 1e-6 * np.abs(M.data).max(initial=1e-300):
        raise ValueError("The rows of A must sum to zero, as those of (I − W)ᵀ(I − W) and L do.")
    root = np.ones(n) if degrees is None else np.sqrt(degrees)
    if degrees is not None:  # with v = √degrees y, the problem is an ordinary one
        scale = sparse.diags_array(1 / root, format="csr")
        M = scale @ M @ scale
    V = (from_matrix if factor is None else from_factor)(M, root / np.linalg.norm(root), d)
    MV = M @ V
    eigenvalues = np.maximum(np.einsum("ij,ij->j", V if factor is None else MV, MV), 0)
    order = np.argsort(eigenvalues, kind="stable")
    Y = V[:, order] / root[:, None]
    return eigenvalues[order], Y * signs(Y)


def signs(Y: Array, points: Array | None = None) -> Array:
    """±1 for each column of Y, so that its longer tail points up, in any order of the rows.

    A symmetric column has no longer tail. Then the point that sorts first decides.
    """
    Z = np.asfortranarray(Y)
    Z = Z / np.maximum(np.abs(Z).max(axis=0), 1e-300)
    skew = (Z * Z * Z).sum(axis=0)
    for column in np.flatnonzero(np.abs(skew) < 1e-6 * (Z * Z).sum(axis=0)):
        z = Z[:, column] if points is None else Z[np.lexsort(points.T), column]
        skew[column] = z[np.argmax(np.abs(z) > 1e-3)]
    return np.where(skew < 0, -1.0, 1.0)
