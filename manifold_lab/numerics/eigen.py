"""The last step of every method: a few eigenvectors from one end of the spectrum."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from ..checks import Array, check_d
from .batches import ZERO
from .factor import factorize
from .lanczos import Operator, is_small, lanczos


def top_eigenvectors(multiply: Operator, n: int, d: int, noise: float = 0.0) -> tuple[Array, Array]:
    """The d largest eigenvalues of a symmetric operator, and their eigenvectors (n × d).

    Where the eigenvalue is not positive, beyond the operator's rounding `noise`, both are zero.
    """
    values, vectors = lanczos(multiply, n, d, noise=noise)
    positive = values > ZERO * values[0] + noise
    return np.where(positive, values, 0.0), vectors * signs(vectors) * positive


def centred_top_eigenvectors(S: Array, d: int, times: float = 1.0) -> tuple[Array, Array]:
    """The top of times × H S H, where H subtracts the mean. Centring the vectors spares a copy."""
    constant = np.full(len(S), len(S) ** -0.5)
    noise = 1e-15 * np.abs(S[0]).sum()  # what centring cancels still leaves its rounding
    return top_eigenvectors(
        lambda V: times * _without(constant, (_without(constant, V).T @ S).T), len(S), d, noise
    )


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
    A: sparse.sparray,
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
    factor : (N, N) with A = factorᵀ factor, such as LLE's I − W. The same answer, sooner.

    Returns
    -------
    eigenvalues : (d,), rising.
    Y : (N, d)
    """
    A = sparse.csr_array(A, dtype=float)
    n = A.shape[0]
    d = check_d(d, n)
    if not np.abs(A.sum(axis=1)).max() <= 1e-6 * np.abs(A.data).max(initial=1e-300):
        raise ValueError("The rows of A must sum to zero, as those of (I − W)ᵀ(I − W) and L do.")
    root = np.ones(n) if degrees is None else np.sqrt(degrees)
    if degrees is not None:  # with v = √degrees y, the problem is an ordinary one
        A, factor = A.multiply(1 / root[:, None]).multiply(1 / root).tocsr(), None
    V = next(_solutions(A, root / np.linalg.norm(root), d, factor))
    if factor is None:
        eigenvalues = np.maximum((V * (A @ V)).sum(axis=0), 0)
    else:
        eigenvalues = ((factor @ V) ** 2).sum(axis=0)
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


def closed_groups(W: sparse.sparray) -> list[Array]:
    """The groups of points whose rows of W refer to no point outside the group."""
    count, labels = connected_components(W, connection="strong")
    i, j = labels[np.stack(W.tocoo().coords)]
    closed = np.flatnonzero(np.bincount(i[i != j], minlength=count) == 0)
    return [np.flatnonzero(labels == label) for label in closed]


def _solutions(
    A: sparse.csr_array, constant: Array, d: int, factor: sparse.sparray | None
) -> Iterator[Array]:
    """Yield the eigenvectors by each route that applies, quickest first."""
    n, ceiling = A.shape[0], abs(A).sum(axis=1).max()  # no eigenvalue is above the ceiling

    def top(multiply: Operator, steps: int = 2000, blur: float = 0.0) -> tuple[Array, Array]:
        def projected(V: Array) -> Array:
            return _without(constant, multiply(_without(constant, V)))

        values, V = lanczos(projected, n, d, steps, blur)
        if blur:  # a nearly singular solve leaves a little roughness, which one more removes
            V = np.linalg.qr(projected(V))[0]
        return values, _without(constant, V)

    if is_small(n, d):  # lift the constant to the top of the spectrum, and decompose in full
        yield np.linalg.eigh(A + (2 * ceiling + 1e-300) * np.outer(constant, constant))[1][:, :d]
    if factor is not None and len(groups := closed_groups(factor)) == 1:
        with suppress(RuntimeError):  # a zero pivot
            values, V = top(_inverse_from(factor, groups[0]))
            if np.allclose(values * ((factor @ V) ** 2).sum(axis=0), 1, rtol=1e-6):
                yield V
    if factor is None and _is_wide(A):
        with suppress(ValueError):  # the gaps were narrow after all
            values, V = top(_filter(A, np.median(A.diagonal()), ceiling), steps=100)
            if values[-1] > 1:
                yield V
    # The smallest eigenvalues of A are the largest of its inverse, and there they lie far apart.
    shift = 1e-12 * np.median(A.diagonal()) + 1e-15 * ceiling
    yield top(factorize(A + shift * sparse.eye_array(n)).solve, blur=1e-16 * ceiling)[1]


def _without(u: Array, V: Array) -> Array:
    """The columns of V, less their parts along the unit vector u."""
    return V - np.outer(u @ V, u).T


def _inverse_from(M: sparse.sparray, group: Array) -> Operator:
    """(MᵀM)⁺ = M⁺ M⁺ᵀ, from the factors of M, which is much sparser than MᵀM.

    M has one null vector on each side. Pinning a point of its closed group makes it invertible.
    """
    pin = np.zeros(M.shape[0])
    pin[group[abs(M).sum(axis=0)[group].argmax()]] = 1
    factors = factorize(M + sparse.diags_array(pin), pivoting=0.01)
    null = factors.solve(pin, "T")
    null /= np.linalg.norm(null)
    return lambda V: factors.solve(_without(null, factors.solve(V, "T")))


def _is_wide(A: sparse.csr_array) -> bool:
    """Whether A's graph is of high dimension. It then fills in when factored, but has wide gaps."""
    place = np.argsort(reverse_cuthill_mckee(A, symmetric_mode=True))
    bandwidth = (place[A.indices] - np.repeat(place, np.diff(A.indptr))).max(initial=0)
    return bool(bandwidth > 5 * np.sqrt(A.nnz))


def _filter(A: sparse.csr_array, low: float, high: float) -> Operator:
    """A Chebyshev polynomial of A: within ±1 from low to high, and rising steeply below low."""
    twice = (2 * (high + low) * sparse.eye_array(A.shape[0]) - 4 * A).tocsr() / (high - low)

    def multiply(V: Array) -> Array:
        before = np.ascontiguousarray(V)
        V = twice @ before / 2
        for _ in range(7):
            before, V = V, twice @ V - before
        return V

    return multiply
