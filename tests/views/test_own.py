"""Users' own methods and panels, and what keeps them from harming later figures."""

import gc
import warnings
import weakref
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.manifold import Isomap
from sklearn.pipeline import make_pipeline

import manifold_lab as ml
from manifold_lab.plots.own import as_panels
from manifold_lab.views.cache import Cache
from manifold_lab.views.frame import frame_of, results_of
from manifold_lab.views.own import as_methods
from manifold_lab.views.results import shared_result
from manifold_lab.views.scene import Scene

CURVE = ml.s_curve(200)


def results(methods, data=CURVE, **settings):
    return results_of(as_panels(as_methods(methods)), Scene.of(data, **settings))


def views(panels, data=CURVE, **settings):
    return frame_of(as_panels(panels), Scene.of(data, **settings)).views


def test_a_function_gets_what_it_asks_for():
    def scaled(X, d, reg=2.0, gain=1):
        return gain * reg * X[:, :d]

    found = results([scaled, lambda graph, d: ml.ltsa(graph, d=d)], k=9, reg=0.5, gain=5)
    assert np.array_equal(found["scaled"].Y, 10 * CURVE.X[:, :2])
    assert np.allclose(found["your method"].Y, ml.ltsa(CURVE, k=9).Y)


def test_a_panels_slider_does_not_reach_a_parameter_of_the_same_name():
    def shadow(X, mode="plain"):
        return X[:, {"plain": 0}[mode]]

    assert not views([shadow], mode=1)[0].refusal


def test_every_method_has_a_name_of_its_own():
    def lle(X):
        return X

    methods = [lambda X: X[:, :1], lambda X: X[:, :2], "lle", partial(ml.lle, reg=0.1), lle]
    found = results(methods, reg=0.01)
    assert list(found) == ["your method", "your method 2", "lle", "LLE (reg=0.1)", "lle 2"]
    assert np.allclose(found["lle"].Y, ml.lle(CURVE, reg=0.01).Y)
    assert np.allclose(found["LLE (reg=0.1)"].Y, ml.lle(CURVE, reg=0.1).Y)


def test_a_partial_keeps_what_it_fixed_and_follows_the_rest():
    fixed, free = results([partial(ml.isomap, k=7), partial(ml.lle, reg=0.1)], radius=1).values()
    assert (fixed.graph.k, free.graph.radius) == (7, 1)


def test_one_of_ours_takes_the_title_given():
    titles = [view.title for view in views(as_methods({"Mine": ml.pca, 8: "lle"}))]
    assert titles == ["Mine, d = 2", "8, K = 12, d = 2"]


def test_an_estimator_gets_k_and_d_and_is_left_as_it_was():
    estimator = Isomap(n_neighbors=30, n_components=1)
    before = vars(estimator).copy()
    found = results([estimator, make_pipeline(PCA(3), Isomap()), PCA], k=9)
    for name in "Isomap", "Pipeline":
        assert np.allclose(abs(found[name].Y), abs(ml.isomap(CURVE, k=9).Y))
    assert vars(estimator) == before and found["PCA"].Y.shape == (200, 2)
    assert [v.title for v in views([estimator, PCA()])] == ["Isomap, K = 12, d = 2", "PCA, d = 2"]


def test_coordinates_follow_their_rows_through_sampling():
    table = pd.DataFrame(CURVE.X, columns=["Y", "b", "c"], index=[f"r{i}" for i in range(200)])
    data = ml.Dataset(table).sample(50)
    given = {"array": CURVE.X, "table": table[::-1], "result": ml.pca(table[::-1], d=3)}
    found = results(given, data)
    assert np.array_equal(found["array"].Y, data.X) and np.array_equal(found["table"].Y, data.X)
    assert found["result"].to_frame().equals(given["result"].to_frame().loc[data.index])
    assert data.index[4] in views([table.drop(data.index[4])], data)[0].refusal
    assert "200 rows" in views([CURVE.X[:70]], data)[0].refusal


def test_coordinates_are_not_shown_for_other_data():
    panels = as_panels([CURVE.truth])
    assert "unrolled" in frame_of(panels, Scene(CURVE)).views[0].caption
    assert "other data" in frame_of(panels, Scene(ml.s_curve(200, seed=1))).views[0].refusal


def test_a_students_exception_shows_in_its_panel():
    shown = views([lambda X: {}["oops"], lambda ax, scene: 1 / 0, lambda X: X[:5], "pca"])
    starts = ["KeyError: 'o", "ZeroDivision", "The function", ""]
    assert [view.refusal[:12] for view in shown] == starts


def test_a_librarys_warnings_become_notes_unless_they_are_about_its_next_release():
    def noisy(X):
        warnings.warn("A default will change.", FutureWarning, stacklevel=1)
        warnings.warn("It did not converge.", ml.EmbeddingWarning, stacklevel=1)
        return X

    assert views([noisy])[0].notes == ("It did not converge.",)


def test_a_users_panel_is_an_image_with_its_points_where_they_were_drawn():
    def panel(ax, scene):
        return ml.plots.draw_points(ax, scene.data.truth, np.tile([1.0, 0, 0, 1], (200, 1)))

    (view,) = views([panel])
    pixels = view.marks[0].pixels[::-1]
    x, y = (view.points.places / view.limits[1] * pixels.shape[1::-1]).astype(int).T
    assert (pixels[y, x, :3] == [255, 0, 0]).all()


def test_no_edit_reaches_a_later_figure():
    def spoiler(graph):
        graph.undirected.data[:] = 1
        graph.lengths.data = graph.lengths.data * 0
        return graph.points

    def panel(ax, scene):
        scene.graph.undirected.data[:] = 1

    data = ml.s_curve(100)
    assert not any(view.refusal for view in views([spoiler, panel], data))
    results("isomap", data)["isomap"].D[:] = 0
    assert np.allclose(results("isomap", data)["isomap"].D, ml.isomap(data).D)
    assert not views(["input"], data)[0].points.places.flags.writeable


def test_a_view_is_remembered_across_settings_that_it_does_not_read():
    panels = as_panels(["input", "W", "pca", "lle"])
    before = frame_of(panels, Scene(CURVE)).views
    for change, kept in [
        ({"d": 3}, [True, True, False, False]),
        ({"reg": 0.1}, [True, False, True, False]),
        ({"k": 9}, [False, False, True, False]),
    ]:
        after = frame_of(panels, Scene.of(CURVE, **change)).views
        assert [a is b for a, b in zip(before, after, strict=True)] == kept


def test_isomap_at_another_d_reuses_its_paths_and_gives_the_same_answer():
    first, second = (shared_result(Scene(CURVE, 7, d), ml.METHODS["isomap"])[0] for d in (2, 3))
    assert first.D is second.D and np.allclose(second.Y, ml.isomap(CURVE, 7, 3).Y)


def test_the_caches_do_not_keep_data_alive():
    views(["input", "isomap"], data := ml.s_curve(50))
    watcher = weakref.ref(data)
    del data
    gc.collect()
    assert watcher() is None


@pytest.mark.parametrize("keys, expected", [("abacab", "abcb"), ("aaa", "a")])
def test_a_cache_forgets_what_was_used_longest_ago(keys, expected):
    cache, made = Cache(limit=150_000), []
    for key in keys:
        cache.get(key, lambda key=key: made.append(key) or bytes(100_000))
    assert "".join(made) == expected
