import numpy as np
import pytest
from scipy.io import loadmat
from scipy.spatial.distance import pdist

import manifold_lab as ml
from benchmarks.choices import sheet, unrolls
from manifold_lab.plots import evidence


def test_a_thin_roll_gets_a_small_k():
    roll = ml.swiss_roll(500, seed=1)
    k = ml.suggest_k(roll.X)
    assert type(k) is int and k <= 7
    assert unrolls(roll.X, roll.truth, k) and not unrolls(roll.X, roll.truth, 12)


@pytest.mark.parametrize("shape, noise", [("roll", 0), ("roll", 0.4), ("open tube", 0.3)])
def test_suggestion_unrolls_bent_sheets(shape, noise):
    X, truth = sheet(shape, 1000, noise, seed=0)
    assert unrolls(X, truth, ml.suggest_k(X))


@pytest.mark.parametrize("sites, copies", [(200, (5, 5)), (120, (5, 20)), (40, (25, 25))])
def test_bursts_get_a_k_that_reaches_past_them(sites, copies):
    X, truth = sheet("arch", sites, 0.02, 30, copies, seed=0)
    found = ml.k_evidence(X)
    assert found.suggestion > 1.5 * copies[1]
    assert found.suspect_edges[found.k == found.suggestion] == 0
    assert unrolls(X, truth, found.suggestion)


def test_suggestion_avoids_a_folded_graph_that_fits_its_own_distances():
    X, truth = sheet("roll", 600, width=2, seed=0)
    folded, unrolled = ml.isomap(X, k=400), ml.isomap(X, k=ml.suggest_k(X))
    assert ml.residual_variance(folded)[1] < 0.01
    assert not len(ml.short_circuits(unrolled.graph, truth))


def test_evidence_describes_the_real_graphs():
    roll = ml.swiss_roll(500, seed=1)
    found = ml.k_evidence(roll.X)
    graphs = [ml.knn_graph(roll.X, k) for k in found.k]
    folded = np.array([len(ml.short_circuits(graph, roll.truth)) > 0 for graph in graphs])
    assert found.suggestion == ml.suggest_k(roll.X)
    assert found.pieces.tolist() == [graph.n_pieces for graph in graphs]
    assert np.array_equal(np.isnan(found.score), found.pieces > 1)
    assert found.suspect_edges[folded].min() > found.suspect_edges[~folded].max()
    assert found.score[folded].max() < np.nanmin(found.score[~folded])


def test_far_clumps_get_the_k_that_suits_the_largest():
    X = ml.swiss_roll(700).X
    found = ml.k_evidence(np.vstack([X, ml.s_curve(300).X + 60]))
    assert found.pieces.min() == 2
    assert found.suggestion == ml.suggest_k(X)


@pytest.mark.parametrize("count, size, gap", [(20, 72, 0.7), (4, 40, 1.2)])
def test_separate_loops_are_left_whole_and_apart(count, size, gap):
    turn = np.linspace(0, 2 * np.pi, size, endpoint=False)
    loop = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(size)])
    X = np.vstack([loop + [0, 0, gap * i] for i in range(count)])
    with pytest.warns(ml.EmbeddingWarning, match=f"in {count} pieces.*embed_pieces"):
        k = ml.suggest_k(X)
    assert np.array_equal(ml.knn_graph(X, k).pieces, np.arange(count).repeat(size))
    assert f"leaves {count} pieces" in evidence.k_evidence(X).get_suptitle()


def test_the_objects_of_coil_20_are_left_in_pieces(data_file):
    X = loadmat(data_file("COIL20.mat"))["X"]
    with pytest.warns(ml.EmbeddingWarning, match="embed_pieces"):
        pieces = ml.knn_graph(X, ml.suggest_k(X)).pieces
    assert np.ptp(pieces.reshape(20, 72), axis=1).max() == 0
    assert np.sum(np.bincount(pieces) == 72) >= 9


def test_fragments_of_one_curve_are_joined():
    t = 9 * np.random.default_rng(0).random(800)
    X = np.column_stack([np.cos(t), np.sin(t), t / 3])
    assert ml.knn_graph(X, 6).n_pieces > 1 and ml.knn_graph(X, ml.suggest_k(X)).n_pieces == 1


def test_suspect_edges_appear_where_pictures_start_to_fold():
    data = ml.moving_window()
    found = ml.k_evidence(data)
    good, bad = (found.suspect_edges[found.k == k] for k in (found.suggestion, 12))
    assert ml.truth_error(ml.isomap(data, found.suggestion).Y, data.truth) < 0.1
    assert good < 10 and bad > 50


def test_the_suggestion_suits_the_metric():
    X = ml.swiss_roll(500, seed=1).X
    k, squashed = ml.suggest_k(X), X * [1, 0.01, 1]
    assert ml.suggest_k(ml.knn_graph(distances=pdist(X), k=3)) == k
    assert ml.suggest_k(ml.curvature_graph(X, 30)) == k
    in_metric = ml.suggest_k(squashed, metric="seuclidean")
    assert in_metric == ml.suggest_k(X / X.std(axis=0)) != ml.suggest_k(squashed)


def test_data_that_is_no_sheet_gets_the_default():
    assert ml.suggest_k(ml.pure_noise(400).X) == 12


def test_suggestion_ignores_units_place_rotation_row_order_and_duplicates():
    rng, X = np.random.default_rng(0), ml.swiss_roll(600, noise=0.1).X
    turned, found = X @ np.linalg.qr(rng.normal(size=(30, 3)))[0].T, ml.k_evidence(X)
    for changed in X * 1e160, X * 1e-160, X + 1e8, turned, rng.permutation(np.vstack([X, X[:200]])):
        again = ml.k_evidence(changed)
        assert again.suggestion == found.suggestion
        assert again.score == pytest.approx(found.score, abs=1e-3, nan_ok=True)


@pytest.mark.parametrize("n", [2, 3, 5, 6, 20])
def test_a_few_points_get_a_valid_k(n):
    assert 1 <= ml.k_evidence(np.random.default_rng(0).random((n, 3))).suggestion < n


def test_equal_rows_are_refused():
    with pytest.raises(ValueError, match="are equal"):
        ml.suggest_k(np.ones((9, 2)))


def test_plot_marks_the_suggestion_in_every_panel():
    X = ml.swiss_roll(500).X
    marks = [axes.lines[-1].get_xdata()[0] for axes in evidence.k_evidence(X).axes]
    assert marks == [ml.suggest_k(X)] * 3
