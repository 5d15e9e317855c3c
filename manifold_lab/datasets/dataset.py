"""Points, with what is needed to draw and to judge them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..checks import Array, as_array, check_int

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Points to embed. Every function that takes X takes a Dataset too.

    Attributes
    ----------
    X : (N, m). One point in each row.
    color : (N,). A quantity, or class labels: text, or at most 20 different whole numbers.
    truth : (N, q). Coordinates that keep distances along the surface, where such exist.
    name : what figures call it.
    image_shape : (height, width), if each row is a picture.
    note : what was done to the data on its way here. The explorer shows it.
    """

    X: Array
    color: Array = None  # type: ignore[assignment]
    truth: Array | None = None
    name: str = "Your data"
    image_shape: tuple[int, int] | None = None
    note: str = ""

    def __post_init__(self) -> None:
        X = as_array(self.X)
        object.__setattr__(self, "X", X)
        for field in ("color", "truth"):
            if (values := getattr(self, field)) is None:
                continue
            values = np.asarray(values)
            if values.shape[:1] != (len(X),) or (field == "color" and values.ndim != 1):
                raise ValueError(
                    f"{field} has shape {values.shape}, but needs one entry for each of the "
                    f"{len(X)} rows of X."
                )
            if field == "truth":
                values = as_array(values.reshape(len(X), -1), "truth")
            object.__setattr__(self, field, values)
        if self.image_shape and np.prod(self.image_shape) != X.shape[1]:
            raise ValueError(f"image_shape={self.image_shape} does not hold {X.shape[1]} pixels.")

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
        return replace(
            self,
            X=self.X[rows],
            color=None if self.color is None else self.color[rows],
            truth=None if self.truth is None else self.truth[rows],
            note=f"A random sample: {n:,} of {len(self):,} rows. {self.note}".strip(),
        )

    @staticmethod
    def from_table(
        frame: "pd.DataFrame",
        color: Any = None,
        *,
        standardize: bool = True,
        name: str = "Your data",
    ) -> "Dataset":
        """Take the numeric columns of a pandas DataFrame, coloured by the column named `color`.

        Text columns, row numbers and incomplete rows are left out, with a warning that says which.
        Each column is scaled to mean 0 and variance 1, unless `standardize` is False.
        """
        from .tables import read_table

        X, labels, note = read_table(frame, color, standardize)
        return Dataset(X, labels, name=name, note=note)  # type: ignore[arg-type]
