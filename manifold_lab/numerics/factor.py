"""Sparse Gaussian elimination, in an order that keeps the factors sparse."""

from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu


def factorize(M: sparse.sparray, pivoting: float = 0.0) -> SuperLU:
    """LU factors of M in minimum-degree order. A positive definite M needs no pivoting."""
    return splu(
        sparse.csc_array(M),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=pivoting,
        relax=1,
        panel_size=4,
        options={"SymmetricMode": True},
    )
