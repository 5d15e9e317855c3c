"""From a table to points: which columns and rows are measurements. What is left out is said."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Array, Refusal, check_not_pairwise, listing, warn
from ..source import Scaling, Source, column_names
from .colors import YEARS
from .dataset import Dataset, find_columns, is_label
from .reading import check_header, check_text, is_file, tidy_table

# Scattered or repeated identifiers look like measurements, and only their name can tell.
IDENTIFIER = r"(?i:unnamed: 0\b.*|level_0|rownames|(.*[ _.])?id)|.*[a-z]I[dD]"


def from_table(source: Any, color: Any, columns: Any, standardize: bool, name: str) -> Dataset:
    """See `Dataset.from_table`."""
    try:
        table = tidy_table(source)
        color_at = _color_column(table, color)
        if columns is None:
            used, left_out = _measurements(table, color_at)
        else:
            used, left_out = _chosen(table, columns), {}
    except Refusal as error:
        if is_file(source) and re.search("read_csv|distances=", str(error)):
            raise Refusal(
                f"{error} Start from X = pandas.read_csv(path, sep=None, engine='python'), and "
                "give X in place of the path."
            ) from None
        raise

    X = table.iloc[:, used].to_numpy(dtype=float, na_value=np.nan)
    rows = np.flatnonzero(table.notna().to_numpy().any(axis=1))
    complete = np.isfinite(X).all(axis=1)[rows]
    if not complete.all():
        reason = f"{(~complete).sum():,} of {len(rows):,} rows as incomplete"
        left_out[reason] = table.index[rows[~complete]]
    if len(rows) > 3 and (last := X[rows[-1]]).any():
        if np.allclose(np.nansum(X[: rows[-1]], axis=0), last, rtol=1e-6, atol=0):
            complete[-1], left_out["a row of totals"] = False, table.index[rows[-1:]]
    note = "; ".join(f"{reason} ({listing(items)})" for reason, items in left_out.items())
    note = note and f"Left out: {note}."
    if not used or not complete.any():
        raise Refusal(f"The table has no complete row of numbers. {note}".strip())
    if not table.index.is_unique:
        note += (
            " Row labels repeat, so a join would multiply the rows: first do "
            "frame = frame.reset_index(drop=True)."
        )
    if note := note.strip():
        warn(note)

    rows = rows[complete]
    X, kept, names = X[rows], table.take(rows), column_names(table.columns)
    for i, dtype in zip(used, table.dtypes.iloc[used], strict=True):
        if i != color_at and not (isinstance(dtype, np.dtype) and dtype.kind in "iuf"):
            kept.isetitem(i, kept.iloc[:, i].astype(float))
    scaling = Scaling.of(X) if standardize else None
    note += f" Columns used{', standardised' if standardize else ''} ({len(used):,}): "
    note += f"{listing((names[i] for i in used), 15)}."
    if color_at is not None and color_at not in used:
        note += f" The colour, {names[color_at]}, is not among them."
    data = Dataset(
        X if scaling is None else scaling.apply(X),
        name=name,
        note=note.strip(),
        source=Source(kept.index, list(table.columns[used]), scaling),
        table=kept,
        _places={len(table): rows},
    )
    if color is None:
        return data
    return data.colored(color if color_at is None else kept.iloc[:, color_at])


def _color_column(table: pd.DataFrame, color: Any) -> int | None:
    """The place of the column that `color` names, or that it is."""
    if color is not None and is_label(color, table):
        try:
            return find_columns(table, color, "color", one=True)[0]
        except Refusal:
            _measurements(table, None)  # a misread header is the likelier cause: say that instead
            raise
    if isinstance(color, pd.Series) and list(table.columns).count(color.name) == 1:
        if color.equals(table[color.name]):
            return list(table.columns).index(color.name)
    return None


def _chosen(table: pd.DataFrame, columns: Any) -> list[int]:
    """Places of the columns that the user named, which must hold numbers."""
    labels = [columns] if np.isscalar(columns) else list(columns)
    places = {label: i for i, label in enumerate(table.columns)}
    used: list[int] = []
    for label in labels:
        known = label in places and table.columns.is_unique
        used += [places[label]] if known else find_columns(table, label, "columns")
    for i, dtype in zip(used, table.dtypes.iloc[used], strict=True):
        if getattr(dtype, "categories", pd.Index([], dtype=dtype)).dtype.kind not in "biuf":
            check_text(table.iloc[:, i])
            raise Refusal(f"Column {table.columns[i]!r} holds no numbers. Take it out of columns=.")
    return list(dict.fromkeys(used))


def _measurements(table: pd.DataFrame, color_at: int | None) -> tuple[list[int], dict[str, Any]]:
    """Places of the columns that are measurements, and the others' names, under the reason."""
    numeric = np.array([dtype.kind in "biuf" for dtype in table.dtypes])
    X = table.iloc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
    check_not_pairwise(X[:, 1:] if X.shape[1] == len(X) + 1 else X)  # the first may name the rows
    filled, names = table.notna().to_numpy(), column_names(table.columns)
    counts, n_rows = filled.sum(axis=0), filled.any(axis=1).sum()
    check_header(table.columns[numeric & (counts > 0)])
    whole = ((X == np.rint(X)) | np.isnan(X)).all(axis=0)
    integers = zip(np.flatnonzero(numeric)[whole], X.T[whole], strict=True)
    counters = {i: values for i, values in integers if _numbers_the_rows(values, names[i])}
    shuffled = {i for i, values in counters.items() if not (np.diff(values) >= 0).all()}
    ranks = {i for i in shuffled if not re.fullmatch(IDENTIFIER, names[i])}
    row_numbers = set(counters) - (ranks if len(ranks) > 2 else set())  # so many are rankings

    used, left_out = [], dict[str, Any]()
    for i, name in enumerate(names):
        if i == color_at or (name.startswith("Unnamed: ") and counts[i] == 0):
            continue
        if counts[i] <= n_rows / 2:
            left_out.setdefault("mostly empty columns", []).append(name)
        elif not numeric[i]:
            if table.iloc[:, i].dtype == "string":
                check_text(table.iloc[:, i])
            left_out.setdefault("text columns", []).append(name)
        elif i in row_numbers:
            left_out.setdefault("row numbers", []).append(name)
        else:
            used.append(i)
    return used, left_out


def _numbers_the_rows(values: Array, name: str) -> bool:
    """Whether whole numbers count or identify the rows, in whatever order they now are.

    Measurements that lay so close together would often be equal by chance; row numbers are not.
    """
    values = np.sort(values[np.isfinite(values)])
    steps, n = np.diff(values), len(values)
    repeats = np.count_nonzero(steps == 0)
    if re.fullmatch(IDENTIFIER, name) or name.lower() in ("index", "row") and not repeats:
        return True
    if n < 5 or repeats > max(n // 20, n >= 10):
        return False
    if n < 30:  # so short a run could be chance, or a scale such as heights of 58 … 72 inches
        return values[0] in (0, 1) and bool(np.sum(steps > 1) <= repeats)
    years = int(values[0]) in YEARS and int(values[-1]) in YEARS
    return bool(np.mean(steps == 1) >= 0.6) and not years
