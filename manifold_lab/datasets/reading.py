"""From a file or a frame to a tidy pandas table. What was misread is refused, with its cure."""

import csv
import os
import re
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Refusal, listing

THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
DECIMAL_COMMA = r"\d*,\d+([eE][-+]?\d+)?"
NOT_AVAILABLE = ["NA", "N/A", "NaN", "nan"]  # pandas misses these after a space
SPELLINGS = {  # numbers that pandas leaves as text, and the cure for each
    THOUSANDS: "thousands separators: pass thousands=',' to read_csv "
    "(or decimal=',', if those are decimal commas)",
    DECIMAL_COMMA: "decimal commas: pass decimal=',' to read_csv",
    r"\d{1,3}(\.\d{3})+(,\d+)?": "thousands points: pass thousands='.', decimal=',' to read_csv",
    r"\d{1,3}([\s'’]\d{3})+([.,]\d+)?": "thousands separators: name them in read_csv's thousands= "
    "(and pass decimal=',' for decimal commas)",
    r"[$€£¥'(−<>]\s?[\d.,]+\)?|[\d.,]+(\s?[-%$€£¥°]|\s[^\d\s]{1,3}|[kcm]?[gmls])": "a unit or "
    "symbol: convert such cells with read_csv's converters=",
}


def is_file(source: Any) -> bool:
    """Whether `source` is a path or an open file."""
    return isinstance(source, str | os.PathLike) or hasattr(type(source), "read")


def tidy_table(source: Any) -> pd.DataFrame:
    """A new table, with numbers as numbers, text stripped, and a column for each vector entry."""
    if is_file(source):
        frame = _read(source)
    elif hasattr(type(source), "get_columns"):  # polars, whose to_pandas needs pyarrow
        arrays = {column.name: column.to_numpy() for column in source.get_columns()}
        frame = pd.DataFrame({name: list(a) if a.ndim > 1 else a for name, a in arrays.items()})
    elif isinstance(source, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(source).copy()
    else:
        raise Refusal(
            f"Got {type(source).__name__}. Give the path of a CSV file, or a pandas or polars "
            "DataFrame; for an array, use Dataset(X)."
        )
    if frame.empty:
        raise Refusal(f"The table has shape {frame.shape}. It needs some rows and columns.")
    for i in np.flatnonzero([dtype.kind == "O" for dtype in frame.dtypes])[::-1]:
        if (vectors := _vectors(frame.iloc[:, i])) is not None:
            frame = pd.concat([frame.iloc[:, :i], vectors, frame.iloc[:, i + 1 :]], axis=1)
        elif frame.dtypes.iloc[i] != "category":
            frame.isetitem(i, _tidy(frame.iloc[:, i]))
    _check_layout(frame)
    if is_file(source):
        _read_decimal_commas(frame)
    return frame


def check_text(column: pd.Series) -> None:
    """Refuse a column of numbers that was read as text."""
    cells = column.dropna().astype("string")
    any_spelling = f"[-+]?(?:{'|'.join(SPELLINGS)})"
    some = cells.iloc[:: len(cells) // 1000 + 1]  # enough to tell what most of them are
    numbers = pd.to_numeric(some, errors="coerce").notna() | some.str.fullmatch(any_spelling)
    if numbers.sum() < len(some) / 2:
        return
    text = cells[pd.to_numeric(cells, errors="coerce").isna()]
    spelt = text[text.str.fullmatch(any_spelling)]
    if text.empty:
        return
    cell = max(spelt, key=len) if len(spelt) else text.iloc[0]
    missing = f"pass na_values=[{cell!r}] to read_csv if it marks a missing value"
    if len(spelt):
        cause = next(c for p, c in SPELLINGS.items() if re.fullmatch(p, cell.lstrip("+-")))
    elif cell == cells.iloc[0]:
        cause = f"text at the top: {missing}, or skiprows= for a title row or a row of units"
    else:
        cause = f"stray text in row {text.index[0]}: {missing}, or skipfooter= for a footnote"
    raise Refusal(
        f"Column {column.name!r} holds numbers, but was read as text because of {cell!r}. It has "
        f"{cause}. If the column is not a measurement, drop it, or name the others in columns=."
    )


def check_header(columns: pd.Index) -> None:
    """Refuse numbers as the names of numeric columns, unless they count up as years do."""
    names = [name for name in columns if isinstance(name, str) and not name.startswith("Unnamed: ")]
    bare = pd.Series([re.sub(r"([.,]\d+)\.\d+$", r"\1", name) for name in names])  # a repeat: 0.2.1
    values = pd.to_numeric(bare.replace(",", ".", regex=True), errors="coerce")
    steps = np.diff(values)
    counts = (steps > 0).all() and (len(steps) > 5 or len(set(steps)) < 2 and not any(values % 1))
    if values.notna().all() and not counts:
        raise Refusal(
            f"The column names ({listing(names, 4)}) are numbers, so the header seems to be "
            "missing. Pass header=None to read_csv. If they are names, use frame.add_prefix('x')."
        )


def _read(path: Any) -> pd.DataFrame:
    try:
        frame = pd.read_csv(
            path, sep=None, engine="python", skipinitialspace=True, encoding="utf-8-sig"
        )
    except OSError as error:
        raise Refusal(f"Could not read the table: {error}. Give its full path.") from None
    except UnicodeError:
        raise Refusal(
            "The file is not UTF-8 text. Save it as CSV in UTF-8, or pass its encoding= to "
            "read_csv, such as 'cp1252' or 'utf-16'."
        ) from None
    except (ValueError, csv.Error) as error:
        raise Refusal(
            f"The file is no table that starts with its column names ({error}). Mend that line, "
            "or pass read_csv the right sep=, and skiprows= for any lines above the names."
        ) from None
    return frame.rename(columns=str.strip)


def _tidy(column: pd.Series) -> pd.Series:
    """The column as numbers if every cell is one, else as text. Blank cells are missing."""
    codes, cells = pd.factorize(column.astype("string"))
    cells = cells.str.strip()
    if set(cells) == {"True", "False"}:  # with gaps, pandas holds these as objects
        cells = cells.str.replace("True", "1").str.replace("False", "0")
    text = pd.Series(cells.where(cells != "").array.take(codes, allow_fill=True), column.index)
    try:
        numbers = pd.to_numeric(text.mask(text.isin(NOT_AVAILABLE)))
    except ValueError:
        return text
    return numbers.astype(float) if numbers.hasnans else numbers.astype(numbers.to_numpy().dtype)


def _vectors(column: pd.Series) -> pd.DataFrame | None:
    """A column that holds a vector in each cell, as columns name[0], name[1], …"""
    known = column.notna().to_numpy()
    if not isinstance(column.iloc[known.argmax()], list | tuple | np.ndarray):
        return None
    try:
        entries = np.array(column[known].tolist(), dtype=float).reshape(known.sum(), -1)
    except (TypeError, ValueError):  # lists of words, or of different lengths
        return None
    X = np.full((len(column), entries.shape[1]), np.nan)
    X[known] = entries
    return pd.DataFrame(X, column.index, [f"{column.name}[{i}]" for i in range(X.shape[1])])


def _read_decimal_commas(frame: pd.DataFrame) -> None:
    """Turn 2,5 into 2.5, in place, unless every such comma might separate thousands."""
    number = rf"[-+]?(?:\d+|{DECIMAL_COMMA})"
    texts = [name for name in frame.select_dtypes("string") if frame[name].notna().any()]
    texts = [name for name in texts if re.fullmatch(number, frame[name].dropna().iloc[0])]
    texts = [name for name in texts if frame[name].str.fullmatch(number).all()]
    if all(frame[name].str.fullmatch(rf"[-+]?(?:\d+|{THOUSANDS})").all() for name in texts):
        return
    for name, column in frame.select_dtypes("float").items():
        if (column % 1 > 0).any() and column.dropna().round(3).equals(column.dropna()):
            raise Refusal(
                f"Column {texts[0]!r} has decimal commas, but {name!r} has points. If those "
                "separate thousands, pass thousands='.', decimal=',' to read_csv. If they do not, "
                "write both columns in the same way."
            )
    for name in texts:
        frame[name] = frame[name].str.replace(",", ".").astype(float)


def _check_layout(frame: pd.DataFrame) -> None:
    """Refuse a table whose cells did not land in their columns."""
    # Where rows have more fields than the first line, pandas makes an index of the extra ones.
    index, header = frame.index, " ".join(map(str, frame.columns))
    numbered = index.dtype.kind in "iuM" and index.is_monotonic_increasing
    spilt = index.names[0] is None and not numbered
    rows = frame.iloc[:20, :50].to_csv(index=spilt, header=False, sep="\1").splitlines()
    one_column = not spilt and (frame.iloc[:, 1:].count() <= len(frame) / 2).all()
    for sep in [";", "\t", "|", ",", r"\s+"]:
        pattern = sep.replace("|", r"\|")
        in_rows = sum(bool(re.search(pattern, row.strip())) for row in rows) > len(rows) / 2
        if in_rows and (one_column or sep in ";\t|" and sep in header):
            raise Refusal(
                f"The rows were not split into columns: the separator is wrong, or there is a "
                f"title row. Pass sep={sep!r} to read_csv (and decimal=',' for decimal commas, "
                "skiprows= with the number of any lines above the column names)."
            )
    unnamed = [str(name).startswith("Unnamed: ") for name in frame.columns]
    if spilt and not unnamed[-1] and frame.iloc[:, -1].isna().all():
        raise Refusal(
            f"The last column, {frame.columns[-1]!r}, is empty. If rows end in a separator, their "
            "cells have shifted: pass index_col=False to read_csv. If not, drop the column."
        )
    one_name = all(unnamed[1:]) and (spilt or len(unnamed) > 1)
    if one_name and all(isinstance(cell, str) for cell in frame.iloc[0].dropna()):
        raise Refusal(
            f"The header ({listing(frame.columns, 3)}) seems to be a title row. Pass skiprows= to "
            "read_csv, with the number of lines above the column names."
        )
