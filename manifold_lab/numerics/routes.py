"""Ways to reach the bottom eigenvectors of a sparse matrix. Each gives the same answer.

The smallest eigenvalues of A are the largest of its inverse, and there they lie far apart. So most
routes run Lanczos on the inverse, and differ only in how they factor A.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import Array
from .factor import Band, factorize, one_thread
from .lanczos import Operator, is_small, lanczos, without


def solutions(
    A: sparse.csr_array, constant: Array, d: int, factor: sparse.sparray | None
) -> Iterator[Array]:
    """Yield the eigenvectors, orthogonal to `constant`, by each route that suits, quickest first."""
    n = A.shape[0]
    sizes = sparse.csr_array((np.abs(A.data), A.indices, A.indptr), shape=A.shape)
    ceiling = (sizes @ np.ones(n)).max()  # no eigenvalue is above this
    typical = np.median(A.diagonal())
    shift, blur = 1e-12 * typical + 1e-15 * ceiling, 1e-16 * ceiling  # A + shift I has an inverse

    def top(multiply: Operator, steps: int, blur: float = 0.0) -> tuple[Array, Array]:
        def projected(V: Array) -> Array:
            return without(constant, multiply(without(constant, V)))

        values, V = lanczos(projected, n, d, steps, blur)
        if blur:  # a nearly singular solve leaves a little roughness, which one more removes
            V = np.linalg.qr(projected(V))[0]
        return values, without(constant, V)

    if is_small(n, d):  # lift the constant to the top of the spectrum, and decompose in full
        yield np.linalg.eigh(A + (2 * ceiling + 1e-300) * np.outer(constant, constant))[1][:, :d]

    band = Band(A)
    if band.is_narrow:  # a surface of modest size
        with suppress(ValueError):
            with one_thread():
                values, V = top(band.inverse(shift), 60, blur)
            if factor is None or values[-1] * shift < 0.01:  # else A has too few digits left
                yield V
    if factor is not None and len(groups := closed_groups(factor)) == 1:
        with suppress(RuntimeError, ValueError):  # a zero pivot; no convergence
            values, V = top(_inverse_from(factor, groups[0]), 100)
            if np.allclose(values * ((factor @ V) ** 2).sum(axis=0), 1, rtol=1e-6):
                yield V
    if factor is None and band.is_wide:  # data of high dimension: dear to factor, but wide gaps
        with suppress(ValueError):
            values, V = top(_filter(A, typical, ceiling), 100)
            if values[-1] > 1:
                yield V
    yield top(factorize(A + shift * sparse.eye_array(n)).solve, 500, blur)[1]


def closed_groups(W: sparse.sparray) -> list[Array]:
    """The groups of points whose rows of W refer to no point outside the group."""
    count, labels = connected_components(W, connection="strong")
    if count == 1:
        return [np.arange(len(labels))]
    i, j = labels[np.stack(W.tocoo().coords)]
    closed = np.flatnonzero(np.bincount(i[i != j], minlength=count) == 0)
    return [np.flatnonzero(labels == label) for label in closed]


def _inverse_from(M: sparse.sparray, group: Array) -> Operator:
    """(MᵀM)⁺ = M⁺ M⁺ᵀ, from the factors of M, which is much sparser than MᵀM.

    M has one null vector on each side. Pinning a point makes it invertible, if the left null
    vector is not small there. That vector lives on the closed group.
    """
    point = group[abs(M).sum(axis=0)[group].argmax()]
    for _ in range(2):
        pin = 1.0 * (np.arange(M.shape[0]) == point)
        factors = factorize(M + sparse.diags_array(pin), pivoting=0.01)
        null = factors.solve(pin, "T")
        null /= np.linalg.norm(null)
        if abs(null[point]) > 1e-6:
            break
        point = np.abs(null).argmax()
    return lambda V: factors.solve(without(null, factors.solve(V, "T")))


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
