import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import manifold_lab as ml
from manifold_lab.methods.tsne import gradient, rank_affinities


@pytest.fixture(scope="module")
def digits():
    return ml.digits().X[:600]


@pytest.fixture(scope="module")
def result(digits):
    return ml.tsne(digits)


def similarities(Y):
    return 1 / (1 + cdist(Y, Y, "sqeuclidean")) - np.eye(len(Y))


def cost(W, Y, attraction):
    q = similarities(Y)
    return -attraction * (W * np.log(q + np.eye(len(Y)))).sum() + np.log(q.sum())


@pytest.mark.parametrize(
    ("d", "size", "attraction"), [(1, 1, 1), (2, 0.1, 100), (2, 30, 1), (3, 5, 4)]
)
def test_the_gradient_is_the_plain_dense_one(sheet, same, d, size, attraction):
    W = rank_affinities(ml.knn_graph(sheet))
    Y = size * np.random.default_rng(0).normal(size=(300, d))
    q = similarities(Y)
    forces = (attraction * W.toarray() - q / q.sum()) * q
    slope = gradient(W, Y, attraction)[0]
    same(slope, (forces[..., None] * (Y[:, None] - Y)).sum(axis=1), 1e-3)
    step = 1e-5 * size * slope / np.abs(slope).max()
    rise = cost(W.toarray(), Y + step, attraction) - cost(W.toarray(), Y - step, attraction)
    assert np.isclose(rise / 2, 4 * (slope * step).sum(), rtol=1e-3, atol=0)


def test_affinities_are_symmetric_shares_on_the_edges(result):
    W = result.W.toarray()
    assert np.array_equal(W, W.T) and np.isclose(W.sum(), 1)
    assert np.array_equal(W > 0, result.graph.undirected.toarray() > 0)


def test_the_path_runs_downhill_from_eigenmaps_to_y(sheet):
    result = ml.tsne(sheet)
    assert ml.truth_error(result.path[0], ml.laplacian_eigenmaps(sheet).Y) < 0.02
    assert np.array_equal(result.path[-1], result.Y)
    costs = [cost(result.W.toarray(), Y, 1) for Y in result.path[[0, 40, 100, -1]]]
    assert (np.diff(costs) < 0).all()


def test_it_keeps_as_many_neighbours_as_scikit_learn(digits, result):
    from sklearn.manifold import TSNE

    theirs = TSNE(random_state=0).fit_transform(digits)
    assert ml.neighbors_kept(digits, result.Y) >= ml.neighbors_kept(digits, theirs)


@pytest.mark.parametrize("data", [ml.s_curve(400), ml.moving_disk(300), ml.pure_noise(300)],
                         ids=lambda data: data.name)
def test_attraction_leads_to_eigenmaps_and_never_to_a_line(data):
    for attraction in 30, 60, 100, 1000:
        result = ml.tsne(data, attraction=attraction)
        wide, narrow = np.linalg.svd(result.Y)[1]
        assert narrow > wide / 2
    modes = ml.bottom_eigenvectors(ml.laplacian(result.W), degrees=result.W.sum(axis=1))[1]
    assert ml.truth_error(result.Y, modes) < 0.02


def test_distances_alone_give_the_picture_of_their_points(sheet):
    assert np.array_equal(ml.tsne(ml.knn_graph(distances=pdist(sheet))).Y, ml.tsne(sheet).Y)


@pytest.mark.parametrize(
    "build",
    [ml.curvature_graph, lambda X: ml.knn_graph(X, 2), lambda X: ml.radius_graph(X, 0.3),
     lambda X: ml.knn_graph(X + 3, metric="cosine")],
    ids=["curvature", "many pieces", "lone points", "cosine"],
)
def test_on_any_graph_the_edges_come_out_short(build, sheet):
    graph = build(sheet)
    Y, (i, j) = ml.tsne(graph).Y, graph.lengths.tocoo().coords
    assert np.linalg.norm(Y[i] - Y[j], axis=1).mean() < 0.15 * np.median(pdist(Y))
    assert np.abs(Y).max() < 10 * np.median(pdist(Y))


@pytest.mark.parametrize("attraction", [1, 100])
@pytest.mark.parametrize(("n", "k"), [(3, 1), (3, 2), (5, 2), (20, 19)])
def test_tiny_and_complete_graphs_give_a_finite_picture(sheet, n, k, attraction):
    Y = ml.tsne(sheet[:n], k, attraction=attraction).Y
    assert np.abs(Y).max() < 1e4 and np.linalg.matrix_rank(Y) == 2


def test_new_digits_land_among_their_own(result):
    data = ml.digits()
    nearest = cdist(result.transform(data.X[600:900]), result.Y).argmin(axis=1)
    assert np.mean(data.color[nearest] == data.color[600:900]) > 0.85


def test_too_many_points_are_refused_with_the_libraries_that_take_them(sheet):
    with pytest.raises(ml.Refusal, match="10,000.*10,001.*openTSNE, scikit-learn"):
        ml.tsne(ml.s_curve(10_001))
    assert len(ml.tsne(np.tile(sheet[:50], (201, 1))).Y) == 10_050  # copies do not count


@pytest.mark.parametrize("attraction", [0, 0.5, np.nan, np.inf, "4"])
def test_an_attraction_with_no_least_cost_is_refused(sheet, attraction):
    with pytest.raises(ml.Refusal, match="attraction=.*at least 1"):
        ml.tsne(sheet, attraction=attraction)
