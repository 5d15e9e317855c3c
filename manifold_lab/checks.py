"""The boundary: input is checked here, once, so that the maths needs no checks of its own."""

import inspect
import numbers
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array = NDArray[Any]

MAX_DENSE = 20_000  # points in a dense N × N matrix, which then takes 3.2 GB
ROUNDING = 1e-3  # of a large distance: the root of what single precision leaves in its square
FAR = 25  # an outlier is this many times as far out as nine tenths of the points
NEIGHBOR_MATRIX = (
    "looks like a neighbour matrix, with a row and a column for each point. Give the points "
    "themselves; or, for a matrix M of the edges' lengths, give the graph "
    "knn_graph(distances=scipy.sparse.csgraph.shortest_path(M, directed=False), k=k)."
)


class Refusal(ValueError):
    """The input cannot be used. The message says why, and what to do."""


class NeighborhoodError(Refusal):
    """The neighbourhoods are too small, or overlap too little, to determine an embedding."""


class EmbeddingWarning(UserWarning):
    """The answer is exact, but does not mean what you probably expect."""


def as_array(X: ArrayLike, name: str = "X", columns: int | None = None) -> Array:
    """Return X as a finite float64 table with one point in each row."""
    if sparse.issparse(X):
        rows, width = np.shape(X)[0], np.shape(X)[-1]
        if rows == width and np.ptp(sparse.csr_array(X).diagonal()) == 0:
            raise Refusal(f"{name} {NEIGHBOR_MATRIX}")
        raise Refusal(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        table = np.asarray(X)
    except ValueError:
        sizes = [np.size(row) for row in X]  # type: ignore[union-attr]
        row = int(np.argmax(np.not_equal(sizes, sizes[0])))
        raise Refusal(
            f"Row {row} of {name} has {sizes[row]} values, but row 0 has {sizes[0]}. "
            "Give every row the same length."
        ) from None
    if table.ndim == 1 and table.size and np.ndim(table[0]) == 1:  # a Series of vectors
        return as_array(list(table), name, columns)
    if table.ndim == 0:
        hint = " Pass its .Y." if hasattr(X, "Y") else ""
        if hasattr(X, "lengths"):
            hint = " Pass its points; or, if there are only distances, mds(distances=D, d=10).Y."
        raise Refusal(f"{name} must be a table of numbers; got {type(X).__name__}.{hint}")
    if table.ndim != 2 or table.size == 0:
        rows = 1 if table.shape == (columns,) else f"len({name})"
        hint = f" Try {name}.reshape({rows}, -1)." if table.size else ""
        raise Refusal(
            f"{name} has shape {table.shape}, but needs two dimensions and some rows: one row for "
            f"each point, one column for each feature.{hint}"
        )

    def cell(row: int, column: int) -> str:
        names = getattr(X, "columns", None)
        label = int(column) if names is None else list(names)[column]
        return f"Row {name_rows(X, [row])}, column {label!r} of {name}"

    if table.dtype.kind not in "biuf":
        for (row, column), value in np.ndenumerate(np.asarray(X, dtype=object)):
            if not isinstance(value, numbers.Number | np.bool_) or isinstance(value, complex):
                raise Refusal(
                    f"{cell(row, column)} is {value!r}, not a real number. "
                    "Dataset.from_table leaves out text columns and incomplete rows."
                )
    table = np.asarray(table, dtype=np.float64, order="C")
    if not np.isfinite(table).all():
        if name == "X":  # perhaps one triangle of a table of distances
            check_not_pairwise(table)
        row, column = np.argwhere(~np.isfinite(table))[0]
        raise Refusal(
            f"{cell(row, column)} is {table[row, column]}: NaN and infinity have no distances. "
            "Drop or fill in such rows."
        )
    if columns is not None and table.shape[1] != columns:
        raise Refusal(f"{name} has {table.shape[1]} columns, but the fit needs {columns}.")
    return table


def as_coordinates(Y: Any, name: str) -> Array:
    """As `as_array`, but a single coordinate may come as a plain list of numbers."""
    return as_array(np.reshape(Y, (-1, 1)) if np.ndim(Y) == 1 else Y, name)


def as_points(X: ArrayLike) -> Array:
    """Return X as points worth embedding: not all equal, and with a warning for far outliers."""
    points = as_array(X)
    check_not_pairwise(points)
    if (points[0] == points[-1]).all() and (points == points[0]).all():
        raise Refusal(
            f"All {len(points)} rows of X are equal. An embedding needs at least 2 distinct points."
        )
    sample = points[:: max(len(points) // 200, min(points.size // 500_000, len(points) // 12)) + 1]
    middle = np.sort(sample, axis=0)[len(sample) // 2]
    reach = np.sort(np.abs(sample - middle).max(axis=1))[(len(sample) - 1) * 9 // 10]
    if reach == 0 or points.max() - points.min() <= FAR * reach:
        return points
    if (far := (points > middle + FAR * reach) | (points < middle - FAR * reach)).any():
        rows = name_rows(X, np.flatnonzero(far.any(axis=1)))
        warn(
            f"Outlier in row {rows} of X: over {FAR} times "
            "as far out as nine tenths of the points. It may fill an axis of the embedding. "
            "If it is a mistake, drop it."
        )
    return points


def check_not_pairwise(table: Array) -> None:
    """Refuse, as points, a table that has a row and a column for each point."""
    n = len(table)
    if table.shape != (n, n) or n < 4:
        return
    zero = ROUNDING * np.median(np.nan_to_num(table).max(axis=1))
    if zero <= 0 or (np.abs(table.diagonal()) > zero).any() or (table < -zero).any():
        return
    escape = "If its rows really are points, add 1 to it, which changes no distance."
    if is_neighbor_matrix(table):
        raise Refusal(f"X {NEIGHBOR_MATRIX} {escape}")
    raise Refusal(
        "X looks like a table of distances, not of points. Call mds(distances=X), or give a method "
        f"the graph knn_graph(distances=X, k=k). {escape}"
    )


def is_neighbor_matrix(table: Array) -> bool:
    """Whether a square table is blank for many pairs of points that it tells apart."""
    known = table > 0
    known |= known.T
    twins = np.argmin(known, axis=1)  # among distances, a zero joins copies, whose rows are alike
    return bool(known.mean() < 0.9 and (known != known[twins]).any(axis=1).mean() > 0.25)


def check_int(name: str, value: Any, low: int, high: float = np.inf, why: str = "") -> int:
    """Return value if it is a whole number from low to high."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        if low <= int(value) <= high:
            return int(value)
    span = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
    raise Refusal(f"{name}={value!r}: {name} must be a whole number {span}{why}.")


def check_float(name: str, value: Any, low: float | None = None, high: float = np.inf) -> float:
    """Return value if it is a finite number from low to high; with no low, any positive one."""
    if isinstance(value, numbers.Real) and np.isfinite(number := float(value)):
        if (number > 0 if low is None else number >= low) and number <= high:
            return number
    span = "above 0" if low is None else f"of at least {low:g}"
    span += f" and at most {high:g}" if high < np.inf else ""
    raise Refusal(f"{name}={value!r}: {name} must be a finite number {span}.")


def check_d(d: Any, n_points: int, n_columns: float = np.inf) -> int:
    """Return d if that many axes exist. Give n_columns for a method that projects."""
    if n_columns < n_points:
        return check_int("d", d, 1, n_columns, f", as the data has {n_columns} dimensions")
    return check_int("d", d, 1, n_points - 1, f", as there are {n_points} points")


def check_dense(n_points: int) -> None:
    """Refuse, before it is allocated, an N × N matrix that is past the limit."""
    if n_points > MAX_DENSE:
        raise Refusal(
            f"{n_points:,} points need a dense matrix of {8e-9 * n_points**2:.1f} GB; the limit is "
            f"{MAX_DENSE:,} points. Use landmark_isomap, a sparse method such as lle, or a sample."
        )


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join the first few items with commas."""
    words = [str(item) for item in islice(items, most + 1)]
    return ", ".join(words[:most]) + (", …" if len(words) > most else "")


def row_labels(X: Any) -> Any:
    """The index of a table or a Dataset, or None."""
    index = getattr(X, "index", None)
    return None if callable(index) else index  # a list has a method of that name


def name_rows(X: Any, positions: Any) -> str:
    """List rows of X for a message: by their labels, if it has any."""
    labels = row_labels(X)
    return listing(positions if labels is None else (labels[row] for row in positions))


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in the package we are."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("manifold_lab"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, EmbeddingWarning, stacklevel=level)
