import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import manifold_lab as ml


def test_an_embedder_gives_its_methods_answer(method, sheet):
    embedder, result = ml.Embedder(method.__name__), method(sheet)
    assert np.array_equal(embedder.fit_transform(sheet), result.Y)
    restored = pickle.loads(pickle.dumps(embedder))
    assert np.allclose(restored.transform(sheet + 0.01), result.transform(sheet + 0.01))
    assert embedder.n_features_in_ == 3


def test_parameters_survive_cloning_and_reach_the_method(sheet):
    embedder = clone(ml.Embedder("lle", k=9, d=3, reg=0.1).fit(sheet))
    with pytest.raises(NotFittedError):
        embedder.transform(sheet)
    assert np.array_equal(embedder.fit_transform(sheet), ml.lle(sheet, 9, 3, reg=0.1).Y)


def test_the_graph_can_be_by_radius_or_curvature(sheet):
    assert ml.Embedder(radius=0.7).fit(sheet).result_.graph.radius == 0.7
    Y = ml.Embedder(k=20, curvature=True).fit_transform(sheet)
    assert np.array_equal(Y, ml.isomap(ml.curvature_graph(sheet, 20)).Y)
    Y = ml.Embedder(radius=0.9, curvature=True).fit_transform(sheet)
    assert np.array_equal(Y, ml.isomap(ml.curvature_graph(ml.radius_graph(sheet, 0.9))).Y)


def test_the_metric_reaches_the_graph(sheet):
    Y = ml.Embedder(metric="cityblock").fit_transform(sheet)
    assert np.array_equal(Y, ml.isomap(ml.knn_graph(sheet, metric="cityblock")).Y)


def test_distances_can_be_cross_validated(sheet):
    pipeline = make_pipeline(ml.Embedder(metric="precomputed"), KNeighborsClassifier())
    scores = cross_val_score(pipeline, cdist(sheet, sheet), sheet[:, 2] > 0, error_score="raise")
    assert scores.min() > 0.9


def test_editing_the_output_changes_nothing_later(sheet):
    embedder = ml.Embedder("lle")
    Y = embedder.fit_transform(sheet)
    before = Y.copy()
    Y[:] = 0
    assert np.array_equal(embedder.embedding_, before)
    assert np.array_equal(embedder.transform(sheet), before)


def test_a_grid_search_finds_that_unrolling_beats_projecting():
    data = ml.swiss_roll(900)
    pipeline = make_pipeline(ml.Embedder(k=7, d=1), KNeighborsClassifier())
    grid = {"embedder__method": ["pca", "isomap"], "embedder__k": [6, 7]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(data.X, data.color > 10)
    assert search.best_params_["embedder__method"] == "isomap" and search.best_score_ > 0.9


def test_tables_keep_their_index_and_columns_are_matched_by_name(sheet):
    frame = pd.DataFrame(sheet, columns=["x", "y", "z"], index=range(100, 400))
    pipeline = make_pipeline(StandardScaler(), ml.Embedder()).set_output(transform="pandas")
    Y = pipeline.fit_transform(frame)
    assert list(Y.columns) == ["embedder0", "embedder1"] and Y.index.equals(frame.index)
    embedder = ml.Embedder().fit(frame)
    assert np.array_equal(embedder.transform(frame[["z", "y", "x"]]), embedder.embedding_)
    with pytest.raises(ValueError, match="one column called each of y"):
        embedder.transform(frame.rename(columns={"y": "w"}))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "umap"}, ValueError, "methods are isomap"),
        ({"reg": 0.1}, ValueError, "isomap has no parameter reg"),
        ({"k": 5, "radius": 1.0}, ValueError, "only one"),
        ({"method": "pca", "metric": "cosine"}, ValueError, "PCA .* takes no metric"),
        ({"k": 1}, ml.NeighborhoodError, "pieces"),
    ],
)
def test_unusable_settings_are_refused_when_fitting(sheet, options, error, message):
    embedder = ml.Embedder(**options)
    with pytest.raises(error, match=message):
        embedder.fit(sheet)
