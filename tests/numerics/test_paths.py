import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

import manifold_lab as ml
from manifold_lab.numerics import paths
from manifold_lab.numerics.paths import all_shortest_paths

GRAPHS = {
    "two points": lambda: ml.knn_graph([[0], [1]], 1),
    "chain": lambda: ml.knn_graph(np.arange(100.0)[:, None] ** 2, 1),
    "complete": lambda: ml.knn_graph(ml.s_curve(60), 59),
    "surface": lambda: ml.knn_graph(ml.swiss_roll(600), 8),
    "large K": lambda: ml.knn_graph(ml.swiss_roll(400), 48),
    "ties": lambda: ml.knn_graph(ml.punctured_sphere(400), 4),
    "uneven": lambda: ml.radius_graph(ml.gaussian_bump(400), 1.8),
    "high-dimensional": lambda: ml.knn_graph(ml.pure_noise(700, dimensions=30), 8),
}


@pytest.mark.parametrize("dense", [0, np.inf], ids=["sweeps", "elimination"])
@pytest.mark.parametrize("name", GRAPHS)
def test_both_routes_give_dijkstras_distances(name, dense, monkeypatch):
    monkeypatch.setattr(paths, "DENSE", dense)
    monkeypatch.setattr(paths, "WIDE", np.inf)
    G = GRAPHS[name]().undirected
    D = all_shortest_paths(G)
    np.testing.assert_allclose(D, dijkstra(G), rtol=1e-12)
    assert np.array_equal(D, D.T)


def test_only_graphs_of_high_dimension_are_swept(monkeypatch):
    swept, sweep = [], paths._sweep
    monkeypatch.setattr(paths, "_sweep", lambda D, G: swept.append(len(D)) or sweep(D, G))
    for data in ml.swiss_roll(1000), ml.pure_noise(1200, dimensions=30):
        G = ml.knn_graph(data, 8).undirected
        np.testing.assert_allclose(all_shortest_paths(G)[:9], dijkstra(G, indices=range(9)))
    assert swept == [1200]


def test_edges_that_a_detour_beats_are_not_used():
    G = GRAPHS["surface"]().undirected.copy()
    G.data = np.random.default_rng(0).lognormal(0, 2, G.nnz)
    G = G + G.T
    np.testing.assert_allclose(all_shortest_paths(G), dijkstra(G), rtol=1e-12)
