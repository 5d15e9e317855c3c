import numpy as np
import pytest
from scipy import linalg, optimize
from scipy.spatial.distance import cdist
from sklearn.manifold import SpectralEmbedding
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import manifold_lab as ml


def plain_affinities(X, sigma):
    D = cdist(X, X)
    near = (D > 0) & (D <= np.sort(D)[:, [12]])
    return (near | near.T) * (np.exp(-(D**2) / (2 * sigma**2)) if sigma else 1.0)


@pytest.mark.parametrize("sigma", [None, 0.4])
def test_eigenmaps_solves_the_plain_laplacians_problem(sheet, sigma, same):
    result, W = ml.laplacian_eigenmaps(sheet, sigma=sigma), plain_affinities(sheet, sigma)
    values, V = np.linalg.eigh(np.diag(W.sum(axis=1)) - W)
    same(result.W.toarray(), W, 1e-12)
    same(result.degrees, W.sum(axis=1))
    same(result.eigenvalues, values[1:3])
    same(result.Y, V[:, 1:3], up_to_sign=True)
    assert np.allclose(result.L.sum(axis=1), 0, atol=1e-12)


@pytest.mark.parametrize("sigma", [None, 0.4])
def test_normalized_eigenmaps_agrees_with_scikit_learn(sheet, sigma, same):
    result = ml.laplacian_eigenmaps(sheet, sigma=sigma, normalized=True)
    theirs = SpectralEmbedding(affinity="precomputed", random_state=0)
    same(result.Y, theirs.fit_transform(result.W.toarray()), up_to_sign=True)


def test_the_public_steps_give_what_eigenmaps_holds(sheet, same):
    result, L = ml.laplacian_eigenmaps(sheet), ml.laplacian(ml.affinities(ml.knn_graph(sheet)))
    same(L.toarray(), result.L.toarray(), 0)
    same(ml.bottom_eigenvectors(L, 2)[1], result.Y, 0)


@pytest.mark.parametrize("options", [{}, {"alpha": 0, "t": 0}, {"alpha": 0.5, "t": 30}])
def test_a_diffusion_map_holds_the_eigenvectors_of_the_walk(sheet, options, same):
    result = ml.diffusion_map(sheet, **options)
    W = plain_affinities(sheet, np.median(np.sort(cdist(sheet, sheet))[:, 12]))
    W /= np.outer(W.sum(axis=1), W.sum(axis=1)) ** options.get("alpha", 1)
    values, V = np.linalg.eig(W / W.sum(axis=1, keepdims=True))
    top = np.argsort(-values.real)[1:3]
    values, V = values[top].real, V[:, top].real
    V /= np.sqrt(W.sum(axis=1) @ V**2)
    same(result.eigenvalues, values)
    same(result.Y, V * values ** options.get("t", 1), up_to_sign=True)


@pytest.mark.parametrize("sigma", [None, 0.4])
def test_lpp_solves_he_and_niyogis_problem(sheet, sigma, same):
    result, W = ml.lpp(sheet, sigma=sigma), plain_affinities(sheet, sigma)
    degrees = W.sum(axis=1)
    Z = sheet - degrees @ sheet / degrees.sum()
    values, V = linalg.eigh(Z.T @ (np.diag(degrees) - W) @ Z, Z.T * degrees @ Z)
    same(result.eigenvalues, values[:2])
    same(result.axes, V[:, :2], up_to_sign=True)
    same(result.Y, Z @ result.axes)


@pytest.mark.parametrize("method", [ml.laplacian_eigenmaps, ml.diffusion_map, ml.lpp])
def test_a_heat_kernel_that_leaves_no_weight_is_refused(method, sheet):
    with pytest.raises(ml.NeighborhoodError, match="sigma=0.001.*median edge"):
        method(sheet, sigma=0.001)
    for cure in (np.median(ml.knn_graph(sheet).undirected.data), "local"):
        assert method(sheet, sigma=cure).degrees.min() > 0.01
    with pytest.raises(ValueError, match="sigma='auto'.*local"):
        method(sheet, sigma="auto")


@pytest.mark.parametrize("radius", [None, 5])
def test_local_widths_give_every_point_the_same_total(radius, same):
    X = np.random.default_rng(0).normal(size=(100, 10))
    graph = ml.radius_graph(X, radius) if radius else ml.knn_graph(X, 6)
    P = np.zeros((100, 100))
    for i in range(100):
        gaps = cdist(X[[i]], X[graph.neighbors(i)])[0]
        gaps -= gaps[0]
        sigma = optimize.brentq(lambda s, g: np.exp(-g / s).sum() - 2.3, 1e-9, 1e9, args=gaps)
        P[i, graph.neighbors(i)] = np.exp(-gaps / max(sigma, 0.05 * gaps[-1]))
    same(ml.affinities(graph, "local").toarray(), P + P.T - P * P.T, 1e-9)


@pytest.mark.parametrize("k", [2, 4, 12])
def test_local_widths_do_not_magnify_the_rounding_in_ties(grid, k, same):
    W, moved = (ml.affinities(ml.knn_graph(X, k), "local") for X in (grid, grid * 1e160 / 3))
    same(moved.toarray(), W.toarray(), 1e-9)
    assert W.data.min() > 1e-9


def test_local_widths_keep_the_usps_digits_apart_at_a_large_k(data_file):
    data_file("zip.train.gz"), data_file("zip.test.gz")
    digits = ml.usps()
    Y = ml.laplacian_eigenmaps(digits, 25, 10, sigma="local", normalized=True).Y
    folds = PredefinedSplit(np.random.default_rng(0).permutation(len(Y)) % 10)
    assert cross_val_score(KNeighborsClassifier(5), Y, digits.color, cv=folds).mean() >= 0.957
