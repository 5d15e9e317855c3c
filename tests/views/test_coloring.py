import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import manifold_lab as ml
from manifold_lab.datasets.catalog import as_dataset
from manifold_lab.datasets.colors import as_color
from manifold_lab.plots.own import as_panels
from manifold_lab.views.colors import KEPT, color_choices, colors_of
from manifold_lab.views.frame import frame_of
from manifold_lab.views.marks import FAINT, ColorBar, Legend
from manifold_lab.views.scene import Scene

CURVE = ml.s_curve(120)


@pytest.fixture(scope="module")
def data():
    table = pd.DataFrame(CURVE.X, columns=[*"abc"])
    table["size"] = pd.Categorical(["large", "small", None] * 40, ["small", "large"], ordered=True)
    table["plot"] = pd.Categorical(np.arange(120) % 40 * 7)
    table["day"] = pd.date_range("2020-01-01", periods=120)
    return ml.Dataset.from_table(table, columns=[*"abc"])


def frame(data, color_by):
    return frame_of(as_panels(["input", "pca"]), Scene(data, color_by=color_by))


def test_any_column_colours_the_same_views(data):
    frames = [frame(data, value) for _, value in color_choices(data) if value != KEPT]
    assert [f.key and f.key.title for f in frames] == [None, "a", "b", "c", "size", "plot", "day"]
    assert all(f.views == frames[0].views for f in frames)
    assert np.corrcoef(frames[2].colors[:, 1], CURVE.X[:, 1])[0, 1] > 0.95
    with pytest.raises(ValueError, match="'e'.*a, b, c"):
        frame(data, "e")


def test_categories_are_classes_in_their_order_and_what_is_missing_is_grey(data):
    sizes = frame(data, "size")
    assert sizes.key.names == ("small", "large", "missing") and sizes.key.colors[2] == FAINT
    assert [to_hex(c / 255) for c in sizes.colors[[1, 0, 2]]] == list(sizes.key.colors)
    assert len(set(frame(data, "plot").key.colors)) == 40


def test_classes_are_listed_as_one_counts():
    assert colors_of(as_color(["t10", "t2", "t1"]))[1].names == ("t1", "t2", "t10")
    assert colors_of(np.r_[10, -1, 2, -3, np.nan])[1].names == ("-3", "-1", "2", "10", "missing")


def test_dates_are_a_quantity(data):
    assert frame(data, "day").key.ticks == ((0, "2020-01-01"), (1, "2020-04-29"))


def test_a_category_of_dates_stays_classes_in_a_figure():
    table = pd.DataFrame(CURVE.X).assign(day=pd.Categorical(["2020-01-01", "2021-06-01"] * 60))
    shown = frame(as_dataset(ml.Dataset.from_table(table, "day")).sample(50), None)
    assert shown.key.names == ("2020-01-01", "2021-06-01")


def test_a_bars_ticks_stand_at_their_values_colours():
    colors, bar = colors_of(np.array([1900.5, 2000, np.nan, 2099.5]))
    assert (0.5, "2000") in bar.ticks and to_hex(colors[2] / 255) == FAINT
    assert to_hex(colors[1] / 255) == bar.colors[len(bar.colors) // 2]


@pytest.mark.parametrize(
    "values, kind",
    [
        (np.arange(40) % 20, Legend),
        ([True, False], Legend),
        ([1.0, np.nan, 2.0], Legend),
        (["b", None, 3], Legend),
        ([0.5, 0.5], ColorBar),
        ([0.5, np.inf, 1e300], ColorBar),
        (pd.to_timedelta([1, 2, None], "h"), ColorBar),
        (pd.to_datetime(["2020-01-01"] * 2), ColorBar),
        ([np.nan, np.nan], type(None)),
    ],
)
def test_odd_columns_get_a_colour_for_each_row(values, kind):
    colors, key = colors_of(as_color(values))
    assert colors.shape == (len(values), 4) and (colors[:, 3] == 255).all() and type(key) is kind


def test_each_picture_can_show_its_own_share_of_neighbours_kept():
    shown = frame_of(as_panels([CURVE.X, CURVE.X[:, :1]]), Scene(CURVE, color_by=KEPT))
    perfect, poor = (view.points.colors for view in shown.views)
    assert {to_hex(c / 255) for c in perfect} == {shown.key.colors[-1]}
    assert poor[:, 1].mean() < 150 and shown.key.ticks[-1] == (1, "100%")
