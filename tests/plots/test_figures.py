import subprocess
import sys
import warnings
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.transforms import Bbox
from PIL import Image
from scipy import sparse
from scipy.spatial.distance import cdist

import manifold_lab as ml
from manifold_lab.plots.style import literal
from manifold_lab.views.frame import PANELS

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


def test_a_note_in_a_grid_says_which_row_it_is_about():
    def fussy(X, k):
        warnings.warn("Too few.", ml.EmbeddingWarning, stacklevel=1)
        return X

    notes = words(ml.plots.compare([ROLL, ml.s_curve(50)], fussy, ks=[8, 9]))[0].splitlines()
    names = "Swiss roll", "S-curve"
    assert notes == [f"{name} · K = {k} · fussy: Too few." for name in names for k in (8, 9)]


def test_a_long_caption_is_wrapped_and_not_cut():
    text = " ".join(words(ml.plots.panels(ROLL, ["kernel_pca"] * 10, d=4))).replace("\n", " ")
    assert "2-D view of 4 axes" in text and "…" not in text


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


@pytest.mark.parametrize("count", [10, 60])
def test_the_legend_shows_every_class_clear_of_the_panels(count):
    names = [f"CD{i}+/CD45RA+/CD25- naive T cell" for i in range(count)]
    figure = ml.plots.overview(ROLL, "pca", color=np.resize(names, 300))
    (legend,), _ = figure.legends, words(figure)
    box = legend.get_window_extent()
    assert {text.get_text() for text in legend.texts} == set(names)
    assert 0 <= box.x0 and box.x1 <= figure.bbox.x1 and 0 <= box.y0
    assert box.y1 < min(ax.bbox.y0 for ax in figure.axes)


def test_a_quantity_gets_a_colour_bar():
    color = pd.Series(np.linspace(0.5, 99.5, 300), name="depth")
    for figure in ml.plots.overview(ROLL, "pca", color=color), ml.plots.points(ROLL.X, color):
        assert {"depth", "20", "80"} <= set(words(figure)) and figure.artists


def test_chinese_labels_have_glyphs(caplog):
    if len(literal()["family"]) == 1:
        pytest.skip("needs a Chinese font")
    data = ml.Dataset(ROLL.X, color=["细胞", "基因"] * 150, name="瑞士卷")
    with warnings.catch_warnings(action="error"):
        words(ml.plots.panels(data, ["input", lambda ax, scene: ax.set_xlabel("距离")]))
    assert not caplog.records


def test_words_and_keys_stay_with_their_panels_when_the_figure_is_cropped():
    def ink(**options):
        figure.savefig(png := BytesIO(), format="png", **options)
        return np.asarray(Image.open(png).convert("L")) < 200

    figure = ml.plots.panels(ROLL, ["input", "mode"])
    whole, cropped = ink(), ink(bbox_inches=Bbox([[1, 0], [10, figure.get_figheight()]]))
    assert (whole[:, 100:] != cropped).sum() < 0.01 * whole.sum()


def test_a_matrix_may_come_in_any_form_but_must_be_square():
    for M in [[1, 0], [0, 4]], {"M": sparse.dok_array(np.diag([1, 4]))}:
        assert any(text.endswith("to 4") for text in words(ml.plots.matrices(M)))
    with pytest.raises(ValueError, match="square"):
        ml.plots.matrices({"wide": np.ones((3, 5))})


def test_colours_for_other_points_are_refused():
    with pytest.raises(ValueError, match="300 entries"):
        ml.plots.draw_points(ml.plots.new_figure(3, 3).subplots(), ROLL.truth[:50], ROLL.color)


def test_a_list_of_arrays_a_lone_name_and_a_lone_point_are_drawn():
    assert len(ml.plots.compare([ROLL.X, ROLL.truth], "pca").axes) == 4
    assert len(ml.plots.panels(ROLL, "input").axes) == len(ml.plots.points(ROLL.X[:1]).axes) == 1


def test_titles_may_be_numbers():
    assert {"8", "12"} <= set(words(ml.plots.points({8: ROLL.X, 12: ROLL.truth})))
    assert {"8", "12"} <= set(words(ml.plots.matrices({8: np.eye(3), 12: np.eye(4)})))


def test_a_users_panel_draws_on_the_figure_once_or_leaves_its_reason():
    calls = []
    figure = ml.plots.panels(ROLL, [lambda ax, scene: calls.append(ax), lambda ax, scene: 1 / 0])
    assert calls == figure.axes[:1] and len(figure.axes) == 2
    assert any("ZeroDivisionError" in text for text in words(figure))


def test_draw_points_stands_the_third_column_up():
    ax = ml.plots.new_figure(3, 3).subplots()
    cloud = ml.plots.draw_points(ax, np.eye(3), camera=(0, 0))
    assert np.allclose(cloud.xy, [[1, 0], [0, 0], [0, 1]])


def test_ellipses_are_drawn_round_their_points():
    dots, ellipses = ml.plots.panels(ROLL, [ROLL.truth], distortion=True).axes[0].collections
    centres = np.array([path.vertices[:39].mean(axis=0) for path in ellipses.get_paths()])
    assert cdist(centres, dots.get_offsets()).min(axis=1).max() < 1e-9


def test_names_are_shown_as_typed():
    data = ml.Dataset(ROLL.X, name="$x^$ <b>a</b>")
    assert "$x^$ <b>a</b>" in words(ml.plots.overview(data, "pca"))


def test_pictures_are_drawn_as_thumbnails_and_in_a_gallery():
    digits = ml.digits().sample(100)
    assert ml.plots.points(ml.pca(digits), digits, thumbnails=True).axes[0].images
    assert ml.plots.gallery(digits, range(30)).axes[0].images[0].get_array().shape[:2] == (20, 200)
    with pytest.raises(ValueError, match="not pictures"):
        ml.plots.gallery(ROLL.X)
    assert ml.plots.gallery(digits, digits.color > 9).axes[0].images[0].get_array().min() == 255


def test_a_misspelt_setting_is_refused():
    with pytest.raises(ValueError, match="regg"):
        ml.plots.overview(ROLL, regg=0.1)
