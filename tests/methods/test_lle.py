import numpy as np
import pytest
from sklearn.manifold import locally_linear_embedding

import manifold_lab as ml


@pytest.mark.parametrize("reg", [1e-3, 0.1])
@pytest.mark.parametrize("columns", [3, 20])  # fewer than K, and more
def test_lle_agrees_with_scikit_learn(sheet, columns, reg, same):
    X = np.hstack([sheet, np.random.default_rng(0).normal(0, 0.02, (300, columns - 3))])
    Y, cost = locally_linear_embedding(
        X, n_neighbors=10, n_components=2, reg=reg, eigen_solver="dense"
    )
    result = ml.lle(X, k=10, reg=reg)
    same(result.Y, Y, 1e-5, up_to_sign=True)
    assert result.eigenvalues.sum() == pytest.approx(cost, rel=1e-5)


@pytest.mark.parametrize("radius", [None, 0.6])
def test_weights_lie_on_edges_and_sum_to_one_so_a_annuls_the_constant(sheet, radius):
    result = ml.lle(ml.radius_graph(sheet, radius) if radius else sheet)
    assert np.array_equal(result.W.toarray() != 0, result.graph.lengths.toarray() != 0)
    assert np.allclose(result.W.sum(axis=1), 1)
    assert np.allclose(result.A.sum(axis=1), 0, atol=1e-12)


def test_uneven_neighbourhoods_get_the_weights_of_the_plain_formula(sheet, same):
    graph = ml.radius_graph(sheet, 0.6)
    expected = np.zeros((300, 300))
    for i in range(300):
        Z = sheet[graph.neighbors(i)] - sheet[i]
        w = np.linalg.solve(Z @ Z.T + 1e-3 * (Z**2).sum() * np.eye(len(Z)), np.ones(len(Z)))
        expected[i, graph.neighbors(i)] = w / w.sum()
    same(ml.reconstruction_weights(graph).toarray(), expected, 1e-9)


def test_the_public_steps_give_what_lle_holds(sheet, same):
    result, W = ml.lle(sheet), ml.reconstruction_weights(ml.knn_graph(sheet))
    A, M = ml.alignment_matrix(W), np.eye(300) - W
    eigenvalues, Y = ml.bottom_eigenvectors(A, d=2)
    same(W.toarray(), result.W.toarray(), 0)
    same(A.toarray(), result.A.toarray(), 0)
    same(A.toarray(), M.T @ M, 1e-12)
    same(eigenvalues, result.eigenvalues)
    same(Y, result.Y)


def test_a_point_with_no_neighbours_has_no_weights(sheet):
    with pytest.raises(ml.NeighborhoodError, match="radius"):
        ml.reconstruction_weights(ml.radius_graph(sheet, 0.05))
