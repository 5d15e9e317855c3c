"""Any column as a colour: classes, which get a legend, or a quantity, which gets a ramp."""

import re
import unicodedata
import warnings
from typing import Any

import numpy as np

from ..checks import Array, Refusal, listing, warn

MISSING = "missing"  # the class of a row that has no label
FEW = 20  # so few different whole numbers are classes, whatever they are
MOST_IDENTITIES = 100  # more colours than this cannot be told apart
YEARS = range(1800, 2101)
DATE = r"\d\d?[-/.]\w+[-/.]\d\d|.*\b(1[89]|20)\d\d\b"  # only such text is tried as a date


def as_color(values: Any) -> Array:
    """A new array (N,) of numbers, dates, text, or the members of a category as objects."""
    if np.ndim(values) != 1:
        raise Refusal(f"color has shape {np.shape(values)}, but needs one entry for each row.")
    category = str(getattr(values, "dtype", "")) == "category"
    if not category and np.asarray(values).dtype.kind in "biufmM":
        return np.array(values)
    import pandas as pd

    codes, labels = pd.factorize(pd.Series(values))
    labels = pd.Index(labels.tolist(), tupleize_cols=False)
    if labels.dtype.kind in "iub" or (category and labels.dtype.kind == "f"):
        if codes.min() >= 0:
            return labels.to_numpy(dtype=object)[codes]
    elif labels.dtype.kind in "fm":
        return labels.take(codes, fill_value=np.nan).to_numpy()
    text = [unicodedata.normalize("NFC", str(label)).strip() or MISSING for label in labels]
    if not category and (dates := _dates(text)) is not None:
        return np.append(dates, np.datetime64("NaT"))[codes]
    return np.array([*_one_case(text), MISSING])[codes]


def has_classes(color: Array) -> bool:
    """Whether a colour from `as_color` holds classes, and not a quantity."""
    if color.dtype.kind not in "iuf":
        return color.dtype.kind not in "mM"
    values, counts = np.unique(color[np.isfinite(color)], return_counts=True)
    if len(values) <= FEW:
        return not (values % 1).any()
    integers = color.dtype.kind != "f" or np.isnan(color).any()  # a gap turns integers to floats
    if not integers or (values % 1).any() or len(values) > min(MOST_IDENTITIES, len(color) / 2):
        return False
    # Identities are numbered from 0 or 1 and used about evenly, or else used exactly evenly.
    # Measurements start anywhere, and some values are far commoner than the rest.
    numbered = values[0] in (0, 1) and values[-1] <= 1.1 * len(values)
    even = np.quantile(counts, 0.9) <= 5 * np.quantile(counts, 0.1)
    return bool(numbered and even or np.ptp(counts) == 0 and int(values[0]) not in YEARS)


def _dates(text: list[str]) -> Array | None:
    """The dates that the text spells, if it does so and leaves no doubt of their order."""
    import pandas as pd

    if not text or not re.match(DATE, text[0]):
        return None
    with warnings.catch_warnings(action="ignore"):  # that the day may come first, or may not
        forms = [pd.tseries.api.guess_datetime_format(text[0], first) for first in (False, True)]
    forms = ["ISO8601"] if re.match(r"\d{4}-\d\d", text[0]) else [f for f in forms if f]
    tries = [pd.to_datetime(text, format=f, errors="coerce", utc=True) for f in forms if f != "%Y"]
    readings = [dates.tz_localize(None).to_numpy() for dates in tries if not dates.hasnans]
    agree = readings and np.array_equal(readings[0].argsort(), readings[-1].argsort())
    return readings[0] if agree else None


def _one_case(labels: list[str]) -> list[str]:
    """Spell "Male" and "male" alike. In codes such as a, A or AaBb, case has a meaning."""
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels):
        spellings.setdefault(label.casefold(), []).append(label)
    merged = {}
    for key, group in spellings.items():
        usual = (key, group[0].lower(), key.upper(), key.title(), key.capitalize())
        if len(group) > 1 and len(key) > 2 and set(group) <= set(usual):
            merged |= dict.fromkeys(group, group[0])
    if merged:
        warn(f"Labels that differ only in case are taken as one class: {listing(merged)}.")
    return [merged.get(label, label) for label in labels]
