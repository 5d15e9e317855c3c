"""The detour test, on pictures whose true places are known, and on graphs without coordinates."""

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import pdist

import manifold_lab as ml
from benchmarks.curvature import windows
from manifold_lab.curvature.detours import skeleton, ways_round
from manifold_lab.curvature.edges import Edges

WINDOW = ml.moving_window()


@pytest.fixture(scope="module")
def graph():
    return ml.curvature_graph(WINDOW, 16)


def error(graph, truth):
    return ml.truth_error(ml.landmark_isomap(graph, d=truth.shape[1]).Y, truth)


@pytest.mark.parametrize("data", [WINDOW, windows("flower", 3, (356, 205), 1000, seed=3)])
def test_k_stops_mattering_on_pictures(data):
    plain = {k: ml.knn_graph(data, k) for k in (5, 6, 8, 12, 24)}
    errors = [error(graph, data.truth) for graph in plain.values() if graph.n_pieces == 1]
    assert errors[-1] > 4 * min(errors)
    for k in 8, 12, 24:
        assert error(ml.curvature_graph(plain[k]), data.truth) < 2 * min(errors)


def test_cut_edges_are_far_apart_in_truth_and_no_edge_is_shortened(graph):
    kept = np.column_stack(graph.lengths.nonzero())
    cut_apart, kept_apart = (
        np.linalg.norm(WINDOW.truth[i] - WINDOW.truth[j], axis=1) for i, j in (graph.cut.T, kept.T)
    )
    assert np.median(cut_apart) > np.quantile(kept_apart, 0.95)
    assert (graph.lengths[*kept.T] >= ml.knn_graph(WINDOW, 16).undirected[*kept.T]).all()


def test_ways_round_agree_with_a_search_of_the_whole_graph():
    near = ml.knn_graph(ml.swiss_roll(600))
    safe, edges = skeleton(near, 4), Edges.of(near.at(30))
    ways = ways_round(safe, edges.i, edges.j, 3 * edges.chords)
    exact = dijkstra(safe)[edges.i, edges.j]
    within = exact <= 3 * edges.chords
    assert 0.5 < within.mean() < 1
    assert np.allclose(ways[within], exact[within]) and (ways >= exact - 1e-9).all()


def test_near_copies_do_not_tear_the_sheet():
    data = windows("china", 4, (139, 159), 500, seed=0)
    X = data.X.repeat(3, axis=0) + np.random.default_rng(0).normal(0, 0.3, (1500, 400))
    plain, truth = ml.knn_graph(X, 20), data.truth.repeat(3, axis=0)
    assert error(ml.curvature_graph(plain), truth) < error(plain, truth) + 0.05


def test_units_rotation_and_row_order_do_not_matter(graph):
    rng = np.random.default_rng(0)
    order, turn = rng.permutation(len(graph)), np.linalg.qr(rng.normal(size=(400, 400)))[0]
    other = ml.curvature_graph(1e160 * WINDOW.X[order] @ turn, 16)
    assert abs(other.lengths / 1e160 - graph.lengths[order][:, order]).max() < 1e-9


def test_distances_alone_give_the_same_graph_but_no_planes(graph):
    given = ml.curvature_graph(ml.knn_graph(distances=pdist(WINDOW.X), k=16))
    assert abs(given.undirected - graph.undirected).max() < 1e-9
    with pytest.raises(ValueError, match="no tangent planes"):
        given.curvature.mean()
    with pytest.raises(ValueError, match="Omit dimension"):
        ml.curvature_graph(given.at(16), dimension=2)


def test_the_metric_and_the_labels_are_kept(graph):
    plain = ml.knn_graph(WINDOW, 16, metric="cityblock")
    corrected = ml.curvature_graph(plain)
    assert corrected.metric == "cityblock" and corrected.source is plain.source
    assert error(corrected, WINDOW.truth) < error(plain, WINDOW.truth) / 2
    result = ml.landmark_isomap(corrected)
    assert np.abs(result.transform(WINDOW.X[:50] + 1e-9) - result.Y[:50]).max() < 1e-4
    with pytest.raises(ValueError, match="same points and metric"):
        ml.curvature_graph(plain, like=graph)
