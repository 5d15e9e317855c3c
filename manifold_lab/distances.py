"""Tables of distances, in each of the forms that people keep them in."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import issymmetric
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from .checks import NEIGHBOR_MATRIX, ROUNDING, Array, Refusal, check_dense, is_neighbor_matrix
from .source import Source, column_names, source_of


def as_distances(distances: Any) -> tuple[Array, Source]:
    """A new, symmetric D (N × N), and the labels of its rows.

    It may come as a square table, with or without names; as one triangle of it, the other being
    zero or blank; or as the vector that scipy's pdist returns.
    """
    if sparse.issparse(distances):
        raise Refusal(f"distances {NEIGHBOR_MATRIX}")
    distances = _in_order(distances) if hasattr(distances, "iloc") else distances
    D = _square(distances)
    source = source_of(distances) if hasattr(distances, "columns") else Source()
    np.fill_diagonal(D, np.nan_to_num(D.diagonal(), posinf=np.inf))
    for triangle in (D, D.T):
        if not triangle[0, 1:].max(initial=0) > 0 and not (np.triu(triangle, 1) > 0).any():
            triangle[:] = np.tril(triangle) + np.tril(triangle, -1).T

    def refuse(wrong: Array, rule: str) -> None:
        if wrong.any():
            i, j = np.argwhere(wrong)[0]
            raise Refusal(f"distances[{source.rows([i, j])}] is {D[i, j]:g}, but {rule}.")

    least, largest = D.min(), D.max()
    rounding = ROUNDING * largest
    if not np.isfinite([least, largest]).all():
        refuse(~np.isfinite(D), "every pair needs a finite distance. Leave out one of the two")
    if D.diagonal().max() > rounding:
        cure = "For similarities S with ones on the diagonal, give np.sqrt(abs(2 - 2 * S))"
        refuse(np.diag(D.diagonal() > rounding), f"the diagonal must be zero. {cure}")
    if least < 0:
        refuse(D < -rounding, "no distance may be negative")
        np.maximum(D, 0, out=D)
    if largest == 0:
        raise Refusal("All distances are zero. An embedding needs at least 2 distinct points.")
    if np.mean(D[:: len(D) // 50 + 1] == 0) > 0.1 and is_neighbor_matrix(D):
        raise Refusal(f"distances {NEIGHBOR_MATRIX}")
    if not issymmetric(D):
        refuse(D - D.T > rounding, "the matrix must be symmetric; try (D + D.T) / 2")
        D = (D + D.T) / 2
    np.fill_diagonal(D, 0)
    return D, source


def copies(D: Array) -> Array:
    """For each row of D, the number of its point: rows at distance zero are one point."""
    if np.count_nonzero(D) == D.size - len(D):
        return np.arange(len(D))
    return connected_components(sparse.csr_array(D == 0), directed=False)[1]


def _in_order(table: Any) -> Any:
    """A pandas table with its names as its index, and its columns in the order of its rows."""
    if table.ndim == 2 and table.shape[1] == len(table) + 1:
        if set(column_names(table.iloc[:, 0])) == set(column_names(table.columns[1:])):
            table = table.set_index(table.columns[0])
    rows, columns = column_names(table.index), column_names(getattr(table, "columns", []))
    if rows != columns and sorted(rows) == sorted(columns) and table.index.is_unique:
        return table.iloc[:, [columns.index(name) for name in rows]]
    return table


def _square(distances: Any) -> Array:
    """A square copy, in double precision."""
    try:
        D = np.asarray(distances)
        D = D if D.dtype.kind in "biuf" else D.astype(float)
    except (TypeError, ValueError) as error:
        raise Refusal(
            f"distances must be a table of numbers ({error}). Read a file of named distances by "
            "pandas.read_csv(path, index_col=0)."
        ) from None
    n = len(D) if D.ndim == 2 else int(np.sqrt(2 * D.size)) + 1
    if D.shape not in [(n, n), (n * (n - 1) // 2,)] or n < 2:
        raise Refusal(
            f"distances has shape {D.shape}, but must be square, or hold the N (N − 1) / 2 values "
            "that pdist returns. Give points as X."
        )
    check_dense(n)
    return np.array(D, dtype=float, order="C") if D.ndim == 2 else squareform(D.astype(float))
