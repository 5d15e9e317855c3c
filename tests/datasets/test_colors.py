from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import manifold_lab as ml
from manifold_lab.datasets.colors import as_color, has_classes

RNG = np.random.default_rng(0)
DAYS = pd.Series(pd.date_range("2020-01-01", periods=400))


@pytest.mark.parametrize(
    "values",
    [
        ["a", None, "b"],
        [True, False],
        [3.0, 5.0, np.nan],
        np.repeat(np.arange(40), 10),
        np.repeat(np.arange(40) * 7 + 100, 10),
        RNG.integers(1, 41, 400),
        pd.Series([*RNG.integers(1, 41, 400), None], dtype="Int64"),
        pd.Series(RNG.integers(0, 9000, 400)).astype("category"),
        pd.Categorical([0.5, 1.5]),
        ["2019-20", "2020-21"],
    ],
)
def test_classes(values):
    assert has_classes(as_color(values)) and has_classes(as_color(as_color(values)))


@pytest.mark.parametrize(
    "values",
    [
        [0.5, None, 2],
        [Decimal("0.5"), Decimal(2)],
        np.arange(50),
        np.repeat(np.arange(40.0), 10),
        np.repeat(np.arange(1970, 2010), 10),
        RNG.integers(18, 80, 1000),
        RNG.geometric(0.15, 5000),
        DAYS - DAYS[0],
        DAYS.dt.to_period("Q"),
    ],
)
def test_quantities(values):
    assert not has_classes(as_color(values))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%d %B %Y"])
def test_dates_are_a_quantity_however_they_are_written(form):
    for column in DAYS, DAYS.dt.date, DAYS.dt.tz_localize("UTC"), DAYS.dt.strftime(form):
        frame = pd.DataFrame({"x": 1.5, "day": column[1:]}, DAYS.index)
        color = ml.Dataset.from_table(frame, "day").color
        assert np.isnat(color[0]) and (color[1:] == DAYS[1:]).all() and not has_classes(color)


def test_dates_whose_order_is_in_doubt_are_not_guessed():
    assert as_color(["01/02/2024", "02/01/2024"]).tolist() == ["01/02/2024", "02/01/2024"]


def test_spellings_of_one_label_become_the_commonest():
    with pytest.warns(ml.EmbeddingWarning, match="one class"):
        color = as_color(["male", "Male", "Male", "MALE", "é", "é", "e\u0301", "Ｍale"])
    assert color.tolist() == ["Male"] * 4 + ["é"] * 3 + ["Male"]


def test_codes_keep_their_case():
    codes = ["AA", "Aa", "aa", "AABB", "AaBb", "aabb", "m²"]
    with pytest.warns(ml.EmbeddingWarning, match="kept apart: AA, Aa, aa, AABB"):
        assert as_color(codes).tolist() == codes
