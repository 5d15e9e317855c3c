import numpy as np
import pytest
from scipy import linalg
from scipy.spatial.distance import cdist
from sklearn.manifold import SpectralEmbedding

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
