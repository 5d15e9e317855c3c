import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform

import manifold_lab as ml
from manifold_lab.diagnostics.scores import neighbors_kept_by_point


def test_a_stretch_is_forgiven_by_an_affine_map_but_not_by_a_similarity(roll):
    mirrored, stretched = roll.truth @ [[3, 4], [4, -3]] + 9, roll.truth * [1, 4]
    assert ml.truth_error(mirrored, roll.truth, "similarity") < 1e-20
    assert ml.truth_error(stretched, roll.truth, "affine") < 1e-20
    assert ml.truth_error(stretched, roll.truth, "similarity") > 0.5


def test_the_error_is_that_of_the_worst_coordinate_however_short(roll):
    r = np.corrcoef(roll.truth.T)[0, 1]
    assert ml.truth_error(roll.truth[:, :1], roll.truth) == pytest.approx(1 - r**2)


@pytest.mark.parametrize("fit", ["affine", "similarity"])
def test_a_collapsed_picture_explains_nothing_and_a_constant_needs_no_explaining(roll, fit):
    assert ml.truth_error(np.full((1000, 2), 0.1), roll.truth, fit) == pytest.approx(1)
    padded = np.column_stack([roll.truth, np.full(1000, 0.1)])
    assert ml.truth_error(roll.truth, padded, fit) < 1e-20


def test_neighbours_kept_agrees_with_a_count(sheet):
    before, after = (np.argsort(cdist(Z, Z))[:, 1:8] for Z in (sheet, sheet[:, :2]))
    counts = [len(set(a) & set(b)) for a, b in zip(before, after, strict=True)]
    assert 7 * neighbors_kept_by_point(sheet, sheet[:, :2], 7) == pytest.approx(counts)
    assert ml.neighbors_kept(sheet, sheet[:, :2], 7) == pytest.approx(sum(counts) / 2100)


def test_a_copy_keeps_all_neighbours_and_a_pile_keeps_them_by_chance(sheet, grid):
    for X in (np.vstack([sheet, sheet[:50]]), grid):
        assert ml.neighbors_kept(X, 1e-160 * X) == 1
    assert ml.neighbors_kept(sheet, np.zeros((300, 2))) < 0.08


def test_residual_variance_is_one_minus_r_squared(sheet):
    result = ml.isomap(sheet[:200], d=3)
    r = [np.corrcoef(squareform(result.D), pdist(result.Y[:, :d]))[0, 1] for d in (1, 2, 3)]
    assert np.allclose(ml.residual_variance(result), 1 - np.square(r))


@pytest.mark.parametrize("method", [ml.isomap, ml.landmark_isomap])
def test_residual_variance_stops_falling_at_the_dimension(method, roll):
    first, second, third = ml.residual_variance(method(roll, k=10, d=3))
    assert first > 10 * second and third > second / 2


def test_short_circuits_are_the_edges_between_layers(roll):
    graph = ml.knn_graph(roll, 30)
    i, j = graph.undirected.nonzero()
    across = (i < j) & (np.abs(roll.color[i] - roll.color[j]) > np.pi)
    assert across.any()
    for unit in (1, 1e-9):
        found = ml.short_circuits(graph, unit * roll.truth)
        assert found.tolist() == np.column_stack([i, j])[across].tolist()


def test_scores_refuse_what_they_cannot_judge(sheet):
    result = ml.lle(sheet)
    for call, message in [
        (lambda: ml.truth_error(result.Y, sheet[:9]), "300 rows, but truth has 9"),
        (lambda: ml.truth_error(result.Y, sheet, "rigid"), "fit='rigid'"),
        (lambda: ml.neighbors_kept(sheet, result), r"Pass its \.Y"),
        (lambda: ml.neighbors_kept(ml.radius_graph(sheet, 1), result.Y), "radius graph"),
        (lambda: ml.residual_variance(result), "isomap"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
