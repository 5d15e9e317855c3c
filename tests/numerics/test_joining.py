import re

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

import manifold_lab as ml


def clumps(seed):
    """Clumps of uneven sizes and spreads; for odd seeds on a lattice, so that distances tie."""
    rng = np.random.default_rng(seed)
    columns = [2, 3, 9][seed % 3]
    X = np.vstack(
        [
            rng.normal(rng.normal(0, 15, columns), rng.uniform(0.5, 3), (size, columns))
            for size in rng.integers(2, 25, 6)
        ]
    )
    return np.unique(X.round() if seed % 2 else X, axis=0)


def advice(graph):
    with pytest.raises(ml.NeighborhoodError) as error:
        graph.check_connected()
    return float(re.search(r"joins them is (\S+)\. ", str(error.value))[1])


@pytest.mark.parametrize("seed", range(18))
def test_the_advised_k_is_the_least_that_joins_the_pieces(seed):
    X = clumps(seed)
    least = next(k for k in range(1, len(X)) if ml.knn_graph(X, k).n_pieces == 1)
    assert advice(ml.knn_graph(X, 1)) == advice(ml.knn_graph(X, least - 1)) == least


@pytest.mark.parametrize("seed", range(18))
def test_the_advised_radius_is_the_longest_edge_of_the_spanning_tree_rounded_up(seed):
    X = clumps(seed)
    least = minimum_spanning_tree(cdist(X, X)).max()
    for radius in (1e-6, 0.9 * least):
        advised = advice(ml.radius_graph(X, radius))
        assert advised == pytest.approx(least, rel=1e-3)
        assert ml.radius_graph(X, advised).n_pieces == 1
