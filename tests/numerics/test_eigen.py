from functools import reduce

import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.spatial.distance import cdist

import manifold_lab as ml
from manifold_lab.numerics import eigen, factor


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


@pytest.fixture
def factored(monkeypatch):
    """The matrices that get factored, which tell the routes apart."""
    seen, splu, banded = [], factor.splu, factor.lapack.dpbtrf

    def spy(M, **options):
        seen.append("A" if abs(M - M.T).max() < 1e-12 else "I − W")
        return splu(M, **options)

    monkeypatch.setattr(factor, "splu", spy)
    monkeypatch.setattr(
        factor.lapack, "dpbtrf", lambda *a, **o: seen.append("band") or banded(*a, **o)
    )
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
        (ml.pure_noise(1300, dimensions=30), 3, []),
    ],
    ids=["dense", "whole spectrum", "band, one vector", "band, many", "sparse", "unfactored"],
)
def test_each_route_agrees_with_a_dense_solver(data, d, route, generalized, factored):
    L = laplacian_of(data, 8)
    assert_bottom(L, d, **({"degrees": L.diagonal()} if generalized else {}))
    assert factored == route


def test_a_wide_graph_with_a_long_tail_is_factored_after_all(factored):
    W = ml.affinities(ml.knn_graph(ml.pure_noise(1200, dimensions=30), 5))
    W = sparse.block_diag([W, sparse.csr_array((600, 600))], format="lil")
    for i in range(1199, 1799):
        W[i, i + 1] = W[i + 1, i] = 1e-3
    assert_bottom(ml.laplacian(W), 2)
    assert factored == ["A"]


@pytest.mark.parametrize("k", [10, 4])
def test_the_factor_is_enough_unless_it_has_several_null_vectors(roll, k, factored):
    graph = ml.knn_graph(roll, k)
    W, groups = ml.reconstruction_weights(graph), len(graph.closed_groups)
    assert (groups == 1) == (k == 10)
    assert_bottom(ml.alignment_matrix(W), groups + 1, factor=sparse.eye_array(1000) - W)
    assert (factored == ["I − W"]) == (groups == 1)


def test_eigenvalues_too_small_for_a_are_found_from_its_factor(factored):
    t = np.linspace(0, 3, 20_000) ** 1.1
    Y = ml.lle(np.column_stack([np.cos(t), np.sin(t)]), k=4, d=1).Y
    assert factored == ["I − W"] and ml.truth_error(Y, t) < 0.01


@pytest.mark.parametrize("ring", [False, True])
@pytest.mark.parametrize(("side", "axes"), [(25, 2), (8, 3), (5, 4), (3, 6)])
def test_a_lattices_repeated_eigenvalues_are_all_found(side, axes, ring):
    W = sparse.eye_array(side, k=1) + ring * sparse.eye_array(side, k=side - 1)
    L = reduce(sparse.kronsum, [ml.laplacian(W + W.T)] * axes)
    for d in (2, axes, 2 * axes + 1):
        assert_bottom(L, d)


def test_null_vectors_are_found_to_rounding_error(sheet):
    assert ml.ltsa(sheet, d=3).eigenvalues.max() < 1e-14


def test_a_matrix_that_does_not_annul_the_constant_is_refused():
    with pytest.raises(ValueError, match="sum to zero"):
        ml.bottom_eigenvectors(sparse.eye_array(5), 2)


@pytest.mark.parametrize("shape", [(200, 5), (300, 200), (40, 500)])
def test_top_singular_vectors_agree_with_the_svd(shape, same):
    X = np.random.default_rng(0).normal(size=shape)
    values, V = eigen.top_singular_vectors(X, 3)
    _, singular, Vt = np.linalg.svd(X, full_matrices=False)
    same(values, singular[:3] ** 2)
    same(V, Vt[:3].T, up_to_sign=True)


@pytest.mark.parametrize("padding", [0, 500])
def test_a_huge_column_does_not_hide_the_others(padding):
    X = np.random.default_rng(0).normal(size=(300, 3)) * [1e9, 8, 1]
    values, _ = eigen.top_singular_vectors(np.pad(X, [(0, 0), (0, padding)]), 4)
    np.testing.assert_allclose(values, [*linalg.svdvals(X) ** 2, 0], rtol=1e-6)


@pytest.mark.parametrize("place", range(4))
def test_nanosecond_times_hide_no_column_wherever_they_stand(place):
    rng = np.random.default_rng(0)
    X, times = rng.normal(size=(300, 3)) * [8, 1, 0], 1e17 * rng.normal(size=300)
    values, _ = eigen.top_singular_vectors(np.insert(X, place, times, axis=1), 4)
    rest = X - np.outer(times, times @ X / (times @ times))
    np.testing.assert_allclose(values[1:], linalg.svdvals(rest) ** 2, rtol=1e-9)


@pytest.mark.parametrize("shape", [(50, 3), (400, 3), (400, 500)])
def test_a_line_has_one_axis_and_no_more(shape):
    rng = np.random.default_rng(0)
    X = np.outer(rng.normal(size=shape[0]), rng.normal(size=shape[1]))
    for values, V in eigen.top_singular_vectors(X, 3), eigen.top_of_distances(cdist(X, X), 3):
        assert values[0] > 0 and not values[1:].any() and not V[:, 1:].any()


@pytest.mark.parametrize("copied", [0, 1000])
@pytest.mark.parametrize("cell", [1, 999999999])
def test_distances_give_the_axes_of_their_points_and_are_only_read(cell, copied, monkeypatch):
    monkeypatch.setattr(eigen, "COPIED", copied)
    X = np.random.default_rng(0).normal(size=(700, 3)) * [3, 2, 1]
    X[5, 0] = cell
    D = cdist(X, X)
    D.flags.writeable = False
    values, V = eigen.top_of_distances(D, 3)
    U, singular, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    np.testing.assert_allclose(values, singular**2, rtol=1e-6)
    np.testing.assert_allclose(np.abs(V), np.abs(U), atol=1e-6)


@pytest.mark.parametrize("n", [60, 400])
def test_a_far_outlier_leaves_the_second_axis_of_distances(n):
    X = np.random.default_rng(0).normal(size=(n, 2))
    X[5, 0] = 1e12
    values, _ = eigen.top_of_distances(cdist(X, X), 2)
    assert values[1] == pytest.approx((n - 1) * np.delete(X[:, 1], 5).var(), rel=1e-2)


def test_the_longer_tail_points_up_and_a_symmetric_column_follows_the_points():
    Y, points = np.array([[1.0, -1], [1, 0], [-2, 1]]), np.array([[0.0], [1], [2]])
    assert list(eigen.signs(Y, points)) == list(eigen.signs(Y[::-1], points[::-1])) == [-1, -1]


@pytest.mark.parametrize("n", [5, 8, 12, 13, 30, 140, 260])
def test_scaling_a_loop_agrees_with_a_full_decomposition_at_every_d(n):
    steps = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    D = np.minimum(steps, n - steps).astype(float)
    exact = np.linalg.eigvalsh(ml.gram_matrix(D))[::-1]
    for d in {2, n // 2, min(9, n - 1), n - 1}:
        values, Y = ml.classical_scaling(D, d)
        assert np.allclose(values, np.maximum(exact[:d], 0), atol=1e-8 * exact[0])
        assert np.array_equal(Y.any(axis=0), exact[:d] > 1e-9 * exact[0])
