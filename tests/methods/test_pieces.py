from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import manifold_lab as ml


@pytest.fixture(scope="module")
def clumps(sheet):
    return np.vstack([sheet[:150] + 20, sheet, sheet[:200] - 20])


def assert_apart(result):
    boxes = [result.distinct_Y[members, :2] for members in result.members]
    for a, b in combinations([(Y.min(axis=0), Y.max(axis=0)) for Y in boxes], 2):
        assert (a[1] < b[0]).any() or (b[1] < a[0]).any()


def test_each_piece_is_embedded_alone_and_none_overlap(graph_method, clumps, sheet):
    result = ml.embed_pieces(graph_method, clumps, k=12)
    assert [len(members) for members in result.members] == [300, 200, 150]
    assert ml.truth_error(result.Y[150:450], graph_method(sheet).Y, "similarity") < 1e-9
    assert_apart(result)


def test_isomaps_pieces_keep_their_distances(clumps, sheet, same):
    same(pdist(ml.embed_pieces(ml.isomap, clumps).Y[150:450]), pdist(ml.isomap(sheet).Y))


def test_one_piece_gives_the_methods_own_result(sheet):
    assert np.array_equal(ml.embed_pieces(ml.lle, sheet, reg=0.1).Y, ml.lle(sheet, reg=0.1).Y)


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("radius", [1e-6, 0.15, 0.3])
def test_many_small_pieces_lose_no_row_and_do_not_overlap(sheet, radius, d):
    X = np.vstack([sheet[:200], sheet[:5]])
    result = ml.embed_pieces(ml.isomap, ml.radius_graph(X, radius), d=d)
    assert result.Y.shape == (205, d) and np.array_equal(result.Y[200:], result.Y[:5])
    assert_apart(result)


def test_a_piece_too_small_for_the_method_is_laid_out_by_pca(graph_method, sheet, same):
    triangle = np.array([[9, 9, 9], [9.3, 9, 9], [9, 9.4, 9]])
    graph = ml.radius_graph(np.vstack([triangle, [[-9, 0, 0]], sheet]), 0.7)
    result = ml.embed_pieces(graph_method, graph)
    same(pdist(result.Y[:3]), pdist(triangle))
    assert_apart(result)


def test_a_large_piece_passes_on_the_methods_refusal(clumps):
    with pytest.raises(ml.NeighborhoodError, match="too small"):
        ml.embed_pieces(ml.hessian_lle, clumps, k=4)


def test_a_new_point_joins_the_piece_of_its_nearest_neighbour():
    line = np.array([[0.0], [1], [2], [3], [10], [11], [12], [13]])
    result = ml.embed_pieces(ml.isomap, line, k=2, d=1)
    assert np.array_equal(result.transform(line), result.Y)
    assert result.transform([[1.5]])[0] == pytest.approx(result.Y[1:3].mean())
    assert result.transform([[6.4], [6.6]]) == pytest.approx(result.Y[3:5])


def test_the_layout_does_not_depend_on_row_order_or_units(clumps, same):
    Y = ml.embed_pieces(ml.lle, clumps).Y
    same(ml.embed_pieces(ml.lle, clumps[::-1] * 1e160).Y[::-1] / 1e160, Y, 1e-5)


@pytest.mark.parametrize(("method", "message"), [(ml.pca, "no graph"), ("lle", "function itself")])
def test_embed_pieces_needs_a_graph_method(method, message, clumps):
    with pytest.raises(ValueError, match=message):
        ml.embed_pieces(method, clumps)


@pytest.mark.parametrize("method", [ml.isomap, ml.laplacian_eigenmaps])
def test_pieces_of_a_graph_of_distances_have_their_true_sizes(method, sheet):
    X = np.vstack([[[9, 9, 9], [9.3, 9, 9], [9, 9.4, 9], [-9, 0, 0]], sheet, sheet[:2]])
    result = ml.embed_pieces(method, ml.radius_graph(distances=cdist(X, X), radius=0.7))
    assert pdist(result.Y[:3]) == pytest.approx(pdist(X[:3]))
    assert result.Y[4:].var(axis=0).sum() == pytest.approx(ml.isomap(sheet).Y.var(0).sum(), rel=0.1)
    assert np.array_equal(result.transform(cdist(X, X)), result.Y)
    assert_apart(result)
