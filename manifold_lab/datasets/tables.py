"""From a pandas table to points. What is left out is said; what was misread is refused."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Array, listing, warn

ROW_NUMBERS = r"(?i)unnamed: 0(\.\d+)?|index|level_0|row|(.*[ _])?id"
SPELLINGS = {  # numbers that pandas leaves as text, and the cure for each
    r"\d{1,3}(,\d{3})+(\.\d+)?": "thousands separators: pass thousands=',' to read_csv "
    "(or decimal=',', if those are decimal commas)",
    r"\d*,\d+([eE][-+]?\d+)?": "decimal commas: pass decimal=',' to read_csv",
    r"\d{1,3}(\.\d{3})+(,\d+)?": "thousands points: pass thousands='.', decimal=',' to read_csv",
    r"\d{1,3}([\s'’]\d{3})+([.,]\d+)?": "thousands separators: name them in read_csv's thousands=",
    r"[$€£¥'(−<>]\s?[\d.,]+\)?|[\d.,]+(\s?[-%$€£¥°]|\s[^\d\s]{1,3}|[kcm]?[gmls])": "a unit or "
    "symbol: convert such cells with read_csv's converters=",
}


def read_table(frame: Any, color: Any, standardize: bool) -> tuple[Array, Array | None, str]:
    """The points (N × m), their labels (N,) or None, and a note of what was done."""
    _check_layout(frame)
    table = pd.DataFrame({i: _tidy(frame.iloc[:, i]) for i in range(frame.shape[1])})
    table, names = table.dropna(how="all"), [str(name).strip() for name in frame.columns]
    _check_header(frame.columns[(table.dtypes == "float64") & table.notna().any()])
    label = None if color is None else str(color).strip()
    kept, left_out = [], dict[str, list[Any]]()
    for i, name in enumerate(names):
        if name == label or (name.startswith("Unnamed: ") and table[i].isna().all()):
            continue
        if reason := _unfit(table[i], name):
            left_out.setdefault(reason, []).append(name)
        else:
            kept.append(i)
    if label is not None and label not in names:
        raise ValueError(f"color={color!r} is not a column. The columns are {listing(names, 40)}.")

    X, rows = table[kept].to_numpy(dtype=float), frame.index[table.index]
    complete = np.isfinite(X).all(axis=1)
    if not complete.all():
        left_out[f"{(~complete).sum():,} of {len(X):,} rows as incomplete"] = list(rows[~complete])
    if len(X) > 3 and X[-1].any() and np.allclose(np.nansum(X[:-1], axis=0), X[-1], 1e-6, 0):
        complete[-1], left_out["a row of totals"] = False, [rows[-1]]
    note = "; ".join(f"{reason} ({listing(items)})" for reason, items in left_out.items())
    note = note and f"Left out: {note}."
    if not kept or not complete.any():
        raise ValueError(f"The table has no complete row of numbers. {note}".strip())
    if note:
        warn(note)
    labels = None if label is None else _labels(table[names.index(label)][complete])
    if standardize:
        return _standardized(X[complete]), labels, f"{note} Columns are standardised.".strip()
    return X[complete], labels, note


def _tidy(column: pd.Series) -> pd.Series:
    """The column as floats if every cell is a number, else as text. Blank cells are missing."""
    column = column.reset_index(drop=True)
    if column.dtype.kind in "biuf":
        return column.astype(float)
    text = column.astype("string").str.strip().replace("", pd.NA)
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    return numbers if column.dtype != "category" and numbers.count() == text.count() else text


def _unfit(column: pd.Series, name: str) -> str:
    """Why a column is no feature, or "" if it is one. Numbers read as text are refused."""
    cells = column.dropna()
    if len(cells) <= len(column) / 2:
        return "mostly empty columns"
    if cells.dtype == float:
        counts = re.fullmatch(ROW_NUMBERS, name) and cells.is_unique and (cells % 1 == 0).all()
        return "row numbers" if counts else ""
    text = cells[pd.to_numeric(cells, errors="coerce").isna()]
    spelt = text[text.str.fullmatch(f"[-+]?(?:{'|'.join(SPELLINGS)})")]
    if text.empty or len(text) - len(spelt) > len(cells) / 2:
        return "text columns"
    cell = (spelt if len(spelt) else text).iloc[0]
    missing = f"pass na_values=[{cell!r}] to read_csv if it marks a missing value"
    if len(spelt):
        cause = next(c for p, c in SPELLINGS.items() if re.fullmatch(p, cell.lstrip("+-")))
    elif text.index[0] == cells.index[0]:
        cause = f"text at the top: {missing}, or skiprows= for a title row or a row of units"
    else:
        cause = f"stray text in row {text.index[0]}: {missing}, or skipfooter= for a footnote"
    raise ValueError(
        f"Column {name!r} holds numbers, but was read as text because of {cell!r}. It has {cause}. "
        "If the column is not a measurement, drop it."
    )


def _check_layout(frame: Any) -> None:
    """Refuse a table whose cells did not land in their columns."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"Got {type(frame).__name__}, not a DataFrame. Use pandas.read_csv(path).")
    if frame.empty:
        raise ValueError(f"The table has shape {frame.shape}. It needs some rows and columns.")
    # Where rows have more fields than the first line, pandas makes an index of the extra ones.
    index, header = frame.index, " ".join(map(str, frame.columns))
    numbered = index.dtype.kind in "iuM" and index.is_monotonic_increasing
    spilt = index.names[0] is None and not numbered
    rows = frame.head(20).to_csv(index=spilt, header=False, sep="\1").splitlines()
    for sep in [";", "\t", "|", ",", r"\s+"]:
        pattern = sep.replace("|", r"\|")
        in_rows = sum(bool(re.search(pattern, row.strip())) for row in rows) > len(rows) / 2
        if in_rows and (frame.shape[1] == 1 and not spilt or sep in ";\t|" and sep in header):
            raise ValueError(
                f"The rows were not split into columns: the separator is wrong. Pass sep={sep!r} "
                "to read_csv (and decimal=',' for decimal commas, skiprows= for a title row)."
            )
    unnamed = [str(name).startswith("Unnamed: ") for name in frame.columns]
    if spilt and not unnamed[-1] and frame.iloc[:, -1].isna().all():
        raise ValueError(
            f"The last column, {frame.columns[-1]!r}, is empty. If rows end in a separator, their "
            "cells have shifted: pass index_col=False to read_csv. If not, drop the column."
        )
    one_name = all(unnamed[1:]) and (spilt or len(unnamed) > 1)
    if one_name and all(isinstance(cell, str) for cell in frame.iloc[0].dropna()):
        raise ValueError(
            f"The header ({listing(frame.columns, 3)}) seems to be a title row. Pass skiprows= to "
            "read_csv, with the number of lines above the column names."
        )


def _check_header(columns: pd.Index) -> None:
    """Refuse numbers as the names of numeric columns, unless they count up as years do."""
    names = [name for name in columns if isinstance(name, str) and not name.startswith("Unnamed: ")]
    bare = pd.Series([re.sub(r"(\.\d+)\.\d+$", r"\1", name) for name in names])  # a repeat: 0.2.1
    steps = np.diff(values := pd.to_numeric(bare, errors="coerce"))
    counts = (steps > 0).all() and (len(steps) > 5 or len(set(steps)) < 2 and not any(values % 1))
    if values.notna().all() and not counts:
        raise ValueError(
            f"The column names ({listing(names, 4)}) are numbers, so the header seems to be "
            "missing. Pass header=None to read_csv. If they are names, use frame.add_prefix('x')."
        )


def _labels(column: pd.Series) -> Array:
    """Classes as text or whole numbers, a quantity as floats. A missing class is "missing"."""
    if column.dtype == float:
        if column.nunique() > 20 or not column.dropna().isin(range(-9999, 10_000)).all():
            return column.to_numpy()
        if column.notna().all():
            return column.to_numpy(dtype=int)
        column = column.astype("Int64").astype("string")
    return np.array(column.fillna("missing").tolist())


def _standardized(X: Array) -> Array:
    """Each column with mean 0 and variance 1, whatever its unit. A constant one becomes zero."""
    X = X / np.ldexp(0.5, np.frexp(np.abs(X).max(axis=0))[1])  # exact, and makes squares safe
    X = X - X[0]
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread > 1e-15, spread, np.inf)
