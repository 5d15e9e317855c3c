import numpy as np
import pytest
from scipy.spatial.distance import pdist

import manifold_lab as ml

TURN = np.linspace(0, 2 * np.pi, 200, endpoint=False)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


@pytest.mark.parametrize(
    "X, d",
    [(CIRCLE[:150], 1), (CIRCLE, 2), (ml.swiss_hole(700).X, 2), (ml.punctured_sphere(500).X, 3),
     (np.random.default_rng(0).random((600, 4)), 4)],
)
def test_the_suggestion_is_the_number_of_axes_that_the_shape_needs(X, d):
    suggestion = ml.suggest_d(X)
    assert type(suggestion) is int and suggestion == d


def test_a_loop_is_closed_across_its_widest_gap():
    turn = np.random.default_rng(0).uniform(0, 2 * np.pi, 400)
    X = np.column_stack([np.cos(turn), np.sin(turn)])
    assert ml.suggest_d(X, k=ml.suggest_k(X)) == 1 and ml.suggest_d(X) == 2


def test_noise_has_no_elbow():
    assert ml.suggest_d(ml.pure_noise(400), k=12) >= 8


def test_short_circuits_add_no_axis_unless_the_graph_is_given():
    data = ml.moving_window()
    assert ml.suggest_d(data, k=12) == 2 < ml.suggest_d(ml.knn_graph(data, 12))


def test_the_metric_and_given_distances_decide():
    rays = CIRCLE[:150] * np.random.default_rng(0).uniform(1, 3, (150, 1))
    assert ml.suggest_d(rays) == 2 and ml.suggest_d(rays, metric="cosine") == 1
    assert ml.suggest_d(ml.knn_graph(distances=pdist(CIRCLE), k=4)) == 2


def test_the_largest_piece_decides():
    assert ml.suggest_d(np.vstack([CIRCLE[:150], 0.1 * CIRCLE[::4] + 9]), k=4) == 1


@pytest.mark.parametrize("n", [2, 3, 7])
def test_a_few_points_get_a_valid_d(n):
    assert 1 <= ml.suggest_d(np.random.default_rng(0).random((n, 5))) < n
