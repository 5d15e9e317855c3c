import numpy as np
import pytest
from scipy.spatial.distance import pdist

import manifold_lab as ml
from manifold_lab.diagnostics.distortion import ellipses


@pytest.mark.parametrize("make", [ml.swiss_roll, ml.toroidal_helix, ml.bridged_clusters])
def test_a_rigid_copy_stretches_nothing(make):
    data = make(500)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    stretches = ml.distortion(data, data.X @ turn + 5)
    assert np.allclose(stretches[:, 0], 1) and np.allclose(stretches[stretches > 0], 1, atol=1e-4)
    assert np.mean(stretches > 0) > 0.8  # the bridges are straight lines, with one direction


@pytest.mark.parametrize(("m", "d"), [(2, 2), (3, 3), (3, 2), (2, 1), (2, 3)])
def test_a_linear_map_gives_its_singular_values(m, d):
    rng = np.random.default_rng(0)
    X, A = rng.random((400, m)), rng.normal(size=(m, d))
    expected = np.pad(np.linalg.svd(A)[1], (0, d - min(m, d)))
    assert np.allclose(ml.distortion(X, X @ A), expected)


def test_the_stereographic_projection_stretches_both_ways_alike():
    X = ml.punctured_sphere(uniform=True).X
    scale = 2 / (2 - X[:, 2:])
    misses = np.abs(ml.distortion(X, scale * X[:, :2]) / scale - 1)
    assert np.median(misses) < 0.01 and np.quantile(misses, 0.95) < 0.05


def test_the_true_sheet_is_undistorted_even_at_a_k_with_short_circuits(roll):
    assert len(ml.short_circuits(ml.knn_graph(roll, 24), roll.truth))
    assert np.abs(ml.distortion(roll, roll.truth, k=24) - 1).max() < 0.1


def test_a_surface_has_no_third_stretch_under_a_map_that_bends_it(roll):
    stretches = ml.distortion(roll, np.column_stack([roll.truth, np.sin(roll.truth[:, 0] / 10)]))
    assert np.abs(stretches[:, :2] - 1).max() < 0.1 and np.allclose(stretches[:, 2], 0)


def test_ellipses_point_along_the_stretch_in_the_picture(same):
    X = np.random.default_rng(0).random((200, 2))
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    stretches, directions = ellipses(ml.knn_graph(X), X * [1, 3] @ turn, np.array([5, 150]))
    same(stretches, np.array([[3, 1], [3, 1]]))
    same(np.abs(directions @ turn.T), np.array([[[0, 1], [1, 0]]] * 2))


@pytest.mark.parametrize("unit", [1e160, 1e-160])
def test_units_and_repeated_rows_do_not_matter(sheet, same, unit):
    rows = np.r_[:300, 7, 7, 20]
    X, expected = unit * sheet[rows], ml.distortion(sheet, sheet[:, :2])[rows]
    same(ml.distortion(X, X[:, :2]), expected)


def test_a_picture_of_other_rows_and_distances_alone_are_refused(sheet):
    with pytest.raises(ml.Refusal, match="Y has 299 rows, but X has 300"):
        ml.distortion(sheet, sheet[1:, :2])
    with pytest.raises(ml.Refusal, match="distortion needs coordinates"):
        ml.distortion(ml.knn_graph(distances=pdist(sheet)), sheet[:, :2])
