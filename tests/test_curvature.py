"""The curvature-aware graph, against surfaces whose geometry is known."""

import numpy as np
import pytest

import manifold_lab as ml
from benchmarks.curvature import SHEETS, error

ROLL = ml.swiss_roll(800, seed=3)
GRAPH_METHODS = [
    ml.isomap, ml.landmark_isomap, ml.lle, ml.modified_lle, ml.ltsa, ml.hessian_lle,
    ml.laplacian_eigenmaps, ml.diffusion_map, ml.lpp,
]


@pytest.fixture(scope="module")
def graph():
    return ml.curvature_graph(ROLL.X, 32)


def pairs(edges):
    return set(map(tuple, np.sort(edges).tolist()))


def edges_of(graph):
    return pairs(np.column_stack(graph.undirected.nonzero()))


def rotated(X, m):
    return X @ np.linalg.qr(np.random.default_rng(0).normal(size=(m, X.shape[1])))[0].T


def sphere(n, dimension):
    X = np.random.default_rng(0).normal(size=(n, dimension + 1))
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def test_every_short_circuit_is_cut_and_no_edge_is_invented(graph):
    plain = ml.knn_graph(ROLL.X, 32)
    assert pairs(graph.cut) > pairs(ml.short_circuits(plain, ROLL.truth)) > set()
    assert edges_of(graph) == edges_of(plain) - pairs(graph.cut)


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize(
    "method, k, noise",
    [(ml.isomap, 12, 0), (ml.isomap, 48, 0.5), (ml.ltsa, 12, 0.1), (ml.ltsa, 48, 0.1),
     (ml.modified_lle, 48, 0), (ml.hessian_lle, 24, 0)],
)
def test_sheets_with_close_layers_unroll(sheet, method, k, noise):
    data = SHEETS[sheet](1000, noise, 0)
    assert error(method, ml.curvature_graph(data.X, k), data.truth) < 0.05


def test_lle_does_not_get_worse_as_k_grows():
    small, large = (error(ml.lle, ml.curvature_graph(ROLL.X, k), ROLL.truth) for k in (12, 48))
    assert large < min(small, 0.05)


def test_lengths_are_nearer_the_truth_than_chords_are(graph):
    i, j = graph.lengths.tocoo().coords
    true, chords = (np.linalg.norm(Z[i] - Z[j], axis=1) for Z in (ROLL.truth, ROLL.X))
    assert np.abs(graph.lengths.data - true).mean() < np.abs(chords - true).mean() / 2


def test_unrolled_offsets_keep_distances_better_than_shadows_do(graph):
    neighbors = graph.neighbors(0)
    true = np.linalg.norm(ROLL.truth[neighbors] - ROLL.truth[0], axis=1)
    unrolled = graph.offsets(np.array([0]), neighbors[None])[0]
    shadows = (ROLL.X[neighbors] - ROLL.X[0]) @ graph.tangents[0]
    ours, theirs = (np.abs(np.linalg.norm(Z, axis=1) - true).sum() for Z in (unrolled, shadows))
    assert ours < theirs / 2
    assert np.linalg.matrix_rank(unrolled, tol=1e-9) == 2


def test_tangents_are_orthonormal_and_square_to_the_radius_of_a_sphere():
    X = sphere(1000, 2)
    T = ml.curvature_graph(X).tangents
    assert np.allclose(T.mT @ T, np.eye(2))
    assert np.median(np.linalg.norm(X[:, None] @ T, axis=2)) < 0.05


@pytest.mark.parametrize("dimension, m", [(2, 3), (2, 20), (3, 4)])
def test_a_sphere_has_curvature_one_over_radius_squared(dimension, m):
    graph = ml.curvature_graph(3 * rotated(sphere(1500, dimension), m), 16)
    assert graph.dimension == dimension
    assert np.median(graph.curvature) == pytest.approx(1 / 9, rel=0.15)


def test_bent_sheets_and_the_flat_torus_have_no_curvature_and_a_saddle_has_negative(graph):
    u, v = np.random.default_rng(0).uniform(-np.pi, np.pi, (2, 2000))
    torus = ml.curvature_graph(np.column_stack([np.cos(u), np.sin(u), np.cos(v), np.sin(v)]))
    assert np.median(np.abs(graph.curvature)) < 1e-3
    assert np.median(np.abs(torus.curvature)) < 0.05
    saddle = ml.curvature_graph(np.column_stack([u, v, u * v / 5]))
    exact = -25 / (25 + u**2 + v**2) ** 2
    assert np.median(saddle.curvature / exact) == pytest.approx(1, rel=0.1)


def test_flat_data_and_solids_are_left_as_they_are():
    for dimension in 1, 2, 3:
        X = rotated(np.random.default_rng(0).random((500, dimension)), 3)
        graph = ml.curvature_graph(X, 30)
        assert graph.dimension == dimension and not len(graph.cut)
        assert abs(graph.lengths - ml.knn_graph(X, 30).lengths).max() < 1e-9
        assert np.allclose(graph.curvature, 0)


@pytest.mark.parametrize(
    "X, unit",
    [(ROLL.X * 1e160, 1e160), (ROLL.X * 1e-160, 1e-160), (ROLL.X + 1e8, 1),
     (rotated(ROLL.X, 50), 1), (np.vstack([ROLL.X, ROLL.X[:300]]), 1)],
)
def test_units_place_rotation_and_duplicates_do_not_matter(graph, X, unit):
    other = ml.curvature_graph(X, 32)
    assert np.array_equal(other.cut, graph.cut)
    assert abs(other.lengths / unit - graph.lengths).max() < 1e-5
    assert abs(ml.reconstruction_weights(other) - ml.reconstruction_weights(graph)).max() < 1e-5
    assert unit != 1 or np.allclose(other.curvature, graph.curvature, atol=1e-5)
    assert not np.isnan(other.curvature).any()


@pytest.mark.parametrize("X", [ROLL.X, ml.punctured_sphere(400).X])
def test_row_order_does_not_matter(X):
    order = np.random.default_rng(0).permutation(len(X))
    first, second = ml.curvature_graph(X, 32), ml.curvature_graph(X[order], 32)
    assert abs(second.lengths - first.lengths[order][:, order]).max() < 1e-9


@pytest.mark.parametrize("k", [1, 3, 12, 60])
def test_no_piece_is_ever_split(k):
    rng = np.random.default_rng(0)
    layers = np.column_stack([rng.random((400, 2)), np.arange(400) % 2 * 0.25])
    bursts = ROLL.X[:40].repeat(15, axis=0) + rng.normal(0, 0.01, (600, 3)) * [1, 1, 0]
    for X in layers, bursts, ml.pure_noise(300).X, ml.digits().X[:300], ml.bridged_clusters(400).X:
        plain = ml.knn_graph(X, k)
        graph = ml.curvature_graph(plain)
        assert np.array_equal(graph.pieces, plain.pieces)
        assert np.diff(graph.lengths.indptr).all() and np.isfinite(graph.curvature).all()


@pytest.mark.parametrize("n, m", [(2, 1), (2, 3), (3, 2), (4, 30), (7, 3), (15, 1000)])
def test_tiny_inputs_give_finite_answers(n, m):
    X = np.random.default_rng(0).random((n, m))
    for dimension in None, min(m, 3):
        graph = ml.curvature_graph(X, n - 1, dimension=dimension)
        assert np.isfinite(graph.tangents).all() and np.isfinite(graph.curvature).all()
        assert np.isfinite([ml.isomap(graph, d=1).Y, ml.lle(graph, d=1).Y]).all()


@pytest.mark.parametrize("method", GRAPH_METHODS)
def test_every_graph_method_takes_it_and_transforms_its_own_rows_exactly(graph, method):
    result = method(graph)
    assert np.allclose(result.transform(ROLL.X[:50]), result.Y[:50])


@pytest.mark.parametrize("method", [ml.isomap, ml.ltsa])
def test_new_points_are_not_linked_to_another_layer(graph, method):
    new, result = ml.swiss_roll(300, seed=4), method(graph)
    Y = np.vstack([result.Y, result.transform(new.X)])
    assert ml.truth_error(Y, np.vstack([ROLL.truth, new.truth])) < 0.01


def test_pieces_are_unrolled_one_by_one(graph):
    both = ml.curvature_graph(np.vstack([ROLL.X, ROLL.X + [60, 0, 0]]), 32)
    result = ml.embed_pieces(ml.ltsa, both)
    assert ml.truth_error(result.Y[800:], ROLL.truth) < 0.05
    assert pairs(result.parts[1].graph.cut) == pairs(graph.cut)
    assert np.isfinite(result.transform(ROLL.X + 0.1)).all()


def test_a_radius_graph_is_corrected_too():
    assert error(ml.isomap, ml.curvature_graph(ml.radius_graph(ROLL.X, 9)), ROLL.truth) < 0.01
    empty = ml.curvature_graph(ml.radius_graph(ROLL.X, 1e-6))
    assert empty.n_pieces == 800 and empty.cut.shape == (0, 2) and not empty.curvature.any()


def test_data_that_is_no_surface_keeps_its_patches_whole():
    graph = ml.curvature_graph(ml.digits().X[:600], 40)
    patch = np.array([0]), graph.neighbors(0)[None]
    assert np.array_equal(graph.offsets(*patch), ml.Graph.offsets(graph, *patch))


def test_a_sparse_roll_is_not_taken_for_a_solid():
    roll = ml.swiss_roll(200)
    plain = ml.knn_graph(roll.X)
    graph = ml.curvature_graph(plain)
    assert graph.dimension == 2 and len(ml.short_circuits(plain, roll.truth)) > 50
    assert not len(ml.short_circuits(graph, roll.truth))
    assert error(ml.isomap, graph, roll.truth) < 0.15


@pytest.mark.parametrize("method, k", [(ml.ltsa, 48), (ml.hessian_lle, 48), (ml.modified_lle, 12)])
def test_the_tangent_methods_draw_the_helix_as_a_circle(method, k):
    graph = ml.curvature_graph(ml.toroidal_helix().X, k)
    radii = np.linalg.norm(method(graph).Y, axis=1)
    assert graph.dimension == 1 and radii.std() < 0.05 * radii.mean()


def test_planes_of_wide_data_are_those_of_the_surface(graph):
    noise = np.random.default_rng(1).normal(0, 0.003, (800, 300))
    wide = ml.curvature_graph(rotated(ROLL.X, 300) + noise, 32)
    expected = rotated(np.eye(3), 300).T @ graph.tangents
    assert np.median(np.linalg.svd(expected.mT @ wide.tangents, compute_uv=False)) > 0.999
    assert np.abs(wide.surface.settled - rotated(graph.surface.settled, 300)).max() < 0.1
    assert error(ml.isomap, wide, ROLL.truth) < 0.01


def test_reusing_a_surface_changes_nothing(graph):
    again = ml.curvature_graph(ROLL.X, 32, like=ml.curvature_graph(ROLL.X, 8))
    assert abs(again.lengths - graph.lengths).max() == 0


def test_refusals_name_the_cause(graph):
    for message, call in {
        "span only 2 dimensions": lambda: ml.ltsa(graph, d=3),
        "dimension=4.*from 1 to 3": lambda: ml.curvature_graph(ROLL.X, dimension=4),
        "Omit k": lambda: ml.curvature_graph(ml.knn_graph(ROLL.X), 12),
        "curvature graph already": lambda: ml.curvature_graph(graph),
        "same points": lambda: ml.curvature_graph(ROLL.X[1:], like=graph),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
