import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra
from sklearn.manifold import Isomap

import manifold_lab as ml


@pytest.mark.parametrize("radius", [None, 0.7])
def test_isomap_and_its_new_points_agree_with_scikit_learn(sheet, radius, same):
    new = ml.s_curve(40, seed=5).X
    ours = ml.isomap(ml.radius_graph(sheet, radius) if radius else ml.knn_graph(sheet, 10), d=3)
    theirs = Isomap(
        n_neighbors=None if radius else 10, radius=radius, n_components=3, eigen_solver="dense"
    ).fit(sheet)
    same(ours.D, theirs.dist_matrix_, 1e-12)
    same(ours.eigenvalues, theirs.kernel_pca_.eigenvalues_)
    expected = np.vstack([theirs.embedding_, theirs.transform(new)])
    same(np.vstack([ours.Y, ours.transform(new)]), expected, up_to_sign=True)


def test_the_public_steps_give_what_isomap_holds(sheet, same):
    result, D = ml.isomap(sheet), ml.geodesic_distances(ml.knn_graph(sheet))
    eigenvalues, Y = ml.classical_scaling(D, 2)
    same(D, result.D, 0)
    same(ml.gram_matrix(D), result.B, 0)
    same(Y, result.Y, 0)
    same(result.B @ Y, Y * eigenvalues)


def test_a_shortest_path_follows_edges_and_has_the_geodesic_length(sheet):
    result = ml.isomap(sheet)
    path = ml.shortest_path(result.graph, 3, 200)
    steps = result.graph.undirected[path[:-1], path[1:]]
    assert (path[0], path[-1]) == (3, 200) and steps.all()
    assert steps.sum() == pytest.approx(result.D[3, 200])


def test_landmark_isomap_with_every_point_a_landmark_is_isomap(sheet, same):
    ours, exact = ml.landmark_isomap(sheet, landmarks=300), ml.isomap(sheet)
    same(ours.Y, exact.Y)
    same(ours.eigenvalues, exact.eigenvalues)
    same(ours.transform(sheet[:9] + 0.01), exact.transform(sheet[:9] + 0.01))


def test_landmark_isomap_follows_de_silva_and_tenenbaums_formula(sheet, same):
    result = ml.landmark_isomap(sheet, landmarks=20)
    D = dijkstra(result.graph.undirected, indices=result.landmarks).T
    values, V = np.linalg.eigh(result.B)
    Y = -0.5 * D**2 @ (V[:, -2:] / np.sqrt(values[-2:]))
    U, singular, _ = np.linalg.svd(Y - Y.mean(axis=0), full_matrices=False)
    same(result.D, D)
    same(result.Y, U * singular, up_to_sign=True)


def test_too_few_landmarks_are_refused(sheet):
    with pytest.raises(ValueError, match="landmarks=2.*from 3"):
        ml.landmark_isomap(sheet, landmarks=2)


@pytest.mark.parametrize("d", [10, 20])
def test_spare_axes_of_landmark_isomap_do_not_magnify_errors(d):
    t = np.linspace(0, 6.28, 800)
    ring = np.column_stack([np.cos(t), np.sin(t)])
    for graph in ml.knn_graph(ring), ml.curvature_graph(ring[:600:4], 4):
        spreads = [f(graph, d=d).Y.std(axis=0)[:2] for f in (ml.landmark_isomap, ml.isomap)]
        assert np.allclose(*spreads, atol=0.02)
