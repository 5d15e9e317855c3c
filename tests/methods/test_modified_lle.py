import numpy as np
import pytest
from sklearn.manifold import locally_linear_embedding

import manifold_lab as ml
from manifold_lab.methods.lle import mixture_weights
from manifold_lab.methods.modified_lle import _cost
from manifold_lab.numerics.batches import principal_coordinates


@pytest.mark.parametrize("columns", [3, 20])  # fewer than K, and more
def test_modified_lle_agrees_with_scikit_learn(sheet, columns, same):
    X = np.hstack([sheet, np.random.default_rng(0).normal(0, 0.02, (300, columns - 3))])
    Y, cost = locally_linear_embedding(
        X, n_neighbors=10, n_components=2, method="modified", eigen_solver="dense"
    )
    result = ml.modified_lle(X, k=10)
    same(result.Y, Y, 1e-5, up_to_sign=True)
    assert result.eigenvalues.sum() == pytest.approx(cost, rel=1e-5)


def test_every_point_keeps_a_weight_vector_at_the_least_k():
    angle = 2 * np.pi * np.arange(60) / 60
    result = ml.modified_lle(np.column_stack([np.cos(angle), np.sin(angle)]), k=2, d=1)
    assert np.allclose(result.A.diagonal(), result.A[0, 0]) and result.A[0, 0] > 0.5


def test_nearly_equal_points_leave_the_constant_in_the_null_space(sheet):
    X = np.vstack([sheet[:40], sheet[:13] + np.random.default_rng(0).normal(0, 1e-9, (13, 3))])
    for _, _, offsets in ml.knn_graph(X, 4).patches():
        cost = _cost(mixture_weights(offsets, 1e-3), *principal_coordinates(offsets), eta=0)
        assert np.abs(cost.sum(axis=2)).max() < 1e-9
