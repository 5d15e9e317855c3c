"""Gaussian elimination of sparse matrices, in orders that keep the factors small."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky_banded, lapack
from scipy.sparse.csgraph import reverse_cuthill_mckee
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
        panel_size=1 if M.nnz < 100_000 else 20,
        options={"SymmetricMode": True},
    )


class Band:
    """A symmetric matrix, renumbered so that its entries lie within `width` of the diagonal."""

    def __init__(self, A: sparse.csr_array) -> None:
        self.A, self.order = A, reverse_cuthill_mckee(A, symmetric_mode=True).astype(np.intp)
        self.place = np.argsort(self.order)
        self.columns = self.place.take(A.indices)
        self.below = self.place.repeat(np.diff(A.indptr)) - self.columns
        self.width = int(self.below.max(initial=0))

    def inverse(self, shift: float) -> Operator:
        """Multiplication by (A + shift I)⁻¹. A narrow band holds all of its Cholesky factor."""
        n, height = len(self.order), self.width + 1
        if n * height > 14 * self.A.nnz:  # the band is mostly zeros, and sparse LU is quicker
            return factorize(self.A + shift * sparse.eye_array(n)).solve
        lower = np.flatnonzero(self.below >= 0)
        places = (self.columns * height + self.below).take(lower)
        band = np.bincount(places, self.A.data.take(lower), n * height).reshape(n, height).T
        band[0] += shift
        root = cholesky_banded(band, overwrite_ab=True, lower=True, check_finite=False)
        return lambda v: lapack.dpbtrs(root, v[self.order], lower=True)[0][self.place]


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
