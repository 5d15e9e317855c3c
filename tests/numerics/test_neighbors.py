import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

import manifold_lab as ml
from manifold_lab.numerics import neighbors
from manifold_lab.numerics.neighbors import search


def brute_force(points, queries=None, k=0, radius=0.0):
    D = cdist(points if queries is None else queries, points)
    if queries is None:
        np.fill_diagonal(D, np.inf)
    reach = np.sort(D)[:, [k - 1]] if k else radius
    return np.where(D <= reach * (1 + 1e-9), D, 0)


def cloud(kind, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, columns))
    if kind == "ties":
        return np.unique(rng.integers(0, 2 + 15 // columns, X.shape), axis=0) * 0.1
    if kind == "far clumps":  # single precision cannot tell the points of a clump apart
        X[:200] += 1e7
    if kind == "outlier":
        X[0] = 1e9
    if kind == "two levels":
        X[:, 0] += 1000 * rng.integers(0, 2, len(X))
    if kind == "two dates":  # their rounding is far wider than any gap in the other columns
        X = np.column_stack([X, rng.choice([1.7e18, 1.8e18], len(X))])
    return X


@pytest.mark.parametrize("columns", [1, 3, 7, 40, 300])  # a tree up to 6, then matrix products
@pytest.mark.parametrize("kind", ["plain", "ties", "far clumps", "outlier", "two levels"])
def test_search_agrees_with_brute_force(kind, columns):
    X = cloud(kind, columns)
    radius = np.quantile(cdist(X, X), 0.15, method="nearest")
    for rule in [{"k": 1}, {"k": 9}, {"k": len(X) - 1}, {"radius": radius}]:
        for queries in [None, X[5:25] + 0.037]:
            found = search(X, queries, **rule).toarray()
            np.testing.assert_allclose(found, brute_force(X, queries, **rule), rtol=1e-12)


@pytest.mark.parametrize("columns", [2, 20])
def test_a_query_keeps_its_edge_to_a_point_that_it_equals(columns):
    X = cloud("plain", columns)
    assert list(search(X, X[:5], k=1).indices) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("rule", [{"k": 6}, {"radius": 1.5}])
def test_a_large_search_is_split_into_regions_and_loses_no_neighbour(rule):
    flat = ml.swiss_roll(2100, noise=0.1).X
    X = flat @ np.linalg.qr(np.random.default_rng(0).normal(size=(30, 3)))[0].T
    regions = list(neighbors._regions(X, X, rule.get("k", 0), rule.get("radius", 0)))
    assert len(regions) > 1 and max(len(columns) for _, columns in regions) < len(X)
    found, expected = search(X, **rule), search(flat, **rule)
    assert found.nnz == expected.nnz and abs(found - expected).max() < 1e-12


def test_regions_lose_no_neighbour_in_data_that_their_projection_flattens():
    X = np.random.default_rng(0).normal(size=(3000, 8)) * np.linspace(1, 0.5, 8)
    expected = KDTree(X).query(X[::20], 4)[1][:, 1:]
    assert np.array_equal(search(X, k=3).indices.reshape(-1, 3)[::20], np.sort(expected))


@pytest.mark.parametrize("columns", [3, 40])
@pytest.mark.parametrize("constant", [1e9, 1.7e18, 1e300])
def test_a_constant_column_changes_nothing(columns, constant):
    X = cloud("plain", columns)
    found = search(np.column_stack([X, np.full(len(X), constant)]), k=9)
    assert np.array_equal(found.toarray(), search(X, k=9).toarray())


@pytest.mark.parametrize("columns", [3, 40])
def test_a_huge_column_of_few_values_does_not_tie_everything(columns):
    assert search(cloud("two dates", columns), k=9).nnz < 9.1 * 400


@pytest.mark.parametrize("kind", ["outlier", "two levels", "far clumps", "wide"])
def test_awkward_data_is_not_measured_pair_by_pair(kind, monkeypatch):
    measured, distances = [], neighbors.distances
    monkeypatch.setattr(
        neighbors, "distances", lambda *a: measured.append(len(a[1])) or distances(*a)
    )
    X = cloud(kind, 6000 if kind == "wide" else 100)
    assert search(X, k=5).nnz >= 5 * len(X)
    assert sum(measured) < 15 * len(X)


@pytest.mark.parametrize("p", [1, np.inf])
def test_other_norms_agree_with_brute_force(p):
    X = cloud("ties", 4)
    D = cdist(X, X, "minkowski", p=p) + np.diag(np.full(len(X), np.inf))
    expected = np.where(D <= np.sort(D)[:, [4]] * (1 + 1e-9), D, 0)
    np.testing.assert_allclose(search(X, k=5, p=p).toarray(), expected)


@pytest.mark.parametrize(
    ("X", "rule"), [(np.eye(300), {"k": 3}), (cloud("plain", 3)[:300], {"radius": 100})]
)
def test_a_search_stops_once_it_has_too_many_edges(X, rule):
    assert search(X, **rule, max_edges=300 * 299).nnz == 300 * 299
    with pytest.raises(neighbors.TooManyEdges):
        search(X, **rule, max_edges=300 * 299 - 1)
