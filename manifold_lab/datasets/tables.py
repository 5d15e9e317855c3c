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
    r"\d{1,3}(\.\d{3})+(,\d+)?": "thousands separators: pass thousands='.', decimal=',' to read_csv",
    r"\d{1,3}([\s'’]\d{3})+([.,]\d+)?": "thousands separators: pass yours as thousands= to read_csv",
    r"[$€£¥'(−<>]\s?[\d.,]+\)?|[\d.,]+(\s?[-%$€£¥°]|\s[^\d\s]{1,3})": "a unit or symbol: remove it, "
    "with converters= in read_csv",
}


def read_table(frame: Any, color: Any, standardize: bool) -> tuple[Array, Array | None, str]:
    """The points (N × m), their labels (N,) or None, and a note of what was done."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"Got a {type(frame).__name__}, not a DataFrame. Use pandas.read_csv(path).")
    _check_layout(frame)
    table = pd.DataFrame({i: _tidy(frame.iloc[:, i]) for i in range(frame.shape[1])})
    table, names = table.dropna(how="all"), [str(name).strip() for name in frame.columns]
    _check_header([names[i] for i in table if table[i].dtype == float and table[i].notna().any()])
    label = None if color is None else str(color).strip()
    if label is not None and label not in names:
        raise ValueError(f"color={color!r} is not a column. The columns are {listing(names, 40)}.")

    kept, left_out = [], dict[str, list[Any]]()
    for i, name in enumerate(names):
        if name == label or (name.startswith("Unnamed: ") and table[i].isna().all()):
            continue
        if reason := _unfit(table[i], name):
            left_out.setdefault(reason, []).append(name)
        else:
            kept.append(i)
    X = table[kept].to_numpy(dtype=float)
    complete = np.isfinite(X).all(axis=1)
    if not complete.all():
        left_out[f"incomplete rows, {(~complete).sum():,} in all"] = frame.index[table.index[~complete]]
    if len(X) > 3 and X[-1].any() and np.allclose(np.nansum(X[:-1], axis=0), X[-1], 1e-6, 0):
        complete[-1], left_out["a row of totals"] = False, [frame.index[table.index[-1]]]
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
    """Why a column is no feature, or "" if it is one. Numbers that were read as text are refused."""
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
    if len(spelt):
        cause = next(c for p, c in SPELLINGS.items() if re.fullmatch(p, cell.lstrip("+-")))
    elif text.index[0] == column.index[0]:
        cause = "text at the top: pass skiprows= to read_csv for a title row or a row of units, "
        cause += f"or na_values=[{cell!r}] if it marks a missing value"
    else:
        cause = f"a stray text cell in row {text.index[0]}: correct it, or pass na_values=[{cell!r}] "
        cause += "to read_csv (skipfooter= for notes under the table)"
    raise ValueError(
        f"Column {name!r} holds numbers, but was read as text because of {cell!r}. That is {cause}. "
        "If the column is not a measurement, drop it."
    )


def _check_layout(frame: pd.DataFrame) -> None:
    """Refuse a table whose cells did not land in their columns."""
    if frame.empty:
        raise ValueError(f"The table has shape {frame.shape}. It needs some rows and columns.")
    # Where rows have more fields than the first line, pandas makes an index of the extra ones.
    spilt = frame.index.names[0] is None and frame.index.dtype.kind not in "iuM"
    rows = frame.head(20).to_csv(index=spilt, header=False, sep="\1").splitlines()
    for sep in [";", "\t", "|", ",", r"\s+"]:
        fields = np.median([len(re.split(sep.replace("|", r"\|"), row.strip())) for row in rows])
        in_header = sep in ";\t|" and any(sep in str(name) for name in frame.columns)
        if fields > 1 and (in_header or (frame.shape[1] == 1 and not (spilt and sep in r",\s+"))):
            raise ValueError(
                f"The rows were not split into columns: the separator is wrong. Pass sep={sep!r} "
                "to read_csv (and decimal=',' for decimal commas, skiprows= for a title row)."
            )
    unnamed = [str(name).startswith("Unnamed: ") for name in frame.columns]
    shifted = spilt and not unnamed[-1] and frame.iloc[:, -1].isna().all()
    if shifted or (frame.index.nlevels > 1 and spilt) or (len(unnamed) > 1 and all(unnamed[1:])):
        if shifted or isinstance(frame.iloc[0, -1], str) or frame.iloc[0].isna().all():
            raise ValueError(
                f"The header ({listing(frame.columns, 3)}) does not match the rows. Pass skiprows= "
                "to read_csv if it is a title row, or index_col=False if rows end in a separator."
            )


def _check_header(names: list[str]) -> None:
    """Refuse numbers as the names of numeric columns, unless they count up as years do."""
    names = [re.sub(r"(\.\d+)\.\d+$", r"\1", name) for name in names]  # pandas numbers repeats
    values = pd.to_numeric(pd.Series([n for n in names if not n.startswith("Unnamed: ")]), "coerce")
    steps = np.diff(values)
    counts = (steps > 0).all() and ((values % 1 == 0).all() or len(values) > 6)
    if values.notna().all() and not counts:
        raise ValueError(
            f"The column names ({listing(names, 4)}) are numbers, so the header seems to be missing. "
            "Pass header=None to read_csv. If they are names, use frame.add_prefix('x')."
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
