"""Gaussian elimination of sparse matrices, in orders that keep the factors small."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.csgraph import breadth_first_order, reverse_cuthill_mckee
from scipy.sparse.linalg import SuperLU, splu
from threadpoolctl import ThreadpoolController

from ..checks import Array
from .arpack import Operator, without

_libraries = cache(ThreadpoolController)
_door, _limit, _inside = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep BLAS to one thread for a while. On small blocks, more only wait for one another.

    Widgets run beside cells, and share the setting: the first in sets it, the last out restores it.
    """
    global _inside
    with _door:
        if not _inside:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _inside += 1
    try:
        yield
    finally:
        with _door:
            _inside -= 1
            if not _inside:
                _limit.close()


def factorize(M: sparse.sparray, pivoting: float = 0.0) -> SuperLU:
    """LU factors of M in minimum-degree order. A positive definite M needs no pivoting."""
    return splu(
        sparse.csc_array(M),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=pivoting,
        relax=1,
        panel_size=1 if M.nnz < 40_000 else 10,
        options={"SymmetricMode": True},
    )


def banded(A: sparse.csr_array) -> tuple[Array, int]:
    """An order that brings a symmetric matrix's entries near the diagonal, and how near."""
    order = reverse_cuthill_mckee(A, symmetric_mode=True)
    from_far_end = breadth_first_order(A, order[0], return_predecessors=False)  # often narrower
    order = (from_far_end if len(from_far_end) == len(order) else order).astype(np.intp)
    place = np.argsort(order)
    return order, int((place.repeat(np.diff(A.indptr)) - place.take(A.indices)).max(initial=0))


def inverse(A: sparse.csr_array, shift: float, order: Array, width: int) -> Operator:
    """Multiplication by (A + shift I)⁻¹. A narrow band holds all of its Cholesky factor."""
    n, place = len(order), np.argsort(order)
    if width <= 3.5 * (A.nnz / n) ** 1.5:  # past this, as measured, sparse LU is quicker
        i, j = place.repeat(np.diff(A.indptr)), place.take(A.indices)
        lower = np.flatnonzero(i >= j)
        places = (j * width + i).take(lower)
        band: Array = np.bincount(places, A.data.take(lower), n * (width + 1))
        band[:: width + 1] += shift
        root, failed = lapack.dpbtrf(band.reshape(n, -1).T, lower=True, overwrite_ab=True)
        if not failed:
            return lambda v: lapack.dpbtrs(root, v[order], lower=True)[0][place]
    factors = factorize(A[order][:, order].T + shift * sparse.eye_array(n))  # kinder to the cache
    return lambda v: factors.solve(v[order])[place]


def gram_inverse(M: sparse.csr_array) -> Operator:
    """Multiplication by (MᵀM)⁺ = M⁺ M⁺ᵀ, for a square M with one null vector on each side.

    Pinning a point makes M invertible, unless the left null vector is small there.
    """
    point = np.bincount(M.indices, np.abs(M.data)).argmax()
    for _ in range(2):
        pinned = M.copy()
        pinned[point, point] += 1
        factors = factorize(pinned.T, pivoting=0.01)
        null: Array = factors.solve(1.0 * (np.arange(M.shape[0]) == point))
        null /= np.linalg.norm(null)
        if abs(null[point]) > 1e-6:
            break
        point = np.abs(null).argmax()
    return lambda v: factors.solve(without(null[:, None], factors.solve(v)), "T")
