from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import manifold_lab as ml
from manifold_lab.checks import Refusal
from manifold_lab.datasets.catalog import as_dataset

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
        (TEXT + "Source: me\n", {"engine": "python"}, {"skipfooter": 1}),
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


EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",")


@pytest.mark.parametrize(
    "text",
    [
        *(TEXT.replace(",", sep) for sep in [",", ";", "\t", "|", ", ", "   "]),
        EUROPEAN,
        CLEAN.to_csv(index=False, decimal=","),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
    ],
)
def test_a_path_gives_the_clean_result_however_the_file_was_saved(text, tmp_path):
    (path := tmp_path / "birds.csv").write_bytes(text.encode())
    for source in path, str(path):
        data = from_table(source, "kind", standardize=False)
        assert_clean(data)
        assert data.columns == ["length", "mass", "depth"]
    assert np.allclose(as_dataset(str(path), "kind").X, from_table(CLEAN, "kind").X)


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        (("My birds\n" + TEXT).encode(), {"sep": ",", "skiprows": 1}),
        (("\n" + TEXT).encode(), {"skiprows": 1}),
        (TEXT.encode("utf-16"), {"encoding": "utf-16"}),
        (TEXT.replace("depth", "dépth").encode("cp1252"), {"encoding": "cp1252"}),
        (TEXT.replace("3750", '"3,750"').encode(), {"thousands": ","}),
        (EUROPEAN.replace("3750", "3.750").encode(), {"thousands": ".", "decimal": ","}),
        (EUROPEAN.replace("3750", "3 750").encode(), {"thousands": " ", "decimal": ","}),
    ],
)
def test_a_file_that_needs_an_option_is_refused_with_the_call_that_reads_it(
    content, cure, tmp_path
):
    (path := tmp_path / "birds.csv").write_bytes(content)
    with pytest.raises(Refusal, match=r"read_csv\(path, sep=None, engine='python'\)") as error:
        from_table(path, "kind")
    assert all(f"{option}=" in str(error.value) for option in cure)
    frame = pd.read_csv(path, **{"sep": None, "engine": "python"} | cure)
    assert_clean(from_table(frame, "kind", standardize=False))


N = 200
RNG = np.random.default_rng(0)
LONG = pd.DataFrame(RNG.normal(size=(N, 3)), columns=list("abc"))


@pytest.mark.parametrize(
    "values",
    [
        np.arange(N),
        np.arange(N) + 892,
        np.arange(N, 0, -1),
        RNG.permutation(N) + 1.0,
        np.r_[1:50, 49, 51 : N + 1],
        np.sort(RNG.choice(N + 40, N, replace=False)),
        np.r_[1:N, np.nan],
        np.arange(1, 9),
    ],
    ids=["from 0", "from 892", "down", "shuffled", "a repeat", "filtered", "a gap", "short"],
)
def test_row_numbers_are_told_by_their_values_and_columns_overrides(values):
    frame = LONG[: len(values)].assign(序号=values)
    with pytest.warns(ml.EmbeddingWarning, match=r"row numbers \(序号\)"):
        assert from_table(frame).columns == list("abc")
    assert from_table(frame.dropna(), columns=["序号", "a"]).columns == ["序号", "a"]


@pytest.mark.parametrize(
    "values",
    [
        np.sort(RNG.normal(4000, 800, N).round()),
        np.sort(RNG.integers(0, N, N)),
        np.cumsum(RNG.integers(1, 20, N)),
        np.arange(N) * 5,
        np.arange(N) % 24,
        np.arange(N) / 10,
        np.arange(1820, 1820 + N),
        np.arange(58, 73),
    ],
    ids=["masses", "counts", "mileage", "sweep", "hours", "seconds", "years", "heights"],
)
def test_sorted_measurements_are_not_row_numbers(values):
    assert from_table(LONG[: len(values)].assign(X=values)).columns == [*"abc", "X"]


def test_a_table_of_ranks_loses_only_its_row_numbers():
    with pytest.warns(ml.EmbeddingWarning, match=r"row numbers \(n\)"):
        assert from_table(LONG.rank().assign(n=range(N))).columns == list("abc")


def test_columns_must_exist_and_hold_numbers():
    for columns, message in [(["mass", "wing"], "'wing'.*length"), (["kind"], "'kind' holds no")]:
        with pytest.raises(Refusal, match=message):
            from_table(CLEAN, columns=columns)
    data = from_table(CLEAN, "mass", columns=["mass", "depth"], standardize=False)
    assert np.array_equal(data.X, X[:, 1:]) and "not among" not in data.note


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(N),
        RNG.permutation(N) * 3,
        [f"bird {i}" for i in range(N)],
        pd.date_range("2020", periods=N),
        pd.MultiIndex.from_product([["p", "q"], range(N // 2)]),
    ],
)
def test_coordinates_join_back_to_their_own_rows(index):
    frame = LONG.assign(a=LONG.a.mask(LONG.index % 7 == 0)).set_axis(index)
    with pytest.warns(ml.EmbeddingWarning, match="incomplete"):
        result = ml.pca(from_table(frame).sample(50))
    joined = frame.join(result.to_frame()).dropna()
    assert len(joined) == 50
    assert np.allclose(result.transform(joined[list("cab")]), joined[["y1", "y2"]])


def test_repeated_row_labels_get_a_cure_that_makes_the_join_right():
    frame = pd.concat([LONG[:9], LONG[:9] + 1])
    with pytest.warns(ml.EmbeddingWarning, match=r"frame.reset_index\(drop=True\)"):
        from_table(frame)
    frame = frame.reset_index(drop=True)
    result = ml.pca(from_table(frame))
    assert np.array_equal(frame.join(result.to_frame())[["y1", "y2"]], result.Y)


def test_the_table_keeps_every_column_in_its_own_units_and_is_not_the_callers():
    frame = CLEAN.copy()
    data = from_table(frame, "kind").sample(3)
    frame.iloc[:, 0] = 0.0
    assert data.table.to_numpy().tolist() == CLEAN.loc[data.index].to_numpy().tolist()
    other = data.colored("mass")
    assert (other.color_name, data.color_name) == ("mass", "kind")
    assert other.color.tolist() == CLEAN.mass[data.index].tolist()


def test_a_colour_is_matched_by_label_or_else_by_place():
    frame = LONG.assign(a=LONG.a.mask(LONG.index == 3))
    shade = LONG.b * 2
    with pytest.warns(ml.EmbeddingWarning, match="incomplete"):
        for color in shade[::-1], shade.to_numpy(), list(shade), pd.Series(shade.drop(3).values):
            data = as_dataset(frame, color).sample(20)
            assert np.array_equal(data.color, shade[data.index])
    assert np.array_equal(data.align(LONG[::-1]), LONG.loc[data.index])
    with pytest.raises(Refusal, match="20 or the 200 or the 199 rows"):
        data.colored([1, 2, 3])


def test_a_column_given_as_the_colour_is_kept_from_the_methods():
    assert from_table(LONG, LONG["b"]).columns == ["a", "c"]


def test_short_labels_that_differ_in_case_are_kept_apart_but_not_in_silence():
    frame = CLEAN.assign(kind=list("MmFFM"))
    with pytest.warns(ml.EmbeddingWarning, match=r"kept apart: M, m.*\.str\.lower\(\)"):
        assert len(set(from_table(frame, "kind").color)) == 3
    assert len(set(from_table(frame, frame["kind"].str.lower(), columns="mass").color)) == 2


def test_a_polars_frame_is_a_table():
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame(CLEAN.to_dict("list"))
    assert_clean(from_table(frame, "kind", standardize=False))


def test_a_vector_in_each_cell_becomes_columns():
    vectors = pd.Series(list(X), list("vwxyz"), name="v")
    for data in from_table(vectors, standardize=False), as_dataset(vectors):
        assert np.array_equal(data.X, X) and list(data.index) == list("vwxyz")
    assert_clean(from_table(CLEAN.assign(v=X.tolist()), "kind", columns="v", standardize=False))


def test_two_level_columns_are_named_in_full_or_by_either_level():
    frame = pd.concat({"size": CLEAN.drop(columns="kind"), "about": CLEAN[["kind"]]}, axis=1)
    for color in ("about", "kind"), "kind":
        assert_clean(data := from_table(frame, color, columns=["size"], standardize=False))
    assert np.array_equal(frame[data.columns], X)


@pytest.mark.parametrize("names", [list("ABCDEFGH"), range(8)])
@pytest.mark.parametrize("blank", [np.zeros((8, 8), bool), np.tri(8) == 0], ids=["full", "half"])
def test_a_saved_table_of_distances_is_sent_to_the_call_that_takes_it(names, blank, tmp_path):
    distances = pdist(LONG[:8])
    pd.DataFrame(squareform(distances), names, names).mask(blank).to_csv(path := tmp_path / "d.csv")
    frame = pd.read_csv(path, sep=None, engine="python")
    for source in path, frame:
        with pytest.raises(Refusal, match=r"mds\(distances=X\)"):
            from_table(source)
    assert np.allclose(pdist(ml.mds(distances=frame, d=3).Y), distances)
