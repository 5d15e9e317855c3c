import numpy as np
import pytest

import manifold_lab as ml
from manifold_lab.numerics import batches


@pytest.mark.parametrize("shape", [(4, 9, 3), (4, 3, 9)])
def test_gram_systems_are_solved_from_either_side(shape):
    Z = np.random.default_rng(0).normal(size=shape)
    w = batches.solve_gram(Z, np.full(4, 0.1))
    assert np.allclose((Z @ Z.mT + 0.1 * np.eye(shape[1])) @ w[..., None], 1)


@pytest.mark.parametrize("tall", [True, False])
@pytest.mark.parametrize("thinnest", [0.5, 1e-6, 0])
def test_principal_coordinates_are_orthonormal_however_thin_the_patch(tall, thinnest):
    rng = np.random.default_rng(0)
    U, V = (np.linalg.qr(rng.normal(size=(n, 3)))[0] for n in ((9, 3) if tall else (3, 9)))
    singular = np.array([3, 1, thinnest])
    values, vectors = batches.principal_coordinates(U * singular @ V.T)
    assert np.allclose(values, singular**2)
    assert np.allclose(np.abs(vectors.T @ U), np.diag(singular > 0), atol=1e-9)


def test_the_answer_does_not_depend_on_the_size_of_a_batch(method, sheet, same, monkeypatch):
    new = sheet[:40] + 0.01
    expected = method(sheet)
    placed = expected.transform(new)
    monkeypatch.setattr(batches, "BATCH", 2000)
    result = method(sheet)
    same(result.Y, expected.Y)
    same(result.transform(new), placed)


def test_the_unit_is_a_power_of_two_near_the_largest_entry():
    assert batches.unit_of(ml.Dataset([[3, -100]]).X) == 64
