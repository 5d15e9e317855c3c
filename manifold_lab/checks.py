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


class NeighborhoodError(ValueError):
    """The neighbourhoods are too small, or overlap too little, to determine an embedding."""


class EmbeddingWarning(UserWarning):
    """The answer is exact, but does not mean what you probably expect."""


def as_array(X: ArrayLike, name: str = "X", columns: int | None = None) -> Array:
    """Return X as a finite float64 table with one point in each row."""
    if sparse.issparse(X):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        table = np.asarray(X)
    except ValueError:
        sizes = [np.size(row) for row in X]  # type: ignore[union-attr]
        row = int(np.argmax(np.not_equal(sizes, sizes[0])))
        raise ValueError(
            f"Row {row} of {name} has {sizes[row]} values, but row 0 has {sizes[0]}. "
            "Give every row the same length."
        ) from None
    if table.ndim == 0:
        hint = " Pass its .Y." if hasattr(X, "Y") else ""
        raise ValueError(f"{name} must be a table of numbers; got {type(X).__name__}.{hint}")
    if table.ndim != 2 or table.size == 0:
        rows = 1 if table.shape == (columns,) else f"len({name})"
        hint = f" Try {name}.reshape({rows}, -1)." if table.size else ""
        raise ValueError(
            f"{name} has shape {table.shape}, but needs two dimensions and some rows: one row for "
            f"each point, one column for each feature.{hint}"
        )
    names = list(getattr(X, "columns", range(table.shape[1])))
    if table.dtype.kind not in "biuf":
        for (row, column), value in np.ndenumerate(np.asarray(X, dtype=object)):
            if not isinstance(value, numbers.Number | np.bool_) or isinstance(value, complex):
                raise ValueError(
                    f"Row {row}, column {names[column]!r} of {name} is {value!r}, not a real "
                    "number. Dataset.from_table leaves out text columns and incomplete rows."
                )
    table = np.asarray(table, dtype=np.float64, order="C")
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        raise ValueError(
            f"Row {row}, column {names[column]!r} of {name} is {table[row, column]}: NaN and "
            "infinity have no distances. Drop or fill in such rows."
        )
    if columns is not None and table.shape[1] != columns:
        raise ValueError(f"{name} has {table.shape[1]} columns, but the fit needs {columns}.")
    return table


def as_coordinates(Y: Any, name: str) -> Array:
    """As `as_array`, but a single coordinate may come as a plain list of numbers."""
    return as_array(np.reshape(Y, (-1, 1)) if np.ndim(Y) == 1 else Y, name)


def as_points(X: ArrayLike) -> Array:
    """Return X as points worth embedding: not all equal, and with a warning for far outliers."""
    points = as_array(X)
    if (points[0] == points[-1]).all() and (points == points[0]).all():
        raise ValueError(
            f"All {len(points)} rows of X are equal. An embedding needs at least 2 distinct points."
        )
    sample = points[:: len(points) // 200 + 1]
    middle = np.sort(sample, axis=0)[len(sample) // 2]
    reach = np.sort(np.abs(sample - middle).max(axis=1))[(len(sample) - 1) * 9 // 10]
    if reach == 0 or points.max() - points.min() <= 25 * reach:
        return points
    if (far := (points > middle + 25 * reach) | (points < middle - 25 * reach)).any():
        warn(
            f"Outlier in row {listing(np.flatnonzero(far.any(axis=1)))} of X: over 25 times "
            "as far out as nine tenths of the points. It may fill an axis of the embedding. "
            "If it is a mistake, drop it."
        )
    return points


def check_int(name: str, value: Any, low: int, high: float = np.inf, why: str = "") -> int:
    """Return value if it is a whole number from low to high."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        if low <= int(value) <= high:
            return int(value)
    span = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
    raise ValueError(f"{name}={value!r}: {name} must be a whole number {span}{why}.")


def check_float(name: str, value: Any, low: float | None = None, high: float = np.inf) -> float:
    """Return value if it is a finite number from low to high; with no low, any positive one."""
    if isinstance(value, numbers.Real) and np.isfinite(number := float(value)):
        if (number > 0 if low is None else number >= low) and number <= high:
            return number
    span = "above 0" if low is None else f"of at least {low:g}"
    span += f" and at most {high:g}" if high < np.inf else ""
    raise ValueError(f"{name}={value!r}: {name} must be a finite number {span}.")


def check_d(d: Any, n_points: int, n_columns: float = np.inf) -> int:
    """Return d if that many axes exist. Give n_columns for a method that projects."""
    if n_columns < n_points:
        return check_int("d", d, 1, n_columns, f", as the data has {n_columns} dimensions")
    return check_int("d", d, 1, n_points - 1, f", as there are {n_points} points")


def check_dense(n_points: int) -> None:
    """Refuse, before it is allocated, an N × N matrix that is past the limit."""
    if n_points > MAX_DENSE:
        raise ValueError(
            f"{n_points:,} points need a dense matrix of {8e-9 * n_points**2:.1f} GB; the limit is "
            f"{MAX_DENSE:,} points. Use landmark_isomap, a sparse method such as lle, or a sample."
        )


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join the first few items with commas."""
    words = [str(item) for item in islice(items, most + 1)]
    return ", ".join(words[:most]) + (", …" if len(words) > most else "")


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in the package we are."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("manifold_lab"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, EmbeddingWarning, stacklevel=level)
