"""Where points came from: the labels of a table's rows and columns, and how it was scaled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .checks import Array, Refusal, as_array, listing, name_rows, row_labels


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each column's mean and standard deviation, in the table's own units."""

    mean: Array
    spread: Array

    @classmethod
    def of(cls, X: Array) -> "Scaling":
        """The scaling that gives each column of X mean 0 and variance 1."""
        unit = np.ldexp(0.5, np.frexp(np.abs(X).max(axis=0))[1])  # exact, and makes squares safe
        offsets = X / unit - X[0] / unit
        spread = offsets.std(axis=0)
        spread[spread <= 1e-15] = 0  # only the last digit varies
        return cls(X[0] + unit * offsets.mean(axis=0), unit * spread)

    def apply(self, X: Array) -> Array:
        """X in standard units. A column that was constant becomes zero."""
        return (X - self.mean) / np.where(self.spread > 0, self.spread, np.inf)


@dataclass(frozen=True, eq=False)
class Source:
    """What a table calls its rows and columns, and its scaling. An array has none of them."""

    index: Any = None  # a pandas Index
    columns: Sequence[Any] | None = None
    scaling: Scaling | None = None

    def rows(self, positions: Any) -> str:
        """Name rows for a message, as the table does."""
        return name_rows(self, positions)

    def points(self, X_new: Any, width: int) -> Array:
        """New points in the columns and units of the old. An array is in those already."""
        table = getattr(X_new, "table", X_new) if hasattr(X_new, "source") else X_new
        if self.columns is None or getattr(table, "columns", None) is None:
            return as_array(X_new, "X_new", width)
        wanted, names = column_names(self.columns), column_names(table.columns)
        if names != wanted:
            if unclear := [name for name in wanted if names.count(name) != 1]:
                raise Refusal(
                    f"X_new needs one column called each of {listing(unclear)}, as the fit had. "
                    f"Its columns are {listing(names, 20)}."
                )
            table = table[[table.columns[names.index(name)] for name in wanted]]
        X = as_array(table, "X_new", width)
        return X if self.scaling is None else self.scaling.apply(X)


def source_of(X: Any) -> Source:
    """The source of a Dataset, a Graph, a DataFrame or an array."""
    if isinstance(source := getattr(X, "source", None), Source):
        return source
    columns = getattr(X, "columns", None)
    return Source(row_labels(X), None if columns is None else list(columns))


def column_names(columns: Sequence[Any]) -> list[str]:
    """Column labels as plain text, with no stray spaces. The levels of a label are joined."""
    labels = (label if isinstance(label, tuple) else [label] for label in columns)
    return [" ".join(str(level).strip() for level in levels).strip() for levels in labels]
