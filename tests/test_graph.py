import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import manifold_lab as ml


def test_each_point_gets_its_k_nearest_others_nearest_first(sheet):
    graph, order = ml.knn_graph(sheet, 7), np.argsort(cdist(sheet, sheet))
    for i in range(len(sheet)):
        assert list(graph.neighbors(i)) == list(order[i, 1:8])


def test_k_is_twelve_unless_given(sheet):
    assert set(np.diff(ml.knn_graph(sheet).lengths.indptr)) == {12}
    assert ml.lle(sheet).graph.k == 12


def test_a_radius_graph_holds_every_distance_within_the_radius(sheet, same):
    D = cdist(sheet, sheet)
    same(ml.radius_graph(sheet, 0.5).lengths.toarray(), D * (D <= 0.5), 1e-14)


def test_points_are_joined_if_either_is_a_neighbour_of_the_other():
    graph = ml.knn_graph([[0], [1], [3]], 1)
    assert graph.lengths.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 2, 0]]
    assert graph.undirected.toarray().tolist() == [[0, 1, 0], [1, 0, 2], [0, 2, 0]]


def test_neighbours_that_tie_with_the_kth_are_all_kept(grid):
    assert len(ml.knn_graph(grid * 0.1, 5).neighbors(15 * 30 + 15)) == 8


def test_duplicates_are_merged_in_order_of_first_appearance():
    graph = ml.knn_graph([[5.0], [0.0], [5.0], [2.0], [-0.0]], 1)
    assert graph.points.ravel().tolist() == [5, 0, 2]
    assert graph.index.tolist() == [0, 1, 0, 2, 1]


def test_the_graph_keeps_its_own_copy_of_the_points(sheet):
    assert not np.shares_memory(ml.knn_graph(sheet).points, sheet)


def test_patches_cover_each_point_once_with_offsets_of_radius_one(sheet):
    graph, seen = ml.radius_graph(sheet, 0.6), []
    for centres, neighbors, offsets in graph.patches():
        seen += list(centres)
        assert np.allclose(np.linalg.norm(offsets, axis=2).max(axis=1), 1)
        assert set(neighbors[0]) == set(graph.neighbors(centres[0]))
    assert sorted(seen) == list(range(len(sheet)))


def test_a_new_point_beyond_the_radius_is_attached_to_its_nearest():
    links = ml.radius_graph([[0], [1], [2]], 1).attach(np.array([[0.5], [9.0]]))
    assert links.toarray().tolist() == [[0.5, 0.5, 0], [0, 0, 7]]


def test_a_graph_describes_itself_in_one_line():
    graph = ml.knn_graph([[0], [1], [5], [6]], 1)
    assert repr(graph) == "Graph: 4 points, K = 1, 2 edges, in 2 pieces"


def test_a_graph_serves_in_place_of_x_but_then_k_is_an_error(graph_method, sheet):
    graph = (ml.curvature_graph if graph_method is ml.unfold else ml.knn_graph)(sheet, 10)
    assert np.array_equal(graph_method(graph).Y, graph_method(sheet, k=10).Y)
    with pytest.raises(ValueError, match="k=10.*Omit k"):
        graph_method(graph, k=10)


@pytest.mark.parametrize("radius", [0, -1, np.nan, np.inf, "3", None])
def test_a_radius_must_be_a_positive_number(sheet, radius):
    with pytest.raises(ValueError, match="radius must be a finite number above 0"):
        ml.radius_graph(sheet, radius)


def test_closed_groups_choose_neighbours_only_among_themselves():
    graph = ml.knn_graph([[0], [1], [4], [8], [9]], 1)
    assert sorted(group.tolist() for group in graph.closed_groups) == [[0, 1], [3, 4]]


def three_ones(rows):
    rng = np.random.default_rng(0)
    return rng.permuted(np.tile(np.arange(1000) < 3, (rows, 1)), axis=1)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
@pytest.mark.parametrize("rows", [80, 500])
def test_ties_that_swamp_k_are_refused_and_the_cure_works(rows, metric):
    X = three_ones(rows)
    with pytest.raises(ml.NeighborhoodError, match="tied.*noise of a thousandth"):
        ml.knn_graph(X, metric=metric)
    noise = 1e-3 * np.random.default_rng(1).normal(size=X.shape)
    assert ml.knn_graph(X + noise, metric=metric).lengths.nnz == 12 * rows


def test_ties_that_swell_k_are_pointed_out():
    corners = np.indices([2] * 10).reshape(10, -1).T
    with pytest.warns(ml.EmbeddingWarning, match="about 55 neighbours"):
        ml.knn_graph(corners, 12)


def test_too_many_edges_are_refused_before_they_are_found():
    X = ml.s_curve(20_000)
    with pytest.raises(ValueError, match="radius=100 gives about 400 million edges.*limit is 50"):
        ml.radius_graph(X, 100)
    with pytest.raises(ValueError, match="k=5000 gives about 100 million edges"):
        ml.knn_graph(X, 5000)
    assert ml.radius_graph(X, 0.05).lengths.nnz > 0


def test_too_many_points_for_isomap_are_refused_before_the_graph(monkeypatch):
    monkeypatch.setattr("manifold_lab.graph.nearest", None)
    with pytest.raises(ValueError, match="landmark_isomap"):
        ml.isomap(ml.s_curve(40_000))


def test_a_part_of_a_graph_names_its_rows_as_the_table_does():
    table = pd.DataFrame({"x": [0, 0, 1, 5, 6]}, index=list("abcde"))
    assert ml.knn_graph(table, 1).subgraph(np.array([2, 3])).source.rows([0, 1]) == "d, e"
