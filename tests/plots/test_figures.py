import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

import manifold_lab as ml
from manifold_lab.plots.sheet import PANELS
from manifold_lab.plots.style import colors_of

ROLL = ml.swiss_roll(300)


def words(figure):
    figure.canvas.draw()
    return [text.get_text() for text in figure.texts]


def test_figures_work_in_a_script_without_widgets(tmp_path):
    script = (
        "import sys, manifold_lab as ml; ml.plots.overview(ml.s_curve(100)).savefig('a.png'); "
        "assert not {'ipywidgets', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "a.png").stat().st_size > 10_000


@pytest.mark.parametrize("name", PANELS)
def test_every_panel_draws(name):
    ax = ml.plots.panels(ROLL, [name], k=8).axes[0]
    assert ax.collections or ax.images


def test_compare_has_a_row_for_each_k():
    figure = ml.plots.compare(ROLL, ["isomap", "lle"], ks=[8, 9])
    titles = [title for title in words(figure) if "K = " in title]
    assert titles == [f"{name}, K = {k}, d = 2" for k in (8, 9) for name in ("Isomap", "LLE")]


def test_short_circuits_are_drawn_in_red():
    figure = ml.plots.panels(ROLL, ["input"], k=15, edges=True)
    count = len(ml.short_circuits(ml.knn_graph(ROLL, 15), ROLL.truth))
    red = next(line for line in figure.axes[0].lines if line.get_color() == ml.plots.RED)
    assert len(red.get_xdata()) == 3 * count > 0


def test_axes_are_equal_so_that_distances_are_true():
    ax = ml.plots.points(ROLL.truth).axes[0]
    across, up = np.diff(ax.transData.transform([[0, 0], [1, 1]]), axis=0)[0]
    assert across == pytest.approx(up)


def test_a_lone_entry_of_a_large_matrix_can_be_seen():
    M = sparse.eye_array(5000) + sparse.coo_array(([1e-6], ([10], [4000])), shape=(5000, 5000))
    image = ml.plots.matrices({"M": M}).axes[0].images[0].get_array()
    assert (image[0, 30:] != image[0, 30]).any(axis=1).sum() == 1


def test_labels_get_distinct_colours_and_quantities_get_none():
    rgba, legend = colors_of(np.arange(40) % 20)
    assert len(np.unique(rgba, axis=0)) == len(legend) == 20
    assert list(colors_of(np.array(["b", None, "a"]))[1]) == ["None", "a", "b"]
    assert colors_of(np.array([0.5, np.nan, 2.0]))[1] == {}


def test_names_are_shown_as_typed():
    data = ml.Dataset(ROLL.X, name="$x^$ <b>a</b>")
    assert "$x^$ <b>a</b>" in words(ml.plots.overview(data, "pca"))


def test_pictures_are_drawn_as_thumbnails_and_in_a_gallery():
    digits = ml.digits().sample(100)
    assert ml.plots.points(ml.pca(digits), digits, thumbnails=True).axes[0].images
    assert ml.plots.gallery(digits, range(30)).axes[0].images[0].get_array().shape == (20, 200)
    with pytest.raises(ValueError, match="not pictures"):
        ml.plots.gallery(ROLL)


def test_a_misspelt_setting_is_refused():
    with pytest.raises(ValueError, match="regg"):
        ml.plots.overview(ROLL, regg=0.1)
