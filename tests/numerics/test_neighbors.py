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
    return X


@pytest.mark.parametrize("columns", [1, 3, 7, 40])  # a tree up to 6, then matrix products
@pytest.mark.parametrize("kind", ["plain", "ties", "far clumps", "outlier"])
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


@pytest.mark.parametrize("rule", [{"k": 6}, {"radius": 0.7}])
def test_a_large_search_is_split_into_regions_and_loses_no_neighbour(rule):
    flat = ml.swiss_roll(10_100, noise=0.1).X
    X = flat @ np.linalg.qr(np.random.default_rng(0).normal(size=(9, 3)))[0].T
    regions = list(neighbors._regions(X, X, rule.get("k", 0), rule.get("radius", 0)))
    assert len(regions) > 1 and max(len(columns) for _, columns in regions) < len(X)
    found, expected = search(X, **rule), search(flat, **rule)
    assert found.nnz == expected.nnz and abs(found - expected).max() < 1e-12


def test_regions_lose_no_neighbour_in_data_that_their_projection_flattens():
    X = np.random.default_rng(0).normal(size=(10_100, 8))
    expected = KDTree(X).query(X[::20], 4)[1][:, 1:]
    assert np.array_equal(search(X, k=3).indices.reshape(-1, 3)[::20], np.sort(expected))
