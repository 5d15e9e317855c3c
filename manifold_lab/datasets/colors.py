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
YEARS = range(1600, 2101)
DATE = r"\d\d?[-/.]\w+[-/.]\d\d|.*\b(1[89]|20)\d\d\b"  # only such text is tried as a date
SHORT_DATES = ["%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%b-%y", "%b %Y"]  # pandas cannot guess these


def as_color(values: Any) -> Array:
    """A new array (N,) of numbers, dates, text, or objects for a category of integers."""
    if np.ndim(values) != 1:
        raise Refusal(f"color has shape {np.shape(values)}, but needs one entry for each row.")
    category = str(getattr(values, "dtype", "")) == "category"
    if not category and np.asarray(values).dtype.kind in "biufmM":
        return np.array(values)
    import pandas as pd

    codes, labels = pd.factorize(pd.Series(values))
    labels = pd.Index(labels.tolist(), tupleize_cols=False)
    if labels.inferred_type in ("decimal", "period"):
        labels = labels.astype(float) if labels.dtype == object else labels.to_timestamp()
    if labels.dtype.kind in "iub" and codes.min() >= 0:
        return labels.to_numpy(dtype=object)[codes]
    if labels.dtype.kind in "fm" and not category:
        return labels.take(codes, fill_value=np.nan).to_numpy()
    text = [str(label).strip() or MISSING for label in labels]
    if not category and (dates := _dates(text)) is not None:
        return np.append(dates, np.datetime64("NaT"))[codes]
    return np.array([*_one_spelling(text, np.bincount(codes + 1)[1:]), MISSING])[codes]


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

    first = next((cell for cell in text if cell != MISSING), "")
    if not re.match(DATE, first):
        return None
    with warnings.catch_warnings(action="ignore"):  # that the day may come first, or may not
        forms = [pd.tseries.api.guess_datetime_format(first, day) for day in (False, True)]
    forms = ["ISO8601"] if re.match(r"\d{4}-\d\d", first) else [*filter(None, forms)] or SHORT_DATES
    tries = [pd.to_datetime(text, format=f, errors="coerce", utc=True) for f in forms if f != "%Y"]
    gaps = text.count(MISSING)
    readings = [dates.tz_localize(None).to_numpy() for dates in tries if dates.isna().sum() == gaps]
    agree = readings and np.array_equal(readings[0].argsort(), readings[-1].argsort())
    return readings[0] if agree else None


def _one_spelling(labels: list[str], counts: Array) -> list[str]:
    """Each label in its commonest Unicode form and case. In a, A or AaBb, case has a meaning."""
    plain = {label: unicodedata.normalize("NFKC", label) for label in labels}
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels[i] for i in np.argsort(-counts, kind="stable")):
        spellings.setdefault(plain[label].lower(), []).append(label)
    merged, codes = dict[str, str](), list[str]()
    for key, group in spellings.items():
        if len(group) > 1:
            forms = {plain[label] for label in group}
            usual = {key, key.upper(), key.title(), key.capitalize()}
            if len(forms) == 1 or (len(key) > 2 and forms <= usual):
                merged |= dict.fromkeys(group, group[0])
            else:
                codes += group
    if merged:
        warn(f"Labels that differ only in case or Unicode form are one class: {listing(merged)}.")
    if codes:
        warn(
            f"Labels that differ only in case are kept apart: {listing(codes)}. To merge them, "
            "colour by the column's .str.lower()."
        )
    return [merged.get(label, label) for label in labels]
