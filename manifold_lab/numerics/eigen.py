"""The last step of every method: a few eigenvectors from one end of the spectrum."""

from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dsymv

from ..checks import Array, Refusal, check_d
from .arpack import RANGE, Operator, is_small, largest, padded
from .batches import slices
from .factor import banded, gram_inverse, inverse, one_thread

ROUNDING = 1e-14  # the share of its terms' sizes that a long sum may be wrong by
COPIED = 8000  # the most points whose squared distances are stored, in 0.5 GB


def bottom_eigenvectors(
    A: sparse.sparray | None = None,
    d: int = 2,
    *,
    degrees: Array | None = None,
    factor: sparse.sparray | None = None,
) -> tuple[Array, Array]:
    """Minimise tr(YᵀAY) over Y with orthonormal columns that are orthogonal to the constant.

    The columns solve A y = λ y, for the smallest λ after the constant's λ = 0.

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
    A, factor = _checked(A, degrees, factor)
    d = check_d(d, A.shape[0])
    root = np.ones((A.shape[0], 1))
    if degrees is not None:  # 1. with v = √degrees y, the problem is an ordinary one
        root = np.sqrt(degrees)[:, None]
        scale = sparse.diags_array(1 / root[:, 0], format="csr")
        A = scale @ A @ scale
    V = _smallest(A, factor, root / np.linalg.norm(root), d)  # 2. eigenvectors, but the constant
    costs = V * (A @ V) if factor is None else (factor @ V) ** 2
    eigenvalues = np.maximum(costs.sum(axis=0), 0)            # 3. λ = vᵀAv
    order = np.argsort(eigenvalues, kind="stable")
    Y = V[:, order] / root
    return eigenvalues[order], Y * signs(Y)


@one_thread()
def _smallest(A: sparse.csr_array, M: sparse.csr_array | None, constant: Array, d: int) -> Array:
    """Iteration finds the largest eigenvalues, so turn A's spectrum over, in one of three ways."""
    n = A.shape[0]
    # (MᵀM)⁻¹. M is much sparser than A, and keeps twice as many digits.
    if M is not None and not is_small(n, d):
        with suppress(RuntimeError, Refusal):  # M has a second null vector
            values, V = largest(gram_inverse(M), constant, d, restarts=30)
            if np.allclose(values * ((M @ V) ** 2).sum(axis=0), 1, rtol=1e-6):
                return V
    # 2 ceiling − A. The graph of high-dimensional data is dear to factor, but needs few steps.
    row_sums = np.add.reduceat(np.abs(np.append(A.data, 0)), A.indptr[:-1])
    ceiling = row_sums.max() or 1.0  # no eigenvalue is above it
    order, width = banded(A)
    rounds = width**3 // (100 * (A.nnz + 50 * n))  # of iteration, for the price of factoring
    if is_small(n, d) or rounds >= 50:
        with suppress(Refusal):
            return largest(lambda v: 2 * ceiling * v - A @ v, constant, d, min(rounds, 500))[1]
    # A⁻¹, in which the smallest lie far apart. A tiny shift makes it exist.
    shift = 1e-12 * np.median(A.diagonal()) + 1e-15 * ceiling
    return largest(inverse(A, shift, order, width), constant, d)[1]


def _checked(
    A: sparse.sparray | None, degrees: Array | None, factor: sparse.sparray | None
) -> tuple[sparse.csr_array, sparse.csr_array | None]:
    if A is None and factor is None or factor is not None and degrees is not None:
        raise Refusal("Give A, with or without degrees; or give factor, without degrees.")
    M = None if factor is None else sparse.csr_array(factor, dtype=float)
    A = sparse.csr_array(M.T.tocsr() @ M if A is None and M is not None else A, dtype=float)
    if not np.abs(A @ np.ones(A.shape[1])).max() <= 1e-6 * np.abs(A.data).max(initial=1e-300):
        raise Refusal("The rows of A must sum to zero, as those of (I − W)ᵀ(I − W) and L do.")
    return A, M


def top_of_distances(D: Array, d: int) -> tuple[Array, Array]:
    """The top d eigenvalues and eigenvectors of −½ H D² H, where H subtracts the mean."""

    def by_strips(v: Array) -> Array:
        """D² v, from the lower triangle, squared a strip at a time to spare a second N × N."""
        product = np.zeros_like(v)
        for rows in slices(len(D), 4 * len(D)):
            strip = np.square(D[rows, : rows.stop])
            product[rows] += strip @ v[: rows.stop]
            product[: rows.start] += strip[:, : rows.start].T @ v[rows]
        return product

    squares = _symmetric(np.square(D)) if len(D) <= COPIED else by_strips
    return _centred(lambda v: -0.5 * squares(v), len(D), d, lambda size: size @ squares(size))


def centred_top_eigenvectors(G: Array, d: int) -> tuple[Array, Array]:
    """The top d eigenvalues and eigenvectors of H G H, for a matrix G of inner products."""
    return _centred(_symmetric(G), len(G), d, lambda size: (size @ np.sqrt(G.diagonal())) ** 2)


@one_thread()  # numpy and scipy each bring a BLAS, whose idle threads would fight
def _centred(multiply: Operator, n: int, d: int, terms: Operator) -> tuple[Array, Array]:
    """Staying orthogonal to the constant does what H does. `terms(|v|)` bounds those of vᵀSv."""
    constant = np.full((n, 1), n**-0.5)
    values, V = largest(multiply, constant, d, noise=lambda v: ROUNDING * float(terms(np.abs(v))))
    return values, V * signs(V)


def _symmetric(S: Array) -> Operator:
    """Multiplication by S. For one vector, BLAS need read only half of it."""
    S = S if S.flags.f_contiguous else np.asfortranarray(S.T)
    return lambda v: dsymv(1.0, S, v) if v.ndim == 1 else S @ v


def top_singular_vectors(X: Array, d: int) -> tuple[Array, Array]:
    """The top d eigenvalues and eigenvectors of XᵀX; zeros for directions that X does not have."""
    (few, many), m = sorted(X.shape), X.shape[1]
    iterate = few + 30 * few**2 / many > 1500 + 300 * d  # as measured, beats a full decomposition
    floor = ROUNDING if iterate or m > few else ROUNDING**1.5  # the least share that can be seen

    def noise(V: Array) -> Array:
        """Judged by the columns that a direction uses, so that a huge one hides no other."""
        columns = np.einsum("ij,ij->j", X, X)
        return (1000 * ROUNDING) ** 2 * (columns @ V**2) + floor**2 * columns.sum()

    if iterate:
        return largest(lambda v: X.T @ (X @ v), np.empty((m, 0)), d, noise=noise)
    values, V = _decompose(X if m == few else X.T, d)
    if m > few:  # those were the eigenvectors of X Xᵀ
        V = np.linalg.qr(X.T @ V)[0]
    if values[-1] <= RANGE * values[0]:
        values = np.where(values > noise(V), values, 0.0)
    return padded(values, V * (values > 0), d)


def _decompose(X: Array, d: int) -> tuple[Array, Array]:
    """The top of XᵀX. Directions that its rounding blurs are looked at again, by themselves."""
    values, V = np.linalg.eigh(X.T @ X)
    values, V = values[::-1], V[:, ::-1]
    sure = int(np.sum(values > RANGE * values[0]))
    if not 0 < sure < min(d, len(values)):
        return values[:d], V[:, :d]
    V, W = V[:, :sure], V[:, sure:]
    W = W - V @ ((X @ V).T @ (X @ W) / values[:sure, None])  # so that X W holds none of X V
    rest, U = _decompose(X @ W, d - sure)
    return np.append(values[:sure], rest), np.hstack([V, W @ U])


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
