"""Inputs that make other implementations fail, or answer wrongly in silence.

The test settings turn any RuntimeWarning, and any EmbeddingWarning not asked for, into a failure.
"""

import re
import tracemalloc
import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

import manifold_lab as ml

TANGENT = [ml.ltsa, ml.hessian_lle, ml.modified_lle]
SCALED = [entry.function for entry in ml.METHODS.values() if entry.keeps_distances]


def run(method, X, **options):
    graph = {"k": 10} if ml.METHODS[method.__name__].takes("k") else {}
    return method(X, **graph | options)


def rotation(columns, into):
    return np.linalg.qr(np.random.default_rng(0).normal(size=(into, columns)))[0].T


@pytest.fixture(scope="module")
def clean(roll):
    return cache(lambda method: run(method, roll))


@pytest.fixture(params=[n for n, m in ml.METHODS.items() if m.takes("k") and not m.takes_pieces])
def joint_method(request):
    """Each method that needs its graph in one piece."""
    return ml.METHODS[request.param].function


@pytest.fixture(scope="module")
def flat():
    return np.random.default_rng(0).random((400, 2)) * [3, 1]


@pytest.mark.parametrize("extra", [np.arange(0, 900, 3), [17] * 25], ids=["30%", "one row"])
def test_repeated_rows_get_the_clean_answer(graph_method, roll, clean, extra):
    rows = np.r_[:1000, extra]
    assert np.array_equal(run(graph_method, roll.X[rows]).Y, clean(graph_method).Y[rows])


def test_equal_rows_are_refused(method):
    with pytest.raises(ValueError, match="All 50 rows of X are equal"):
        method(np.full((50, 3), 0.1))


@pytest.mark.parametrize("method", [*TANGENT, ml.unfold])
def test_a_point_that_is_nobodys_neighbour_is_unrolled_with_the_rest(method, roll):
    edge = roll.X[:, 1].argmax()
    result = run(method, np.vstack([roll.X, roll.X[edge] + [0, 7, 0]]))
    assert 1000 not in result.graph.lengths.indices
    assert ml.truth_error(result.Y, np.vstack([roll.truth, roll.truth[edge] + [0, 7]])) < 0.01


def test_a_far_outlier_is_named_and_gets_the_exact_answer(method, sheet, same):
    X = np.vstack([sheet, [1000, 0, 0]])
    with pytest.warns(ml.EmbeddingWarning, match="row 300") as caught:
        result = run(method, X)
    assert caught[0].filename == __file__
    Y, values = result.Y, result.eigenvalues
    if method in (ml.lle, ml.laplacian_eigenmaps, *TANGENT):
        M = (result.L if method is ml.laplacian_eigenmaps else result.A).toarray()
        assert np.allclose(values, np.linalg.eigvalsh(M)[1:3], atol=1e-13)
        assert np.allclose(M @ Y, Y * values) and np.allclose(Y.T @ Y, np.eye(2))
    elif method is ml.diffusion_map:
        walk = result.W.toarray() / result.degrees[:, None]
        same(values, np.sort(np.linalg.eigvals(walk).real)[-2:-4:-1])
        same(walk @ Y, Y * values)
    elif method in (ml.isomap, ml.mds):
        assert np.allclose(values, np.linalg.eigvalsh(result.B)[:-3:-1])
    assert np.isfinite(Y).all() and np.linalg.matrix_rank(Y) == 2


@pytest.mark.parametrize("normalized", [False, True])
def test_the_heat_kernel_leaves_an_outlier_no_zero_degree(roll, normalized):
    with pytest.warns(ml.EmbeddingWarning, match="row 1000"):
        result = ml.laplacian_eigenmaps([*roll.X, [1000, 0, 0]], sigma=2, normalized=normalized)
    assert result.degrees.min() > 0 and np.isfinite(result.Y).all()


@pytest.mark.parametrize("count", [2, 3])
def test_clumps_are_refused_with_their_sizes_and_the_cure(joint_method, sheet, count):
    X = np.vstack([sheet[: 60 - 10 * i] + 30 * i for i in range(count)])
    with pytest.raises(ml.NeighborhoodError, match=rf"{count} pieces \(sizes 60, 50") as error:
        joint_method(X)
    assert "least K that joins them is 50" in str(error.value)
    assert "embed_pieces" in str(error.value)


def test_tsne_keeps_clumps_apart(sheet):
    Y = ml.tsne(np.vstack([sheet[:60] + 30 * i for i in range(3)])).Y
    i, j = ml.knn_graph(Y, 5).lengths.nonzero()
    assert np.array_equal(i // 60, j // 60)


def test_k_of_one_and_a_tiny_radius_are_refused_with_the_cure(joint_method, sheet):
    with pytest.raises(ml.NeighborhoodError, match="least K that joins"):
        joint_method(sheet, k=1)
    with pytest.raises(ml.NeighborhoodError, match="300 pieces.*least radius that joins"):
        joint_method(ml.radius_graph(sheet, 1e-6))


def test_iris_is_in_two_pieces_until_the_advised_k(joint_method, data_file):
    X = pd.read_csv(data_file("iris.csv")).iloc[:, :4]
    with pytest.raises(ml.NeighborhoodError, match="2 pieces") as error:
        joint_method(X)
    k = int(re.search(r"joins them is (\d+)", str(error.value))[1])
    assert (ml.knn_graph(X, k - 1).n_pieces, ml.knn_graph(X, k).n_pieces) == (2, 1)
    assert ml.embed_pieces(joint_method, X).Y.shape == (150, 2)


@pytest.mark.parametrize("k", [4, 5])
def test_closed_groups_are_refused_or_explained_by_lle(roll, k):
    graph = ml.knn_graph(roll, k)
    M = np.eye(1000) - ml.reconstruction_weights(graph)
    c = len(graph.closed_groups)
    assert c > 1
    if c > 2:
        with pytest.raises(ml.NeighborhoodError, match=f"{c} groups"):
            ml.lle(graph, d=c - 2)
    with pytest.warns(ml.EmbeddingWarning, match=f"{c} groups.*which group"):
        result = ml.lle(graph, d=c - 1)
    assert np.abs(M @ result.Y).max() < 1e-7
    assert ml.truth_error(ml.lle(roll, k=10).Y, roll.truth[:, 0]) < 0.05  # the cure: a larger K


@pytest.mark.parametrize("k", [300, 301, 0, -1, 2.5, True, "12"])
def test_an_impossible_k_is_refused_with_the_range(graph_method, sheet, k):
    with pytest.raises(ValueError, match=f"k={k!r}.*from 1 to 299"):
        graph_method(sheet, k=k)


@pytest.mark.parametrize("d", [0, -1, 1.5, 100, None])
def test_an_impossible_d_is_refused_with_the_range(method, sheet, d):
    with pytest.raises(ValueError, match=f"d={d}.*from 1 to (3|99)"):
        method(sheet[:100], d=d)


@pytest.mark.parametrize("method", [ml.pca, ml.lpp, ml.unfold, *TANGENT])
def test_d_above_the_ambient_dimension_is_refused_where_it_has_no_meaning(method, sheet):
    with pytest.raises(ValueError, match="d=4.*from 1 to 3"):
        method(sheet, d=4)


@pytest.mark.parametrize(("method", "least"), [*zip(TANGENT, [4, 9, 4], strict=True)])
def test_k_too_small_for_d_is_refused_with_the_least(method, least):
    with pytest.raises(ValueError, match=f"K = {least - 1} .*at least {least}"):
        method(ml.pure_noise(50), k=least - 1, d=3)


def test_isomap_on_the_complete_graph_is_pca(sheet, same):
    same(ml.isomap(sheet, k=299).Y, ml.pca(sheet).Y)


@pytest.mark.parametrize("method", [ml.pca, ml.mds, ml.lpp, ml.unfold, *TANGENT])
def test_a_flat_sheet_gives_an_affine_image_of_itself(method, flat):
    Y = run(method, flat @ rotation(2, 3) + 5).Y
    assert ml.truth_error(Y, flat) < (1e-4 if method in (ml.modified_lle, ml.unfold) else 1e-15)
    if method is not ml.lpp:  # whose inner product is weighted by degree
        Q = np.column_stack([np.ones(len(Y)), Y])
        Q /= np.linalg.norm(Q, axis=0)
        assert np.allclose(Q.T @ Q, np.eye(3))


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize("method", [*SCALED, ml.lpp, *TANGENT])
def test_a_line_has_no_second_axis(method, n):
    t = np.arange(n) + np.random.default_rng(0).random(n)
    X = np.outer(t, [0.1, 0.2, 0.3]) + 7
    if method in TANGENT:
        with pytest.raises(ValueError, match="d=2.*span only 1 dimension"):
            run(method, X)
    else:
        result = run(method, X)
        assert not result.Y[:, 1].any() and result.eigenvalues[1] == 0
        assert ml.truth_error(result.Y, t) < 1e-15
        assert not result.transform(X + 0.01)[:, 1].any()


@pytest.mark.parametrize("method", [ml.isomap, ml.landmark_isomap])
def test_columns_are_zero_where_the_eigenvalue_is_not_positive(method):
    angle = 2 * np.pi * np.arange(12) / 12
    result = method(np.column_stack([np.cos(angle), np.sin(angle)]), k=2, d=9)
    positive = np.linalg.eigvalsh(result.B)[:-10:-1] > 1e-9
    assert positive.sum() == 6
    assert np.array_equal(result.Y.any(axis=0), positive)
    assert np.array_equal(result.eigenvalues > 0, positive)


@pytest.mark.parametrize("unit", [1e12, 1e-12, 1e160, 1e-160])
def test_units_do_not_matter(method, unit, roll, clean, same):
    result, expected = run(method, roll.X * unit), clean(method)
    scale, new = unit if method in SCALED else 1, roll.X[:20] + 0.1
    same(result.Y / scale, expected.Y)
    same(result.transform(new * unit) / scale, expected.transform(new))
    if hasattr(expected, "D"):
        same(result.D[::50] / unit, expected.D[::50], 1e-12)


@pytest.mark.parametrize("columns", [3, 50])
def test_a_far_origin_does_not_matter(method, columns, roll, clean, same):
    X = roll.X @ rotation(3, columns) + 1e8
    result = run(method, X)
    same(result.Y, clean(method).Y, 1e-4)
    new = roll.X[:20] + 0.1
    same(result.transform(new @ rotation(3, columns) + 1e8), clean(method).transform(new), 1e-4)


@pytest.mark.parametrize("method", [ml.pca, ml.mds, ml.lpp])
def test_rounding_far_from_the_origin_is_no_axis(method):
    X = np.outer(np.arange(100) + np.random.default_rng(0).random(100), [0.1, 0.2, 0.3]) + 1e8
    assert not run(method, X).Y[:, 1].any()


@pytest.mark.parametrize("method", [ml.pca, ml.mds, ml.lpp])
def test_a_huge_column_does_not_hide_the_small_ones(method, same):
    X = np.random.default_rng(0).normal([5e9, 70, 2.5], [1e9, 8, 1], (500, 3))
    result = run(method, X, d=3)
    assert ml.truth_error(result.Y / result.Y.std(axis=0), X / X.std(axis=0)) < 1e-9
    if method is not ml.lpp:
        same(result.Y.std(axis=0) / X.std(axis=0), np.ones(3), 0.01)


@pytest.mark.parametrize("cell", [999_999_999, 1e12])
@pytest.mark.parametrize("method", [ml.pca, ml.mds, ml.isomap, ml.landmark_isomap])
def test_one_huge_cell_takes_one_axis_and_leaves_the_next(method, cell, roll, same):
    with pytest.warns(ml.EmbeddingWarning, match="row 1000"):
        result = run(method, np.vstack([roll.X, [cell, 10, 0]]))
    # In the limit, the second axis is the roll's first, once the way to the outlier is taken out.
    if method in (ml.pca, ml.mds):
        D, way = cdist(roll.X, roll.X), roll.X[:, 0]
    else:
        D = ml.geodesic_distances(result.graph)
        way = D[1000, :1000] - D[1000, 0]
    way = way - way.mean()
    B = ml.gram_matrix(D[:1000, :1000]) - np.outer(way, way)
    values, V = linalg.eigh(B, subset_by_index=[999, 999])
    expected, Y = V * np.sqrt(values), result.Y[:1000, 1:]
    tolerance = 0.1 if method is ml.landmark_isomap else 1e-3
    same(Y, expected, tolerance, up_to_sign=True)
    same(result.transform(roll.X[:50] + 1e-3)[:, 1:], Y[:50], 1e-3)


def test_a_huge_constant_column_changes_nothing(method, sheet, same):
    result, plain = run(method, np.c_[sheet, np.full(300, 1.7e18)]), run(method, sheet)
    same(result.Y, plain.Y, 1e-5)
    new = sheet[:9] + 0.05
    same(result.transform(np.c_[new, np.full(9, 1.7e18)]), plain.transform(new), 1e-5)


@pytest.mark.parametrize("method", TANGENT)
def test_sparse_binary_rows_are_refused_with_a_cure_that_works(method):
    X = (np.random.default_rng(0).random((300, 600)).argsort() < 3).astype(float)
    with pytest.raises(ml.NeighborhoodError, match="tied.*noise"):
        method(X)
    noise = np.random.default_rng(0).normal(0, 1e-3, X.shape)
    with warnings.catch_warnings(action="ignore", category=ml.EmbeddingWarning):
        assert np.linalg.matrix_rank(method(X + noise).Y) == 2


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_narrow_types_give_the_same_as_float64(method, dtype):
    X = (255 * ml.moving_disk(150).X).astype(dtype)
    assert np.array_equal(run(method, X).Y, run(method, X.astype(float)).Y)


@pytest.mark.parametrize("columns", [2, 3, 20])
@pytest.mark.parametrize("rule", [{"k": 3}, {"k": 10}, {"radius": 2}])
def test_a_grid_has_one_graph_in_any_order_or_rotation(grid, columns, rule):
    build = ml.knn_graph if "k" in rule else ml.radius_graph
    order = np.random.default_rng(0).permutation(900)
    moved = build(grid[order] @ rotation(2, columns) + 100, **rule).lengths.sign()
    assert (moved != build(grid, **rule).lengths.sign()[order][:, order]).nnz == 0


def test_order_rotation_and_a_second_run_change_nothing(method, roll, clean, same):
    order, Y = np.random.default_rng(0).permutation(1000), clean(method).Y
    same(run(method, roll.X).Y, Y, 0)
    same(run(method, roll.X[order]).Y, Y[order])
    same(run(method, roll.X @ rotation(3, 3)).Y, Y)


def test_equal_eigenvalues_leave_only_a_rotation_free(method, grid, same_span):
    X = grid[(grid < 15).all(axis=1)]
    order = np.random.default_rng(0).permutation(len(X))
    same_span(run(method, X[order]).Y, run(method, X).Y[order], 1e-5)


def test_the_training_rows_transform_to_exactly_y(method, roll, clean):
    assert np.array_equal(clean(method).transform(roll.X), clean(method).Y)


def test_more_features_than_points_give_finite_output(method):
    X = np.random.default_rng(0).normal(size=(40, 500))
    result = run(method, X)
    assert np.linalg.matrix_rank(result.Y) == 2 and np.isfinite(result.transform(X + 0.1)).all()


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, 1], [2, np.nan], [np.nan, 3]], "Row 1, column 1 of X is nan"),
        ([[0, 1], [2, 3], [-np.inf, 3]], "Row 2, column 0 of X is -inf"),
        ([[0, 1], [2, "a"]], "Row 1, column 1 of X is 'a'"),
        ([[0, 1], [2, 1j]], "Row 1, column 1 of X is 1j"),
        (pd.DataFrame({"x": [0, 1], "kind": ["a", "b"]}), "Row 0, column 'kind'"),
        (pd.DataFrame({"x": [0, 1], "y": pd.array([1, None])}), "Row 1, column 'y'"),
        (np.ma.masked_equal([[0, 1], [2, 3]], 2), "Row 1, column 0"),
        ([[0, 1], [2]], "Row 1 of X has 1 values"),
        (np.arange(20), r"shape \(20,\)"),
        (np.ones((20, 4, 4)), r"shape \(20, 4, 4\).*reshape"),
        (np.empty((0, 3)), r"shape \(0, 3\)"),
        (sparse.eye_array(20, 30), "toarray"),
        (sparse.eye_array(20, k=1), "neighbour matrix"),
        (np.abs(np.arange(20) - np.arange(20)[:, None]), "table of distances"),
        ("points.csv", "table of numbers; got str"),
    ],
)
def test_what_is_no_table_of_numbers_is_refused_at_its_first_fault(method, X, message):
    with pytest.raises(ValueError, match=message):
        method(X)


def test_a_dense_matrix_past_the_limit_is_refused_before_it_is_allocated():
    X = ml.s_curve(20_001).X
    graph = ml.knn_graph(X, 8)
    calls = [
        lambda: ml.isomap(graph),
        lambda: ml.geodesic_distances(graph),
        lambda: ml.isomap(X),
        lambda: ml.kernel_pca(X),
        lambda: ml.mds(X).D,
        lambda: ml.mds(distances=np.broadcast_to(np.uint8(1), (20_001, 20_001))),
    ]
    tracemalloc.start()
    try:
        for call in calls:
            with pytest.raises(ValueError, match="3.2 GB.*20,000.*landmark_isomap"):
                call()
        assert tracemalloc.get_traced_memory()[1] < 1e8
    finally:
        tracemalloc.stop()
    result = ml.landmark_isomap(graph, landmarks=5)
    assert np.allclose(result.D[:, 0], dijkstra(graph.undirected, indices=result.landmarks[0]))
