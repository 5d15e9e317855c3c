"""Many small problems at once, in stacks of equal shape, so that no loop runs over points."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add

import numpy as np
from scipy import sparse

from ..checks import Array
from ..progress import progress

BATCH = 2**20  # numbers in one stack: enough to hide Python's overhead, and still in the cache
ZERO = 1e-13  # an eigenvalue below this share of the largest is rounding error


def unit_of(X: Array) -> float:
    """A power of two near the largest |entry|. Dividing by it is exact, and makes squares safe."""
    return float(np.ldexp(0.5, np.frexp(max(X.max(), -X.min()))[1]))


def centred_and_scaled(Y: Array) -> Array:
    """Y, centred, in a unit that makes its largest entry about 1."""
    Y = Y - Y[0]  # so that a constant column becomes exactly zero
    Y = Y - Y.mean(axis=0)
    return Y / unit_of(Y)


def slices(n: int, width: int, label: str = "Working") -> Iterator[slice]:
    """Cut range(n) into runs that each hold about BATCH numbers, at `width` numbers an item."""
    step = max(1, BATCH // width)
    return progress([slice(start, start + step) for start in range(0, n, step)], label)


def groups(labels: Array) -> list[Array]:
    """The indices that have the label 0, those that have 1, and so on."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def equal_rows(M: sparse.csr_array, width: int) -> Iterator[tuple[Array, Array]]:
    """Group M's rows by their number of entries, K. Yield rows (b,) and places in M.data (b, K)."""
    sizes = np.diff(M.indptr)
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        rows = np.flatnonzero(sizes == size)
        if size:
            for part in slices(len(rows), size * max(size, width), "Neighbourhoods"):
                yield rows[part], M.indptr[rows[part], None] + np.arange(size)


def principal_coordinates(Z: Array, count: int | None = None) -> tuple[Array, Array]:
    """The squared singular values (b, r), falling, and left singular vectors (b, K, r) of a stack.

    A direction in which Z has no extent gets the value 0 and a zero vector.
    Give `count` if only the first few vectors are wanted.
    """
    # Z Zᵀ and Zᵀ Z have the same nonzero eigenvalues, so decompose the smaller.
    tall = Z.shape[-2] > Z.shape[-1]
    values, vectors = np.linalg.eigh(Z.mT @ Z if tall else Z @ Z.mT)
    values = np.where(values > ZERO * values[..., -1:], values, 0)[..., ::-1]
    first, vectors = values[..., :count], vectors[..., ::-1][..., :count]
    if tall:
        vectors = Z @ (vectors / np.sqrt(np.where(first > 0, first, np.inf))[..., None, :])
    thin = ((first > 0) & (first < 1e-8 * values[..., :1])).any(axis=-1)
    if thin.any():  # squaring cost these half their digits
        vectors[thin] = np.linalg.svd(Z[thin], full_matrices=False)[0][..., :count]
    return values, vectors * (first > 0)[..., None, :]


def solve_gram(Z: Array, ridge: Array) -> Array:
    """Solve (Z Zᵀ + ridge I) w = 1 for each Z (K × m) of a stack."""
    _, K, m = Z.shape
    ridge, ones = ridge[:, None, None], np.ones((K, 1))
    if K <= m:
        return np.linalg.solve(Z @ Z.mT + ridge * np.eye(K), ones)[..., 0]
    # Woodbury's identity gives the same w from an m × m system.
    inner = np.linalg.solve(Z.mT @ Z + ridge * np.eye(m), Z.mT @ ones)
    return ((ones - Z @ inner) / ridge)[..., 0]


def add_blocks(stacks: Iterable[tuple[Array, Array]], n: int) -> sparse.csr_array:
    """Add blocks (b, K, K) into an n × n matrix, at the places of their members (b, K)."""
    sums: list[sparse.csr_array] = []
    for members, blocks in stacks:
        # Stack the blocks' rows, then add up those of each member by one sparse product.
        b, K = members.shape
        members, starts = members.astype(np.int32), np.arange(b * K + 1, dtype=np.int32)
        columns = np.repeat(members, K, axis=0).ravel()
        stacked = sparse.csr_array((blocks.ravel(), columns, K * starts), shape=(b * K, n))
        owners = sparse.csc_array((np.ones(b * K), members.ravel(), starts), shape=(n, b * K))
        sums.append(owners.tocsr() @ stacked)
        while len(sums) > 1 and sums[-2].nnz < 2 * sums[-1].nnz:  # like to like, as in merge sort
            sums.append(sums.pop() + sums.pop())
    return reduce(add, reversed(sums))
