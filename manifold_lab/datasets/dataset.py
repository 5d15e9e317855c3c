"""Points, with what is needed to draw them, to judge them and to tell which row is which."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..checks import Array, Refusal, as_array, as_coordinates, check_int, listing, row_labels
from ..source import Source, column_names, source_of
from .colors import as_color


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Points to embed, in arrays of their own. Every function that takes X takes a Dataset too.

    Attributes
    ----------
    X : (N, m). One point in each row.
    color : (N,). A quantity or class labels; `colors.has_classes` says which.
    truth : (N, q). Coordinates that keep distances along the surface, where such exist.
    name : what figures call it.
    image_shape : (height, width), or (height, width, 3) in colour, if each row is a picture.
    note : what was done to the data on its way here. The explorer shows it.
    source : the labels of the rows and columns, and how the columns were scaled.
    table : these rows of the user's table, with all its columns, in its own units; or None.
    color_name : the column that `color` came from, if any.
    """

    X: Array
    color: Array = None  # type: ignore[assignment]
    truth: Array | None = None
    name: str = "Your data"
    image_shape: tuple[int, ...] | None = None
    note: str = ""
    source: Source = None  # type: ignore[assignment]
    table: Any = None
    color_name: str = ""
    # For each longer table that these rows were taken from: its length, and their places in it.
    _places: dict[int, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        given, own = self.X, vars(self)
        own.update(X=as_array(given).copy(), source=self.source or source_of(given))
        if self.index is not None and len(self.index) != len(self):  # X was replaced
            own.update(source=source_of(given), table=None, _places={})
        if self.table is None and self.columns is not None and hasattr(given, "iloc"):
            own["table"] = given.copy()
        if self.color is not None:
            own["color"] = as_color(self.align(self.color, "color"))
        if self.truth is not None:
            own["truth"] = as_coordinates(self.align(self.truth, "truth"), "truth").copy()
        if shape := self.image_shape:
            if np.prod(shape) != self.X.shape[1] or len(shape) < 2 or shape[2:] not in [(), (3,)]:
                raise Refusal(
                    f"image_shape={shape} must be (height, width) or (height, width, 3), and "
                    f"hold the {self.X.shape[1]} values of a row."
                )

    @property
    def index(self) -> Any:
        """The rows' labels in the table, or their numbers in a sampled array; otherwise None."""
        return self.source.index

    @property
    def columns(self) -> Any:
        """The labels of the table's columns that are in X; None for an array."""
        return self.source.columns

    def __len__(self) -> int:
        return len(self.X)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.X, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        truth = "" if self.truth is None else f", with {self.truth.shape[1]} true coordinates"
        note = f"\n  {self.note}" if self.note else ""
        return f"{self.name}: {len(self):,} points in {self.X.shape[1]} dimensions{truth}{note}"

    def sample(self, n: int, seed: int = 0) -> "Dataset":
        """n of the rows, at random, in their own order; all of them if there are no more."""
        if check_int("n", n, 1) >= len(self):
            return self
        rows = np.sort(np.random.default_rng(seed).choice(len(self), n, replace=False))
        return self._with(
            X=self.X[rows],
            color=None if self.color is None else self.color[rows],
            truth=None if self.truth is None else self.truth[rows],
            note=f"A random sample: {n:,} of {len(self):,} rows. {self.note}".strip(),
            source=replace(self.source, index=rows if self.index is None else self.index[rows]),
            table=None if self.table is None else self.table.iloc[rows],
            _places={size: at[rows] for size, at in self._places.items()} | {len(self): rows},
        )

    def colored(self, color: Any) -> "Dataset":
        """The same points, coloured by a column of `table`, or by values as for `align`."""
        if self.table is not None and is_label(color, self.table):
            color = self.table.iloc[:, find_columns(self.table, color, "color", one=True)[0]]
        name = getattr(color, "name", None)
        name = "" if name is None else column_names([name])[0]
        return self._with(color=as_color(self.align(color, "color")), color_name=name)

    def _with(self, **parts: Any) -> "Dataset":
        """As `replace`, for parts that are checked already: classes then stay classes."""
        vars(other := copy(self)).update(parts)
        return other

    def align(self, values: Any, name: str = "values") -> Any:
        """One entry for each row, from values for these rows or for the whole of their source.

        A table's rows are matched to a Series or DataFrame by label; anything else goes by place.
        """
        labels, size = row_labels(values), len(values) if np.ndim(values) else 0
        if labels is not None and hasattr(self.index, "isin") and not self.index.equals(labels):
            found = self.index.isin(labels)
            # Labels 0, 1, 2, … that miss some rows are only pandas' default, and mean nothing.
            if labels.is_unique and found.any() and (found.all() or list(labels) != [*range(size)]):
                return values.reindex(self.index)
        if size == len(self):
            return values
        if size not in self._places:
            raise Refusal(
                f"{name} has shape {np.shape(values)}, but needs one entry for each of the "
                f"{' or the '.join(map(str, [len(self), *self._places]))} rows."
            )
        return (np.asarray(values) if labels is None else values.iloc)[self._places[size]]

    @staticmethod
    def from_table(
        frame: Any,
        color: Any = None,
        *,
        columns: Any = None,
        standardize: bool = True,
        name: str = "Your data",
    ) -> "Dataset":
        """Take the measurements in a table: the path of a CSV file, or a pandas or polars frame.

        `color` names a column, which is kept from the methods, or has a value for each row.
        Text columns, row numbers and incomplete rows are left out, with a warning that says which;
        or name the `columns` to use. Each is scaled to mean 0 and variance 1, unless `standardize`
        is False.
        """
        from .tables import from_table

        return from_table(frame, color, columns, standardize, name)


def is_label(color: Any, table: Any) -> bool:
    """Whether `color` names a column, and is not a value for each row."""
    return np.ndim(color) == 0 or isinstance(color, tuple) and len(color) == table.columns.nlevels


def find_columns(table: Any, label: Any, option: str, *, one: bool = False) -> list[int]:
    """Places of the columns with this label; failing that, with it as one level of theirs."""
    names, wanted = column_names(table.columns), column_names([label])[0]
    places = [i for i, name in enumerate(names) if name == wanted] or [
        i
        for i, levels in enumerate(table.columns)
        if isinstance(levels, tuple) and wanted in levels or names[i].startswith(f"{wanted}[")
    ]
    if not places or one and len(places) > 1:
        raise Refusal(f"{option}={label!r} must name one of the columns: {listing(names, 40)}.")
    return places
