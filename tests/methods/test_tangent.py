import re

import numpy as np
import pandas as pd
import pytest

import manifold_lab as ml

TANGENT = [ml.ltsa, ml.hessian_lle, ml.modified_lle]


def plain_alignment(graph, d, hessian):
    """A, by one QR decomposition for each patch, as the papers have it."""
    A = np.zeros((len(graph), len(graph)))
    for i in range(len(graph)):
        patch = [i, *graph.neighbors(i)]
        if len(patch) <= d + 1:
            continue
        U = np.linalg.svd(graph.points[patch] - graph.points[patch].mean(axis=0))[0][:, :d]
        squares = [U[:, a] * U[:, b] for a in range(d) for b in range(a, d)]
        Q = np.linalg.qr(np.column_stack([np.ones(len(patch)), U, *squares]), "complete")[0]
        H = Q[:, 1 + d : 1 + d + len(squares)] if hessian else Q[:, 1 + d :]
        A[np.ix_(patch, patch)] += H @ H.T
    return A


@pytest.mark.parametrize("method", [ml.ltsa, ml.hessian_lle])
@pytest.mark.parametrize("case", ["nearest", "radius", "solid"])
def test_tangent_methods_agree_with_a_plain_loop(method, case, sheet, same):
    graph, d = ml.radius_graph(sheet, 0.55) if case == "radius" else ml.knn_graph(sheet), 2
    if case == "solid":
        P = np.random.default_rng(0).random((200, 3)) * [1, 2, 3]
        graph, d = ml.knn_graph(np.hstack([P, np.sin(P @ np.ones((3, 17)) + range(17)) / 9]), 14), 3
    result, A = method(graph, d=d), plain_alignment(graph, d, method is ml.hessian_lle)
    values, V = np.linalg.eigh(A)
    same(result.A.toarray(), A, 1e-9)
    same(result.eigenvalues, values[1 : d + 1])
    same(result.Y, V[:, 1 : d + 1], up_to_sign=True)


@pytest.mark.parametrize("method", TANGENT)
def test_a_annuls_the_constant_and_its_bottom_eigenvectors_are_y(method, sheet, same):
    result = method(sheet)
    assert np.allclose(result.A.sum(axis=1), 0, atol=1e-11)
    same(ml.bottom_eigenvectors(result.A, 2)[1], result.Y)


@pytest.mark.parametrize("method", TANGENT)
def test_a_hole_does_not_bend_the_picture(method):
    data = ml.swiss_hole(1000)
    assert ml.truth_error(method(data, k=10).Y, data.truth) < 0.02


@pytest.mark.parametrize("method", TANGENT)
def test_a_point_in_no_usable_patch_is_refused(method, grid):
    tail = [[-1, 0], [-2, 0], [-3, 0]]
    with pytest.raises(ml.NeighborhoodError, match="not determined"):
        method(ml.radius_graph(np.vstack([grid, tail]), 1.5))
    cured = method(ml.radius_graph(np.vstack([grid, tail]), 3.5))
    assert ml.truth_error(cured.Y, np.vstack([grid, tail])) < 1e-3


def test_hessian_lle_is_not_determined_if_all_patches_are_the_same(sheet):
    with pytest.raises(ml.NeighborhoodError, match="not determined"):
        ml.hessian_lle(sheet[:140], k=139)


def test_loosely_held_points_are_named_by_label_and_larger_neighbourhoods_hold_them():
    X = pd.DataFrame(ml.swiss_roll(1000, seed=14).X, index=np.arange(5000, 6000))
    with pytest.warns(ml.EmbeddingWarning, match="loosely held") as caught:
        frame = ml.ltsa(ml.radius_graph(X, 3.5)).to_frame()
    row = int(re.search(r"row (\d+)", str(caught[0].message))[1])
    assert frame.loc[row].abs().max() > 0.2 > np.abs(ml.ltsa(ml.radius_graph(X, 4.5)).Y).max()


@pytest.mark.parametrize("method", TANGENT)
@pytest.mark.parametrize(("n", "k"), [(300, 2), (300, 3), (1000, 12), (9000, 12), ("random", 16)])
def test_a_helix_unrolls_to_a_line(method, n, k):
    t = np.random.default_rng(0).random(1000) if n == "random" else np.linspace(0, 1, n)
    Y = method(np.c_[np.cos(6 * t), np.sin(6 * t), 3 * t], k=k, d=1).Y
    assert ml.truth_error(Y, t) < 1e-3
