"""Ways to reach the bottom eigenvectors of a sparse matrix. Each gives the same answer.

The smallest eigenvalues of A are the largest of its inverse, and there they lie far apart. So most
routes run Lanczos on the inverse, and differ only in how they factor A.
"""

from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import Array
from .batches import groups
from .factor import Band, factorize, one_thread
from .lanczos import Operator, is_small, lanczos, without


@one_thread()
def from_matrix(A: sparse.csr_array, constant: Array, d: int) -> Array:
    """The bottom eigenvectors of A that are orthogonal to `constant`, by the route that suits."""
    n = A.shape[0]
    sizes = sparse.csr_array((np.abs(A.data), A.indices, A.indptr), shape=A.shape)
    ceiling = (sizes @ np.ones(n)).max()  # no eigenvalue is above this
    if is_small(n, d):  # lift the constant to the top of the spectrum, and decompose in full
        return np.linalg.eigh(A + (2 * ceiling + 1e-300) * np.outer(constant, constant))[1][:, :d]

    typical, band = np.median(A.diagonal()), Band(A)
    shift, blur = 1e-12 * typical + 1e-15 * ceiling, 1e-16 * ceiling  # A + shift I has an inverse
    if band.is_narrow:  # a surface of modest size
        with suppress(np.linalg.LinAlgError):
            return _top(band.inverse(shift), constant, d, 500, blur)[1]
    if band.is_wide:  # data of high dimension: dear to factor, but its eigenvalues are far apart
        with suppress(ValueError):  # they were not, after all
            values, V = _top(_filter(A, typical, ceiling), constant, d, 100)
            if values[-1] > 1:
                return V
    return _top(factorize(A + shift * sparse.eye_array(n)).solve, constant, d, 500, blur)[1]


@one_thread()
def from_factor(M: sparse.csr_array, constant: Array, d: int) -> Array:
    """The same for A = MᵀM. M is much sparser than A, and keeps twice as many digits."""
    if not is_small(M.shape[0], d) and len(closed := closed_groups(M)) == 1:
        with suppress(RuntimeError, ValueError):  # a zero pivot; no convergence
            values, V = _top(_inverse_from(M, closed[0]), constant, d, 100)
            if (np.abs(values * ((M @ V) ** 2).sum(axis=0) - 1) < 1e-6).all():
                return V
    return from_matrix(M.T.tocsr() @ M, constant, d)


def _top(
    multiply: Operator, constant: Array, d: int, steps: int, blur: float = 0.0
) -> tuple[Array, Array]:
    def projected(V: Array) -> Array:
        return without(constant, multiply(without(constant, V)))

    values, V = lanczos(projected, len(constant), d, steps, blur)
    if blur * values[0] > 1e-10:  # a nearly singular solve leaves a roughness that one more removes
        V = np.linalg.qr(projected(V))[0]
    return values, without(constant, V)


def closed_groups(W: sparse.sparray) -> list[Array]:
    """The groups of points whose rows of W refer to no point outside the group."""
    count, labels = connected_components(W, connection="strong")
    if count == 1:
        return [np.arange(len(labels))]
    i, j = labels[np.stack(W.tocoo().coords)]
    closed = np.flatnonzero(np.bincount(i[i != j], minlength=count) == 0)
    members = groups(labels)
    return [members[label] for label in closed]


def _inverse_from(M: sparse.csr_array, group: Array) -> Operator:
    """(MᵀM)⁺ = M⁺ M⁺ᵀ, by two solves with M.

    M has one null vector on each side. Pinning a point makes it invertible, if the left null
    vector is not small there. That vector lives on the closed group.
    """
    point = group[np.bincount(M.indices, np.abs(M.data))[group].argmax()]
    for _ in range(2):
        pinned = M.copy()
        pinned[point, point] += 1
        factors = factorize(pinned.T, pivoting=0.01)
        null = factors.solve(1.0 * (np.arange(M.shape[0]) == point))
        null /= np.linalg.norm(null)
        if abs(null[point]) > 1e-6:
            break
        point = np.abs(null).argmax()
    return lambda V: factors.solve(without(null, factors.solve(V)), "T")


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
