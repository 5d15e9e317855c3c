from io import StringIO

import numpy as np
import pandas as pd
import pytest

import manifold_lab as ml

CLEAN = pd.DataFrame(
    {
        "length": [5.1, 4.9, 6.3, 7.25, 5.8],
        "kind": ["a", "b", "a", "$x^$", "<b>a</b>"],
        "mass": [3750, 980, 4100, 5200, 2600],
        "depth": [0.2, -1.5, 0.7, 1.1, 0.4],
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, BODY = TEXT.split("\n", 1)
X = CLEAN.drop(columns="kind").to_numpy()
from_table = ml.Dataset.from_table


def read(text, **options):
    return from_table(pd.read_csv(StringIO(text), **options), "kind", standardize=False)


def assert_clean(data):
    assert np.array_equal(data.X, X) and data.color.tolist() == CLEAN["kind"].tolist()


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\n,,,\n"),
        TEXT.replace("\n", ",,\n"),
        TEXT.replace(",", " , "),
        "".join(f",{line}\n" for line in TEXT.splitlines()),
    ],
    ids=["clean", "empty rows", "empty columns", "spaces", "empty first column"],
)
def test_harmless_untidiness_gives_the_clean_result_in_silence(text):
    assert_clean(read(text))
    assert read(text).note == (
        "Columns used (3): length, mass, depth. The colour, kind, is not among them."
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CLEAN.to_csv(), "row numbers"),
        (CLEAN.set_axis([9, 2, 40, 7, 1]).reset_index().to_csv(), "row numbers"),
        (CLEAN.assign(day="01.02.2024", place="N1").to_csv(index=False), r"text.*\(day, place\)"),
        (CLEAN.assign(rare=[1, *[None] * 4]).to_csv(index=False), r"empty columns \(rare\)"),
        (TEXT + "1.5,a,,2\n1.5,a,inf,2\n", r"2 of 7 rows as incomplete.*\(5, 6\)"),
        (TEXT + "29.35,Total,16630,0.9\n", "totals"),
    ],
)
def test_what_is_left_out_is_named_in_a_warning_and_in_the_note(text, reason):
    with pytest.warns(ml.EmbeddingWarning, match=reason) as caught:
        data = read(text)
    assert_clean(data)
    assert data.note.startswith(str(caught[0].message))


@pytest.mark.parametrize(
    ("text", "given", "cure"),
    [
        (TEXT.replace(",", ";"), {}, {"sep": ";"}),
        (TEXT.replace(",", "\t"), {}, {"sep": "\t"}),
        (TEXT.replace(",", "|"), {}, {"sep": "|"}),
        (TEXT.replace(",", "  "), {}, {"sep": r"\s+"}),
        (TEXT, {"sep": ";"}, {"sep": ","}),
        (CLEAN.to_csv(index=False, sep=";", decimal=","), {}, {"sep": ";", "decimal": ","}),
        (CLEAN.to_csv(index=False, sep=";", decimal=","), {"sep": ";"}, {"decimal": ","}),
        (TEXT.replace("3750", '"3,750"'), {}, {"thousands": ","}),
        (TEXT.replace("3750", "3 750"), {}, {"thousands": " "}),
        ("My birds\n" + TEXT, {}, {"skiprows": 1}),
        ("My birds,,,\n" + TEXT, {}, {"skiprows": 1}),
        ("My birds,,,\n,,,\n" + TEXT, {}, {"skiprows": 2}),
        ("My birds,2024,,\n" + TEXT, {}, {"skiprows": 1}),
        (f"{HEADER}\ncm,,g,cm\n{BODY}", {}, {"skiprows": [1]}),
        (HEADER + "\n" + BODY.replace("\n", ",\n"), {}, {"index_col": False}),
        (TEXT + "?,,,\n", {}, {"na_values": ["?"]}),
    ],
)
def test_a_misread_table_is_refused_with_the_option_that_cures_it(text, given, cure):
    with pytest.raises(ValueError) as error:
        read(text, **given)
    for option, value in cure.items():
        shown = repr(value) if option in ("sep", "decimal", "na_values") else ""
        assert f"{option}={shown}" in str(error.value)
    assert_clean(read(text, **given | cure))


@pytest.mark.parametrize("text", [BODY, "1,2,7\n3,1,4\n0,2,5\n", "0,0,5\n3,1,4\n1,2,6\n"])
def test_a_missing_header_is_refused(text):
    with pytest.raises(ValueError, match="header=None"):
        from_table(pd.read_csv(StringIO(text)))
    assert len(from_table(pd.read_csv(StringIO(text), header=None), 1)) == text.count("\n")


@pytest.mark.parametrize(
    "names", [["0", "1", "2"], ["1990", "2000", "2010"], [8, 2, 5], list("aa;")]
)
def test_unusual_column_names_are_still_names(names):
    frame = pd.DataFrame(X, columns=names)
    assert np.array_equal(from_table(frame, standardize=False).X, X)


def test_rows_that_end_in_a_separator_are_noticed_if_they_start_with_a_whole_number():
    with pytest.raises(ValueError, match="index_col=False"):
        from_table(pd.read_csv(StringIO("a,b,c\n7,1,2,\n3,5,1,\n4,0,9,\n")))


@pytest.mark.parametrize("spelling", ["${}", "{}%", "{} kg", "{}kg", "({})"])
def test_numbers_with_units_are_never_dropped(spelling):
    with pytest.raises(ValueError, match="'mass' holds numbers.*unit"):
        from_table(CLEAN.assign(mass=CLEAN["mass"].map(spelling.format)), "kind")


@pytest.mark.parametrize("dtype", ["Float64", "string", object])
def test_numbers_count_whatever_their_dtype(dtype):
    frame = CLEAN.astype({"length": dtype, "kind": "category"}).set_axis(list("vwxyz"))
    assert_clean(from_table(frame, "kind", standardize=False))


def test_columns_are_standardised_whatever_their_unit_and_constants_become_zero():
    frame = pd.DataFrame(X * [1e300, 1e-300, 1] + [0, 0, 1e6])
    data = from_table(frame.assign(a=0.1, b=[0.1 + 0.2, *[0.3] * 4]))
    assert np.allclose(data.X[:, :3], (X - X.mean(axis=0)) / X.std(axis=0))
    assert not data.X[:, 3:].any() and "standardised" in data.note and data.color is None


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["a", None, "b", "a", " "], ["a", "missing", "b", "a", "missing"]),
        ([1, None, 2, 1, 2], [1, np.nan, 2, 1, 2]),
        ([1.0, 3, 2, 1, 2], [1, 3, 2, 1, 2]),
        ([0.5, None, 2, 1, 2], [0.5, np.nan, 2, 1, 2]),
    ],
)
def test_a_missing_label_does_not_lose_the_row(labels, expected):
    np.testing.assert_array_equal(from_table(CLEAN.assign(kind=labels), "kind").color, expected)


@pytest.mark.parametrize(
    ("frame", "color", "message"),
    [
        (CLEAN, "species", "color='species'.*length, kind, mass, depth"),
        (CLEAN[["kind"]], None, r"no complete row.*text columns \(kind\)"),
        (CLEAN[:0], None, "needs some rows"),
        ("birds.csv", None, "No such file.*birds.csv"),
        (X, None, r"Dataset\(X\)"),
    ],
)
def test_a_table_that_gives_no_points_is_refused(frame, color, message):
    with pytest.raises(ValueError, match=message):
        from_table(frame, color)


def test_the_penguins_open_without_their_text_and_their_gaps(data_file):
    path = data_file("penguins.csv")  # which may skip, as it cannot inside pytest.warns
    with pytest.warns(ml.EmbeddingWarning, match=r"\(island, sex\).*\(3, 271\)"):
        data = from_table(path, color="species")
    assert data.X.shape == (342, 5) and len(set(data.color)) == 3
    assert ml.embed_pieces(ml.isomap, data).Y.shape == (342, 2)


def test_the_wines_open_once_their_separator_is_given(data_file):
    path = data_file("winequality-red.csv")
    with pytest.raises(ValueError, match="sep=';'"):
        from_table(pd.read_csv(path), color="quality")
    data = from_table(pd.read_csv(path, sep=";"), color="quality")
    assert data.X.shape == (1599, 11) and len(ml.lle(data).graph) == 1599 - 240
