"""Gaussian elimination of sparse matrices, in orders that keep the factors small."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky_banded, lapack
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import SuperLU, splu
from threadpoolctl import ThreadpoolController

from ..checks import Array
from .lanczos import Operator

TURN = RLock()  # for what the whole process shares: JupyterLab runs widgets beside running cells
_libraries = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep BLAS to one thread for a while. On small blocks, more only wait for one another."""
    with TURN, _libraries().limit(limits=1, user_api="blas"):
        yield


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
        self.order = reverse_cuthill_mckee(A, symmetric_mode=True).astype(np.intp)
        self.place = np.empty_like(self.order)
        self.place[self.order] = np.arange(A.shape[0])
        self.columns, self.values = self.place.take(A.indices), A.data
        self.below = self.place.repeat(np.diff(A.indptr)) - self.columns
        self.width = int(self.below.max(initial=0))
        self.is_narrow = self.width * A.shape[0] <= 14 * A.nnz
        self.is_wide = self.width > 5 * np.sqrt(A.nnz)

    def inverse(self, shift: float) -> Operator:
        """Multiplication by (A + shift I)⁻¹, by its Cholesky factor, which stays in the band."""
        lower = np.flatnonzero(self.below >= 0)
        places = (self.columns * (self.width + 1) + self.below).take(lower)
        size = len(self.order) * (self.width + 1)
        band = np.bincount(places, self.values.take(lower), size).reshape(-1, self.width + 1).T
        band[0] += shift
        root = cholesky_banded(band, overwrite_ab=True, lower=True, check_finite=False)

        def solve(V: Array) -> Array:
            solved = lapack.dpbtrs(root, V.T.take(self.order, axis=1).T, lower=True)[0]
            return solved.T.take(self.place, axis=1).T

        return solve
