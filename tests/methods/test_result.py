"""What holds for the result of every method."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import manifold_lab as ml

BY_DISTANCES = [ml.isomap, ml.landmark_isomap, ml.laplacian_eigenmaps, ml.diffusion_map]


@pytest.fixture(scope="module")
def table(sheet):
    return pd.DataFrame(sheet * [1, 20, 300], [f"r{i}" for i in range(300)], ["a", "b", "c"])


def test_a_result_has_an_eigenvalue_for_each_column_and_a_short_summary(method, sheet):
    result = method(sheet)
    assert result.Y.shape == (300, 2) and result.eigenvalues.shape == (2,)
    assert "300 points in d = 2" in repr(result) and len(repr(result)) < 200


def test_x_may_be_a_list_a_table_or_a_dataset(method, sheet):
    X = (1000 * sheet[:100]).round()
    frame = pd.DataFrame(X).astype({0: "Int64", 1: "Float64", 2: "category"})
    for form in (X.tolist(), frame, ml.Dataset(X), np.asfortranarray(X)):
        assert np.array_equal(method(form).Y, method(X).Y)


def test_new_points_land_where_their_true_coordinates_say(graph_method):
    data = ml.s_curve(700)
    result = graph_method(data.X[100:], k=10)
    nearest = np.linalg.norm(data.truth[:100, None] - data.truth[100:], axis=2).argmin(axis=1)
    miss = np.abs(result.transform(data.X[:100]) - result.Y[nearest])
    assert (miss.mean(axis=0) < 0.05 * np.ptp(result.Y, axis=0)).all()


def test_a_new_point_does_not_depend_on_the_others_placed_with_it(method, sheet, same):
    result, new = method(sheet), sheet[:20] + 0.03
    same(result.transform(new[7:8]), result.transform(new)[7:8], 1e-9)


def test_new_points_need_the_columns_of_the_old(method, sheet):
    result = method(sheet[:100])
    with pytest.raises(ValueError, match="2 columns.*needs 3"):
        result.transform(sheet[:, :2])
    with pytest.raises(ValueError, match=r"reshape\(1, -1\)"):
        result.transform(sheet[0])


def test_every_graph_method_works_on_a_radius_graph(graph_method):
    data = ml.s_curve(600)
    result = graph_method(ml.radius_graph(data, 0.5))
    assert np.ptp(np.diff(result.graph.lengths.indptr)) > 10
    if graph_method not in (ml.lpp, ml.tsne):  # no projection unrolls an S; t-SNE bends it
        assert ml.truth_error(result.Y, data.truth[:, 0]) < 0.05
    assert np.array_equal(result.transform(data), result.Y)
    assert np.isfinite(result.transform([[9, 9, 9]])).all()


@pytest.mark.parametrize("method", [ml.isomap, ml.lle, ml.laplacian_eigenmaps, ml.lpp, ml.pca])
def test_a_larger_d_only_adds_columns(method, sheet, same):
    same(method(sheet, d=3).Y[:, :2], method(sheet, d=2).Y)


@pytest.mark.parametrize("n", [2, 3, 4, 7])
def test_the_smallest_data_gets_an_answer_or_a_reason(graph_method, sheet, n):
    for k in range(1, n):
        for d in range(1, n):
            try:
                Y = graph_method(np.cumsum(sheet[:n] ** 2, axis=0), k=k, d=d).Y
            except ml.NeighborhoodError:
                continue
            except ValueError as error:
                assert d > 3 and "from 1 to 3" in str(error)
            except ml.EmbeddingWarning as warning:
                assert "groups of points" in str(warning)
            else:
                assert Y.shape == (n, d) and np.isfinite(Y).all()


def test_a_result_joins_its_table_and_reads_new_rows_as_it_read_the_old(method, table, same):
    gappy = table.copy()
    gappy.loc["r3", "b"] = np.nan
    with pytest.warns(ml.EmbeddingWarning):
        result = method(ml.Dataset.from_table(gappy))
    frame = result.to_frame()
    assert list(frame.columns) == ["y1", "y2"] and frame.index.equals(table.index.drop("r3"))
    assert np.array_equal(frame, result.Y) and not np.shares_memory(frame.to_numpy(), result.Y)
    same(result.transform(table.loc[["r9", "r5"], ::-1]), frame.loc[["r9", "r5"]].to_numpy(), 1e-9)


def test_pieces_and_distances_keep_their_labels(table, sheet):
    D = pd.DataFrame(cdist(sheet, sheet), table.index, table.index)
    pieces = ml.embed_pieces(ml.lle, pd.DataFrame(sheet + 30 * (sheet[:, :1] > 0), table.index))
    for result in (ml.mds(distances=D), ml.isomap(ml.knn_graph(distances=D))):
        assert result.to_frame().index.equals(table.index)
        assert np.array_equal(result.transform(D.iloc[:5, ::-1]), result.Y[:5])
    assert pieces.to_frame().index.equals(table.index)
    assert pieces.parts[1].to_frame().index.equals(table.index[pieces.members[1]])


def test_an_array_has_its_row_numbers_as_labels():
    assert list(ml.Embedding(np.eye(3), np.ones(3)).to_frame().index) == [0, 1, 2]


def test_repeated_labels_are_pointed_out_with_a_cure_that_works(table):
    table = table.set_axis([0, 1] * 150)
    with pytest.warns(ml.EmbeddingWarning, match="reset_index"):
        ml.pca(table).to_frame()
    table = table.reset_index(drop=True)
    assert len(table.join(ml.pca(table).to_frame())) == 300


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine"])
@pytest.mark.parametrize("method", BY_DISTANCES)
def test_a_metric_and_its_distances_give_one_answer(method, metric, sheet, same):
    X, new = np.r_[sheet, sheet[:5]] + [9, 0, 0], ml.s_curve(40, seed=5).X + [9, 0, 0]
    options = {"landmarks": 300} if method is ml.landmark_isomap else {}
    measured = method(ml.knn_graph(X, metric=metric), **options)
    given = method(ml.knn_graph(distances=cdist(X, X, metric).round(14)), **options)
    same(given.Y, measured.Y)
    near_enough = 0.15 if metric == "euclidean" and hasattr(given, "L") else 1e-6  # no mixtures
    same(given.transform(cdist(new, X, metric)), measured.transform(new), near_enough)


def test_a_method_that_needs_coordinates_says_so_and_the_cure_works(graph_method, sheet, same):
    D = cdist(sheet, sheet)
    if graph_method not in (*BY_DISTANCES, ml.tsne):
        with pytest.raises(ValueError, match=r"needs coordinates.*mds\(distances=D, d=10\)"):
            graph_method(ml.knn_graph(distances=D))
        same(graph_method(ml.mds(distances=D, d=10).Y).Y, graph_method(sheet).Y, 1e-4)
