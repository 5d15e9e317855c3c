"""What each panel holds, against the public function that it claims to show."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import manifold_lab as ml
from manifold_lab.checks import Refusal
from manifold_lab.plots.own import as_panels
from manifold_lab.views import marks
from manifold_lab.views.frame import PANELS, Panel, frame_of
from manifold_lab.views.matrices import matrix_view
from manifold_lab.views.orientation import order_of
from manifold_lab.views.rows import details_of, labels_of, neighbors_of
from manifold_lab.views.scene import Scene

CURVE, ROLL = ml.s_curve(300), ml.swiss_roll(400)
CLUMPS = ml.Dataset(np.vstack([CURVE.X[:60], CURVE.X[60:100] + 50]))


def view(panel, data=CURVE, **settings):
    return frame_of(as_panels([panel]), Scene.of(data, **settings)).views[0]


def only(shown, kind, **fields):
    (found,) = [
        mark
        for mark in shown.marks
        if isinstance(mark, kind) and all(getattr(mark, n) == v for n, v in fields.items())
    ]
    return found


def same_shape(P, Q):
    """Whether P is Q but for a shift, turn, mirror and scale."""
    a, b = pdist(P), pdist(Q)
    return np.allclose(a / a.max(), b / b.max(), atol=1e-5)


def follows(colors, values):
    """Whether red rises against blue as the values do."""
    return np.corrcoef(colors[:, 0].astype(int) - colors[:, 2], values)[0, 1] > 0.9


def test_input_and_truth_hold_the_data():
    assert same_shape(view("input").points.places, CURVE.X)
    assert same_shape(view("truth").points.places, CURVE.truth)
    digits = ml.digits().sample(100)
    assert same_shape(view("input", digits).points.places, ml.pca(digits, d=3).Y)
    assert view("truth", digits).refusal == f"{digits.name} has no true coordinates."


@pytest.mark.parametrize("name", ml.METHODS)
def test_a_methods_panel_holds_its_result(name):
    method = ml.METHODS[name]
    result = method.function(CURVE, **{"k": 10} if method.takes("k") else {})
    shown = view(name, k=10)
    assert same_shape(shown.points.places, result.Y) and shown.title.startswith(method.title)


def test_the_axes_chosen_are_those_shown():
    shown = view("isomap", d=5, axes=(4, 2))
    assert same_shape(shown.points.places, ml.isomap(CURVE, d=5).Y[:, [3, 1]])
    assert "axes 4, 2" in shown.caption


def test_new_axes_only_skips_the_arch():
    assert "unrolled" not in view("laplacian_eigenmaps").caption
    Y = ml.laplacian_eigenmaps(CURVE, d=10).Y
    chosen = Y[:, ml.independent_axes(Y, 2)]
    assert same_shape(view("laplacian_eigenmaps", independent_axes=True).points.places, chosen)


def test_each_matrix_panel_holds_its_own_matrix():
    lle, eigenmaps = ml.lle(CURVE, k=9, reg=0.1), ml.laplacian_eigenmaps(CURVE, k=9, sigma=0.2)
    expected = {"D": ml.isomap(CURVE, k=9).D, "W": lle.W, "A": lle.A}
    expected |= {"affinities": eigenmaps.W, "L": eigenmaps.L}
    for name in expected:
        view(name, k=9)  # which must not be remembered in place of the next
        pixels = only(view(name, k=9, reg=0.1, sigma=0.2), marks.Image).pixels
        drawn = {n: matrix_view(M, order_of(CURVE)).marks[0].pixels for n, M in expected.items()}
        assert [n for n in drawn if np.array_equal(drawn[n], pixels)] == [name]


def test_a_matrix_is_red_where_positive_in_the_order_given():
    shown = matrix_view(np.array([[0, 2.0], [-2, 1]]), order=[1, 0])
    assert [(m.text, m.x, m.y) for m in shown.marks[1:3]] == [("1", 0.5, 1.5), ("-2", 1.5, 1.5)]
    pixels = shown.marks[0].pixels
    assert pixels[1, 0, 0] > pixels[1, 0, 2] and pixels[0, 1, 0] < pixels[0, 1, 2]


def test_filling_runs_from_the_edges_to_the_geodesics():
    small = ml.s_curve(50)
    edges = ml.knn_graph(small, 6).undirected.nnz / (50 * 49)
    assert view("filling", small, k=6).caption.startswith(f"{edges:.0%}")
    full, D = (view(name, small, k=6, stops=50).marks[0].pixels for name in ("filling", "D"))
    assert np.abs(full.astype(int) - D).max() <= 3


def test_the_spectrum_holds_the_eigenvalues_with_those_in_use_in_blue():
    bars = [mark for mark in view("spectrum", d=3).marks if isinstance(mark, marks.Bars)]
    methods = ml.isomap, ml.lle, ml.laplacian_eigenmaps
    for used, rest, method in zip(bars[::2], bars[1::2], methods, strict=True):
        boxes, values = np.vstack([used.boxes, rest.boxes]), method(CURVE, d=8).eigenvalues
        assert np.allclose(boxes[:, 3] - boxes[:, 1], values / values.max(), atol=0.021)
        assert len(used.boxes) == 3 and used.color == marks.BLUE


@pytest.mark.parametrize("name", ["path", "flat_path"])
def test_the_path_joins_the_rows_picked(name):
    repeated = ml.Dataset(CURVE.X[[0, 0, *range(1, 300)]])  # so that row i + 1 is point i
    path = np.array(ml.shortest_path(ml.knn_graph(CURVE), 3, 50)) + 1
    shown, result = view(name, repeated, picked=(4, 51)), ml.isomap(CURVE)
    assert np.array_equal(only(shown, marks.Segments, color=marks.RED).pairs[:, 1], path[1:])
    length = result.D[3, 50] if name == "path" else np.linalg.norm(result.Y[3] - result.Y[50])
    assert f" {length:.3g}" in shown.caption


def test_weights_are_lles_and_the_row_has_its_label():
    data = ml.Dataset(pd.DataFrame(CURVE.X, index=[f"cell {i}" for i in range(300)]))
    shown, weights = view("weights", data, picked=[7]), ml.lle(CURVE).W[[7]].data
    written = [mark.text for mark in shown.marks if isinstance(mark, marks.Text)]
    assert written[0] == f"{max(weights, key=abs):.2f}"
    assert set(written) <= {f"{weight:.2f}" for weight in weights}
    assert shown.title.endswith("cell 7") and len(shown.points.places) == 13


def test_painted_panels_follow_their_quantity_and_have_a_bar():
    peaks, sphere = ml.twin_peaks(500), ml.punctured_sphere(300)
    mode, curvature = view("mode", mode=3), view("curvature", peaks)
    assert follows(mode.points.colors, ml.laplacian_eigenmaps(CURVE, d=12).Y[:, 2])
    bend = ml.curvature_graph(peaks, 12).curvature
    assert follows(curvature.points.colors, bend.clip(*np.percentile(bend, [10, 90])))
    strain = view("strain", sphere)
    assert np.corrcoef(strain.points.colors[:, 1], ml.unfold(sphere, k=12).strain)[0, 1] > 0.9
    assert mode.key and curvature.key and strain.key


def test_the_graph_is_drawn_with_its_short_circuits_and_cuts():
    graph, shown = ml.knn_graph(ROLL, 15), view("input", ROLL, k=15, edges=True)
    edges = only(shown, marks.Segments, behind=True).pairs
    assert graph.undirected[*edges.T].all() and 2 * len(edges) == graph.undirected.nnz
    wrong = ml.short_circuits(graph, ROLL.truth)
    for where in shown, view("lle", ROLL, k=15, edges=True):
        red = only(where, marks.Segments, color=marks.RED)
        assert len(wrong) and np.array_equal(red.pairs, wrong)
    cut = only(view("input", ROLL, k=15, curvature=True), marks.Segments, color=marks.ORANGE)
    assert np.array_equal(cut.pairs, ml.curvature_graph(graph).cut)


@pytest.mark.parametrize("d", [2, 3])
def test_ellipses_show_a_known_stretch(d):
    flat = ml.Dataset(np.random.default_rng(0).random((300, 2)) @ [[0.6, 0, 0.8], [0, 1, 0]])
    Y = flat.X @ np.array([[0.6, 0, 0.8], [0, 3, 0], [0, 0, 0]]).T[:, :d]
    axes = only(view(Y, flat, distortion=True), marks.Ellipses).axes
    assert len(axes) > 10 and np.allclose(np.abs(axes[:, 0, 1]), 3 * np.abs(axes[:, 1, 0]))
    assert np.allclose(axes[:, 0, 0], 0) and axes.shape[2] == d


def test_a_copy_of_a_surface_in_3d_has_round_ellipses_that_lie_in_it():
    sphere = ml.punctured_sphere(500, uniform=True)
    found = only(view(sphere.X, sphere, distortion=True), marks.Ellipses)
    long, short = np.linalg.norm(found.axes, axis=2).T
    normals = np.cross(found.axes[:, 0], found.axes[:, 1]) / (long * short)[:, None]
    outward = np.abs(sphere.X[found.points] - [0, 0, 1])
    assert (short / long).min() > 0.9 and np.median(np.abs(np.abs(normals) - outward)) < 0.05


def test_unfold_says_when_it_kept_isomaps_picture():
    digits = ml.digits().sample(200)
    assert not ml.unfold(digits, k=12).rigid and "Isomap" in view("unfold", digits).notes[0]
    assert not view("unfold").notes


def test_distances_lie_on_the_diagonal_only_for_a_true_picture():
    x, y = view(5 * CURVE.truth, show_distances=True).points.places[4:].T
    assert np.allclose(x, y) and len(x) > 1000
    x, y = view("pca", show_distances=True).points.places[4:].T
    assert np.abs(x - y).max() > 0.2
    assert "r = 1.000" in view("distances", ml.Dataset(CURVE.X)).caption
    assert np.isfinite(view("distances", CLUMPS).points.places).all()


def test_thumbnails_are_their_rows_pictures_and_do_not_overlap():
    digits = ml.digits().sample(300)
    shown = view("pca", digits, thumbnails=True)
    tiles = only(shown, marks.Thumbnails)
    assert np.corrcoef(tiles.pictures.ravel(), digits.X.ravel())[0, 1] < -0.99
    gaps = pdist(shown.points.places[tiles.points], "chebyshev")
    assert len(tiles.points) > 30 and gaps.min() >= tiles.height * 0.999


def test_the_descent_runs_from_eigenmaps_to_the_picture():
    result, shown = ml.tsne(CURVE, k=12, attraction=4), view("tsne", attraction=4)
    assert np.allclose(shown.path[-1], shown.points.places, atol=1e-5)
    assert same_shape(shown.path[0], result.path[0]) and "attraction = 4" in shown.caption


def test_the_metric_reaches_the_graph_and_the_title():
    digits = ml.digits().sample(200)
    shown = view("isomap", digits, metric="cosine")
    assert same_shape(shown.points.places, ml.isomap(ml.knn_graph(digits, metric="cosine")).Y)
    assert "cosine" in shown.title


def test_a_score_says_what_it_is_of():
    assert view("isomap").caption.endswith("unrolled")
    assert view("kernel_pca", d=10).caption.split(" · ")[0].endswith("2-D view of 10 axes")
    kept = ml.neighbors_kept(CURVE, ml.pca(CURVE).Y)
    assert view("pca", ml.Dataset(CURVE.X)).caption == f"neighbours kept {kept:.0%}"
    assert "by all 5 axes" in view("isomap", ml.Dataset(CURVE.X), d=5).caption


def test_pictures_keep_their_orientation_as_k_moves():
    roll = ml.swiss_roll(1000, seed=1)
    for name in "isomap", "lle", "laplacian_eigenmaps":
        for before, after in pairwise(view(name, roll, k=k).points.places for k in range(8, 13)):
            assert (before * after).sum(axis=0).min() > 0


def test_the_frame_leaves_out_an_outlier_and_says_so():
    table = pd.DataFrame(np.vstack([CURVE.X, [1000, 0, 0]]), index=[*range(300), "Pluto"])
    frame = frame_of(as_panels(["input"]), Scene(ml.Dataset(table)))
    assert "1 out of view" in frame.views[0].caption and "Pluto" in frame.notes[0]
    assert frame.views[0].points.places[-1, 0] > frame.views[0].limits[1, 0]


def test_notes_name_their_panels_and_tsne_takes_the_pieces_as_they_are():
    (note,) = frame_of(as_panels(["isomap", "pca", "lle", "tsne"]), Scene(CLUMPS)).notes
    assert note.startswith("Isomap, LLE: The graph is in 2 pieces (sizes 60, 40)")


def test_a_warning_about_the_graph_becomes_a_note():
    coarse = ml.Dataset(np.eye(40)[np.random.default_rng(0).integers(40, size=(500, 2))].sum(1))
    with pytest.warns(ml.EmbeddingWarning, match="tied") as caught:
        ml.knn_graph(coarse, 5)
    assert str(caught[0].message) in view("isomap", coarse, k=5).notes


def test_a_refusal_is_a_view_with_a_real_title_but_a_bug_is_raised():
    shown = view("flat_path", CLUMPS)
    assert shown.title == "The path in Isomap's picture" and "2 pieces" in shown.refusal
    with pytest.raises(ValueError, match="broadcast"):
        view(Panel("Faulty", lambda scene: np.ones(2) + np.ones(3)))


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (5, 40), (30, 1)])
@pytest.mark.parametrize("k, d", [(1, 1), (2, 2), (4, 4)])
def test_tiny_data_gets_a_view_or_a_refusal_from_every_panel(shape, k, d):
    data = ml.Dataset(np.random.default_rng(0).random(shape))
    scene = Scene(data, k, d, edges=True, distortion=True, independent_axes=True)
    for shown in frame_of(as_panels([*PANELS, *ml.METHODS]), scene).views:
        assert shown.title and (shown.refusal or np.isfinite(shown.limits).all())


@pytest.mark.parametrize("scale", [1e-160, 1e160])
def test_units_do_not_change_the_views(scale):
    panels = as_panels(["input", "isomap", "lle", "D", "spectrum", "weights", "distances"])
    plain, scaled = (
        frame_of(panels, Scene(ml.Dataset(X), edges=True, curvature=True, distortion=True)).views
        for X in (CURVE.X, CURVE.X * scale)
    )
    assert [v.caption for v in plain] == [v.caption for v in scaled]


def test_pointing_finds_a_rows_label_values_and_neighbours():
    table = pd.DataFrame(CURVE.X[[0, 0, *range(1, 50)]], columns=[*"abc"], index=range(100, 151))
    data = ml.Dataset(table)
    assert labels_of(data)[3] == "103" and labels_of(CURVE)[3] == "3"
    assert next(iter(details := details_of(data, "c"))) == "c"
    assert float(details["b"][3]) == pytest.approx(table.b[103], rel=1e-5)
    graph = ml.radius_graph(data, 1.0)
    for row, found in enumerate(neighbors_of(Scene(data, radius=1.0))):
        assert list(graph.index[found[found >= 0]]) == list(graph.neighbors(graph.index[row]))


def test_a_misspelt_setting_raises():
    scene = Scene.of(CURVE, k=5, bins=3)
    assert (scene["k"], scene["bins"], scene["reg"]) == (5, 3, None)
    with pytest.raises(KeyError, match="'typo'.*bins"):
        scene["typo"]
    with pytest.raises(Refusal, match="picked=300"):
        Scene.of(CURVE, picked=[300])
