"""Graphs by other metrics and from tables of distances. Each cure is tested by following it."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import kneighbors_graph

import manifold_lab as ml
from manifold_lab.numerics import batches

METRICS = ["cosine", "correlation", "cityblock", "chebyshev", "seuclidean", "mahalanobis"]


@pytest.fixture(scope="module")
def cloud():
    return np.random.default_rng(0).normal(size=(120, 5)) * [1, 2, 3, 4, 5] + 1


@pytest.fixture(scope="module")
def D(sheet):
    return cdist(sheet, sheet)


def all_pairs(X, metric):
    return pairwise_distances(X, metric=metric)


@pytest.mark.parametrize("metric", [*METRICS, "manhattan", lambda u, v: abs(u - v).sum() ** 0.5])
def test_neighbours_and_lengths_are_the_metrics_own(cloud, metric, same, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 2000)  # so that there are several blocks
    expected = kneighbors_graph(all_pairs(cloud, metric), 7, mode="distance", metric="precomputed")
    same(ml.knn_graph(cloud, 7, metric=metric).lengths.toarray(), expected.toarray(), 1e-9)


@pytest.mark.parametrize("metric", METRICS)
def test_a_radius_is_in_the_metrics_unit(cloud, metric, same):
    D = all_pairs(cloud, metric)
    radius = 1.0001 * np.quantile(D, 0.1)
    same(ml.radius_graph(cloud, radius, metric=metric).lengths.toarray(), D * (D <= radius), 1e-9)


@pytest.mark.parametrize("metric", ["cosine", "cityblock", "precomputed"])
@pytest.mark.parametrize("build", [ml.knn_graph, ml.radius_graph])
def test_the_least_size_that_joins_the_pieces_is_right(cloud, metric, build):
    X = cloud + 30 * np.eye(5)[np.arange(120) % 7 % 3]
    X = cdist(X, X) if metric == "precomputed" else X
    with pytest.raises(ml.NeighborhoodError) as refusal:
        ml.isomap(build(X, 1 if build is ml.knn_graph else 0.01, metric=metric))
    word = re.search(r"joins them is ([\d.]+\d|\d)", str(refusal.value))[1]
    least, less = (int(word), int(word) - 1) if build is ml.knn_graph else (float(word), None)
    assert build(X, least, metric=metric).n_pieces == 1
    assert build(X, less or 0.998 * least, metric=metric).n_pieces > 1


def test_a_metric_that_cannot_measure_the_points_is_refused(cloud):
    table = pd.DataFrame(cloud, index=np.arange(120) + 1000)
    table.loc[1007] = 0
    with pytest.raises(ValueError, match="Row 1007 is constant.*Drop it"):
        ml.knn_graph(table, metric="cosine")
    assert len(ml.knn_graph(table.drop(1007), metric="cosine")) == 119
    with pytest.raises(ValueError, match="metric='cosin'.*'cosine'"):
        ml.knn_graph(cloud, metric="cosin")
    with pytest.raises(ValueError, match="negative or undefined"):
        ml.knn_graph(cloud, metric=lambda u, v: u[0] - v[0])


def named(D):
    names = [f"town {i}" for i in range(len(D))]
    return pd.DataFrame(D, names, names)


FORMS = {
    "square": lambda D: D,
    "lists": lambda D: D.tolist(),
    "pdist": lambda D: D[np.triu_indices(len(D), 1)],
    "lower": np.tril,
    "upper": np.triu,
    "blank upper": lambda D: np.where(np.tri(len(D), k=-1), D, np.nan),
    "named": named,
    "named, in another order": lambda D: named(D).iloc[:, ::-1],
    "names in a column": lambda D: named(D).reset_index(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_distances_gives_the_points_answer(sheet, D, form, same):
    given = FORMS[form](D.copy())
    before = np.array(given, dtype=object)
    same(ml.isomap(ml.knn_graph(distances=given, k=9)).Y, ml.isomap(sheet, 9).Y)
    same(ml.mds(distances=given).Y, ml.pca(sheet).Y)
    assert pd.DataFrame(before).equals(pd.DataFrame(np.array(given, dtype=object)))


def test_named_distances_keep_their_names(D):
    frame = ml.isomap(ml.knn_graph(distances=named(D).reset_index())).to_frame()
    assert frame.index[5] == "town 5"


def test_rows_at_distance_zero_are_one_point(sheet, same):
    X = sheet[[0, 0, *range(300), 7, 299]]
    same(ml.isomap(ml.knn_graph(distances=pdist(X))).Y, ml.isomap(X).Y)
    X = sheet[[0, 0, *range(300)]]
    assert len(ml.knn_graph(distances=pdist(X))) == 300


def test_single_precision_cosine_distances_are_taken(cloud, same):
    U = (cloud / np.linalg.norm(cloud, axis=1, keepdims=True)).astype(np.float32)
    rough = 1 - U @ U.T
    assert rough.min() < 0
    same(ml.mds(distances=rough).Y, ml.mds(distances=pdist(cloud, "cosine")).Y, 1e-4)


def test_new_points_come_as_their_distances_to_the_old(sheet, D, same):
    result, new = ml.isomap(ml.knn_graph(distances=D)), sheet[:20] + 0.01
    same(result.transform(cdist(new, sheet)), ml.isomap(sheet).transform(new))


@pytest.mark.parametrize("form", ["square", "lower", "named", "blank upper"])
def test_distances_given_as_points_are_recognised(D, method, form):
    with pytest.raises(ValueError, match=r"knn_graph\(distances=X"):
        method(FORMS[form](D))


def test_points_that_only_look_like_distances_can_be_embedded(D, same):
    with pytest.raises(ValueError, match="add 1"):
        ml.pca(D)
    same(ml.pca(D + 1).Y, ml.pca(np.c_[D, np.zeros(300)]).Y)


@pytest.mark.parametrize("call", [ml.isomap, lambda M: ml.knn_graph(distances=M)])
@pytest.mark.parametrize("form", [sparse.csr_array, lambda M: M.toarray()])
def test_a_neighbour_matrix_is_recognised_and_its_cure_works(sheet, form, call, same):
    M = form(kneighbors_graph(sheet, 10, mode="distance"))
    with pytest.raises(ValueError, match=r"neighbour matrix.*shortest_path\(M, directed=False\)"):
        call(M)
    graph = ml.knn_graph(distances=shortest_path(M, directed=False), k=10)
    same(ml.isomap(graph).Y, ml.isomap(sheet, 10).Y)


def test_similarities_are_refused_and_their_cure_works(cloud, same):
    U = cloud / np.linalg.norm(cloud, axis=1, keepdims=True)
    S = U @ U.T
    with pytest.raises(ValueError, match=r"diagonal must be zero.*np.sqrt\(abs\(2 - 2 \* S\)\)"):
        ml.mds(distances=S)
    same(ml.mds(distances=np.sqrt(abs(2 - 2 * S))).Y, ml.pca(U).Y)


@pytest.mark.parametrize(
    ("value", "rule"), [(np.inf, "finite"), (np.nan, "finite"), (-1, "negative"), (99, "symmetric")]
)
def test_a_wrong_entry_is_named_as_the_table_names_it(D, value, rule):
    table = named(D.copy())
    table.loc["town 3", "town 8"] = value
    with pytest.raises(ValueError, match=rf"distances\[town 3, town 8\].*{rule}"):
        ml.knn_graph(distances=table)


@pytest.mark.parametrize("name", ["lle", "ltsa", "hessian_lle", "modified_lle", "lpp", "unfold"])
def test_methods_that_need_coordinates_say_so_and_the_cure_works(sheet, D, name, same):
    method = getattr(ml, name)
    with pytest.raises(ValueError, match=r"needs coordinates.*mds\(distances=D, d=10\)"):
        method(ml.knn_graph(distances=D))
    same(method(ml.mds(distances=D, d=10).Y).Y, method(sheet).Y, 1e-4)
