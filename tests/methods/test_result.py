"""What holds for the result of every method."""

import numpy as np
import pandas as pd
import pytest

import manifold_lab as ml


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
