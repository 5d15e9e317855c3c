import numpy as np
import pytest
from scipy.spatial.distance import cdist

import manifold_lab as ml


def largest_jump(result, new):
    return np.abs(result.transform(new) - result.Y).max() / np.ptp(result.Y)


def test_a_point_next_to_a_fitted_one_lands_next_to_it(method, sheet):
    result = method(sheet)
    assert largest_jump(result, sheet + 1e-12) < 1e-7
    assert largest_jump(result, sheet + 1e-6) < 1e-3


@pytest.mark.parametrize("method", [ml.isomap, ml.laplacian_eigenmaps])
@pytest.mark.parametrize("kind", ["ties", "radius", "curvature", "cosine", "distances", "pieces"])
def test_that_holds_on_every_kind_of_graph(method, kind, sheet, grid):
    X = {"ties": grid, "pieces": sheet + 30 * (sheet[:, :1] > 0)}.get(kind, sheet + [9, 0, 0])
    graph = {
        "radius": lambda: ml.radius_graph(X, 0.6),
        "curvature": lambda: ml.curvature_graph(X),
        "cosine": lambda: ml.knn_graph(X, metric="cosine"),
        "distances": lambda: ml.knn_graph(distances=cdist(X, X)),
    }.get(kind, lambda: ml.knn_graph(X))()
    new = cdist(X + 1e-8, X) if kind == "distances" else X + 1e-8
    assert largest_jump(ml.embed_pieces(method, graph), new) < 1e-5


def test_ordinary_points_get_the_plain_mixture_of_their_neighbours(sheet, same):
    result, new = ml.laplacian_eigenmaps(sheet), ml.s_curve(100, seed=5).X
    near = cdist(new, sheet).argsort()[:, :12]
    Z = sheet[near] - new[:, None]
    C = Z @ Z.mT
    w = np.linalg.inv(C + 1e-3 * np.einsum("bkk->b", C)[:, None, None] * np.eye(12)).sum(axis=2)
    w /= w.sum(axis=1, keepdims=True)
    same(result.transform(new), np.einsum("bk,bkd->bd", w, result.Y[near]))
