import numpy as np
import pytest
from scipy import linalg, sparse

import manifold_lab as ml
from manifold_lab.numerics import eigen, routes
from manifold_lab.numerics.lanczos import lanczos


def laplacian_of(X, k):
    return ml.laplacian(ml.affinities(ml.knn_graph(X, k)))


def assert_bottom(A, d, **options):
    """Compare with a dense solver: the values, the equation and the constraints."""
    values, Y = ml.bottom_eigenvectors(A, d, **options)
    mass = options.get("degrees", np.ones(A.shape[0]))
    expected = linalg.eigvalsh(A.toarray(), np.diag(mass), subset_by_index=[1, d])
    np.testing.assert_allclose(values, expected, rtol=1e-6, atol=1e-13)
    np.testing.assert_allclose(A @ Y, mass[:, None] * Y * values, atol=1e-6)
    np.testing.assert_allclose(Y.T * mass @ Y, np.eye(d), atol=1e-9)
    np.testing.assert_allclose(mass @ Y, 0, atol=1e-9)
    return values


def pretend(monkeypatch, narrow=False, wide=False):
    """Steer the choice of route, which a matrix's bandwidth makes."""

    class Steered(routes.Band):
        def __init__(self, A):
            super().__init__(A)
            self.is_narrow, self.is_wide = narrow, wide

    monkeypatch.setattr(routes, "Band", Steered)


@pytest.fixture
def factored(monkeypatch):
    """The matrices that get factored, which tell the routes apart."""
    seen, factorize, inverse = [], routes.factorize, routes.Band.inverse
    monkeypatch.setattr(routes.Band, "inverse", lambda *a: seen.append("band") or inverse(*a))

    def spy(M, **options):
        seen.append("A" if abs(M - M.T).max() < 1e-12 else "I − W")
        return factorize(M, **options)

    monkeypatch.setattr(routes, "factorize", spy)
    return seen


@pytest.mark.parametrize("generalized", [False, True])
@pytest.mark.parametrize(
    ("data", "d", "route"),
    [
        (ml.s_curve(60), 3, []),
        (ml.s_curve(60), 59, []),
        (ml.s_curve(400), 1, ["band"]),
        (ml.s_curve(400), 12, ["band"]),
        (ml.pure_noise(1500, dimensions=3), 3, ["A"]),
        (ml.pure_noise(900, dimensions=30), 3, []),
    ],
    ids=["dense", "whole spectrum", "band, one vector", "band, many", "sparse", "filter"],
)
def test_each_route_agrees_with_a_dense_solver(data, d, route, generalized, factored):
    L = laplacian_of(data, 8)
    assert_bottom(L, d, **({"degrees": L.diagonal()} if generalized else {}))
    assert factored == route


def test_a_filter_that_finds_too_little_falls_back_to_the_inverse(sheet, factored, monkeypatch):
    pretend(monkeypatch, wide=True)
    monkeypatch.setattr(routes, "_filter", lambda A, low, high: lambda V: V / 2)
    assert_bottom(laplacian_of(sheet, 8), 2)
    assert factored == ["A"]


@pytest.mark.parametrize(("k", "route"), [(10, ["I − W"]), (4, ["A"])])
def test_i_minus_w_is_factored_only_if_one_group_is_closed(roll, k, route, factored, monkeypatch):
    pretend(monkeypatch)
    W = ml.reconstruction_weights(ml.knn_graph(roll, k))
    groups = len(routes.closed_groups(W))
    assert (groups == 1) == (k == 10)
    assert_bottom(ml.alignment_matrix(W), groups + 1, factor=sparse.eye_array(1000) - W)
    assert factored == route


def test_eigenvalues_too_small_for_a_are_found_from_its_factor(factored):
    t = np.linspace(0, 3, 20_000) ** 1.1
    Y = ml.lle(np.column_stack([np.cos(t), np.sin(t)]), k=4, d=1).Y
    assert factored == ["I − W"] and ml.truth_error(Y, t) < 0.01


@pytest.mark.parametrize("route", [{}, {"narrow": True}, {"wide": True}])
def test_the_square_grids_repeated_eigenvalue_is_found_twice(grid, route, monkeypatch):
    pretend(monkeypatch, **route)
    values = assert_bottom(ml.laplacian(ml.affinities(ml.radius_graph(grid, 1))), 2)
    assert values == pytest.approx([2 - 2 * np.cos(np.pi / 30)] * 2)


def test_null_vectors_are_found_to_rounding_error(sheet):
    assert ml.ltsa(sheet, d=3).eigenvalues.max() < 1e-14


def test_closed_groups_are_those_that_point_at_nobody_else():
    W = ml.knn_graph([[0], [1], [3], [10], [11]], 1).lengths
    assert sorted(group.tolist() for group in routes.closed_groups(W)) == [[0, 1], [3, 4]]


def test_a_matrix_that_does_not_annul_the_constant_is_refused():
    with pytest.raises(ValueError, match="sum to zero"):
        ml.bottom_eigenvectors(sparse.eye_array(5), 2)


@pytest.mark.parametrize(
    "spectrum",
    [np.linspace(0, 1, 500), np.r_[np.zeros(498), 1, 2], np.r_[np.linspace(-9, 1, 497), 2, 2, 2]],
    ids=["narrow gaps", "low rank", "repeated"],
)
def test_lanczos_finds_the_top_of_a_known_spectrum(spectrum):
    values, V = lanczos(lambda V: spectrum[:, None] * V, 500, 4)
    assert np.allclose(values, spectrum[:-5:-1])
    assert np.allclose(spectrum[:, None] * V, V * values) and np.allclose(V.T @ V, np.eye(4))


@pytest.mark.parametrize("spread", [0, 1e-7, 1e-5])
def test_lanczos_finds_more_copies_than_it_first_has_start_vectors(spread):
    spectrum = np.r_[np.linspace(0, 1, 490) ** 9, 2, 3, 4 + spread * np.arange(7), 5]
    assert np.allclose(lanczos(lambda V: spectrum[:, None] * V, 500, 9)[0], spectrum[:-10:-1])


def test_lanczos_says_so_if_it_has_not_converged():
    with pytest.raises(ValueError, match="too close together"):
        lanczos(lambda V: np.linspace(0, 1, 500)[:, None] * V, 500, 2, steps=3)


@pytest.mark.parametrize("shape", [(200, 5), (300, 200), (40, 500)])
def test_top_singular_vectors_agree_with_the_svd(shape, same):
    X = np.random.default_rng(0).normal(size=shape)
    values, V = eigen.top_singular_vectors(X, 3)
    _, singular, Vt = np.linalg.svd(X, full_matrices=False)
    same(values, singular[:3] ** 2)
    same(V, Vt[:3].T, up_to_sign=True)


def test_the_longer_tail_points_up_and_a_symmetric_column_follows_the_points():
    Y, points = np.array([[1.0, -1], [1, 0], [-2, 1]]), np.array([[0.0], [1], [2]])
    assert list(eigen.signs(Y, points)) == list(eigen.signs(Y[::-1], points[::-1])) == [-1, -1]
