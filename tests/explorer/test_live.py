import gc
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import manifold_lab as ml
from manifold_lab.datasets import catalog, pictures
from manifold_lab.views import scene
from manifold_lab.views.cache import Cache

SMALL = ml.s_curve(200)


def cells(figure):
    """The canvas's cells, painted for the current settings."""
    figure.canvas.paint(figure.scene)
    return figure.canvas.sheet.cells


def pixels(figure):
    return np.asarray(Image.open(BytesIO(figure.canvas.image.value)), dtype=int)


def place_of(figure, cell, row):
    spot = cell.ax.transData.transform(cell.drawn.cloud.xy[row])
    return list(spot / figure.canvas.sheet.figure.bbox.size)


def whole_range(control):
    if hasattr(control, "switches"):
        return [(), *[(method,) for method in control.switches]]
    if hasattr(control, "options"):
        return [o[1] if isinstance(o, tuple) else o for o in control.options]
    if hasattr(control, "max"):
        return list(np.arange(control.min, control.max + control.step / 2, control.step).tolist())
    return [True, False] if isinstance(control.value, bool) else [(1, 2), (4, 2, 1), (3,)]


@pytest.fixture
def offline(monkeypatch):
    def unavailable():
        raise pictures.DataUnavailable("Put zip.train.gz in a folder.")

    for name in ("usps", "frey_faces"):
        monkeypatch.setitem(catalog.PICTURES, name, unavailable)
    catalog.named.cache_clear()


def test_opens_on_a_roll_that_unrolls_and_then_folds():
    explorer = ml.explore()
    assert (explorer.k.description, explorer.d.description) == ("K", "d")
    assert "unrolled" in cells(explorer)[1].drawn.caption
    explorer.k.value = 24
    assert "unrolled" not in cells(explorer)[1].drawn.caption
    explorer.controls["curvature"].value = True
    assert "unrolled" in cells(explorer)[1].drawn.caption
    assert "cut" in cells(explorer)[0].drawn.caption


PRESETS = {  # under which each control has an effect
    "radius": {"use_radius": True, "methods": ["isomap", "lle", "ltsa"]},
    "axes": {"d": 4},
    "thumbnails": {"data": "digits"},
    "sigma": {"methods": ["laplacian_eigenmaps", "diffusion_map", "kernel_pca"]},
    "kernel": {"methods": "kernel_pca"},
    "degree": {"methods": "kernel_pca", "kernel": "polynomial"},
    "alpha": {"methods": "diffusion_map"},
    "t": {"methods": "diffusion_map"},
    "landmarks": {"methods": "landmark_isomap"},
    "d": {"methods": list(ml.METHODS)},
    "k": {"edges": True, "matrices": True},
}


@pytest.mark.parametrize("name", ml.explore(SMALL, []).controls)
def test_no_setting_leaves_a_traceback_or_a_stale_picture(name, offline):
    options = {"data": "s_curve", "n": 200} | PRESETS.get(name, {})
    if name in ("mode", "stops"):
        figure = ml.live(ml.s_curve(60), ["mode", "filling"], [name])
    else:
        figure = ml.explore(**options)
    seen = set()
    for value in whole_range(control := figure.controls[name]):
        control.value = value
        seen.add(shown := figure.canvas.image.value)
        if value in ("usps", "frey_faces"):
            assert "zip.train.gz" in figure.caption.value
            continue
        assert all(cell.drawn.title and cell.drawn.caption for cell in cells(figure))
        assert shown == figure.canvas._encode([])
    assert len(seen) > 1


def test_a_setting_gives_the_same_picture_however_it_is_reached():
    direct, wandering = ml.explore(SMALL, k=9, d=3), ml.explore(SMALL, k=2, d=7, edges=True)
    wandering.controls["edges"].value, wandering.d.value, wandering.k.value = False, 3, 9
    assert direct.canvas.image.value == wandering.canvas.image.value


def test_pictures_keep_their_orientation_as_k_moves():
    explorer = ml.explore(ml.swiss_roll(1000, seed=1), k=8)
    before = [cell.drawn.cloud.xy for cell in cells(explorer)]
    for explorer.k.value in range(9, 13):
        after = [cell.drawn.cloud.xy for cell in cells(explorer)]
        assert all((a * b).sum(axis=0).min() > 0 for a, b in zip(before, after, strict=True))
        before = after


def test_the_picture_keeps_its_size():
    explorer = ml.explore("digits", n=200)
    size = pixels(explorer).shape
    for name, value in [("d", 1), ("d", 5), ("matrices", True), ("data", "s_curve"), ("k", 1)]:
        explorer.controls[name].value = value
        assert pixels(explorer).shape == size


def test_the_picture_is_as_fine_as_the_screen():
    figure = ml.live(SMALL, ["input"])
    assert pixels(figure).shape[1] == 1000
    figure.canvas.pointer.density = 2
    assert pixels(figure).shape[1] == 2000


def test_a_refusal_stays_in_its_own_panel():
    explorer = ml.explore(SMALL, ["isomap", "hessian_lle"], k=8, d=3)
    _, isomap, hessian = cells(explorer)
    assert isomap.drawn.cloud and "at least 9 neighbours" in hessian.drawn.caption
    assert list(explorer.results) == ["isomap"]


def test_results_are_the_methods_own():
    explorer = ml.explore(SMALL, k=9, reg=0.01)
    assert np.allclose(explorer.results["lle"].Y, ml.lle(SMALL, k=9, reg=0.01).Y, atol=1e-8)
    assert "LLE\nK = 9" not in (titles := [text.get_text() for text in explorer.figure.texts])
    assert "LLE, K = 9, d = 2" in titles


def test_takes_a_students_own_functions():
    def spoiler(X, k, d):
        X[:] = 0
        raise KeyError("oops")

    def scaled(X, d, reg=2.0):
        return reg * X[:, :d]

    methods = [spoiler, scaled, lambda graph, d: ml.ltsa(graph, d=d), partial(ml.lle, reg=0.1)]
    explorer = ml.explore(SMALL, methods)
    assert "KeyError: 'oops'" in cells(explorer)[1].drawn.caption
    assert np.array_equal(explorer.results["scaled"].Y, 2 * SMALL.X[:, :2])
    assert np.allclose(explorer.results["your method"].Y, ml.ltsa(SMALL).Y)
    assert np.allclose(explorer.results["lle"].Y, ml.lle(SMALL, reg=0.1).Y)


def test_a_new_figure_runs_a_students_function_afresh():
    columns = [0, 1]

    def shadow(X):
        return X[:, columns]

    first = ml.explore("s_curve", shadow, n=200).canvas.image.value
    columns[1] = 2
    assert ml.explore("s_curve", shadow, n=200).canvas.image.value != first


def test_a_lessons_slider_reaches_its_panel():
    seen = []
    figure = ml.live(SMALL, [lambda ax, scene: seen.append(scene["p"])], [], sliders={"p": (1, 5)})
    figure.controls["p"].value = 4
    assert seen == [1, 4]


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_an_interruption_or_a_fault_shows_and_breaks_nothing(error):
    def panel(ax, scene):
        if scene.k == 13:
            raise error

    figure = ml.live(SMALL, ["isomap", panel])
    good = figure.canvas.image.value
    if error is KeyboardInterrupt:
        figure.k.value = 13
    else:
        with pytest.raises(error):
            figure.k.value = 13
    assert figure.canvas.image.value != good
    assert ("Interrupted" if error is KeyboardInterrupt else "ZeroDivision") in figure.caption.value
    figure.k.value = 12
    assert figure.canvas.image.value == good


def test_hover_marks_every_panel_and_leaves_no_trace():
    explorer = ml.explore("digits", n=200)
    before = pixels(explorer)
    explorer.canvas.pointer.state = {"hover": place_of(explorer, cells(explorer)[1], 7)}
    changed = np.abs(pixels(explorer) - before).max(axis=2) > 50
    halves = np.array_split(changed, 2)
    assert all(part.any() for half in halves for part in np.array_split(half, 2, axis=1))
    assert changed[40:120, 10:90].mean() > 0.1  # the digit's picture
    explorer.canvas.pointer.state = {"hover": None}
    assert np.array_equal(pixels(explorer), before)


def test_drag_turns_only_the_panel_under_it():
    explorer = ml.explore(SMALL, d=3)
    before = [cell.drawn.cloud.xy for cell in cells(explorer)]
    explorer.canvas.pointer.state = {"drag": [[0.75, 0.75, 1], [0.8, 0.7]]}
    moved = [
        not np.allclose(c.drawn.cloud.xy, b) for c, b in zip(cells(explorer), before, strict=True)
    ]
    assert moved == [False, True, False, False]


def test_clicks_pick_the_ends_of_a_path():
    figure = ml.live(SMALL, ["path", "flat_path"])
    for time, row in enumerate([3, 50]):
        figure.canvas.pointer.state = {"click": [*place_of(figure, cells(figure)[1], row), time]}
    assert f"path {ml.isomap(SMALL).D[3, 50]:.3g}" in cells(figure)[0].drawn.caption


def test_caption_tells_of_sampling_pieces_and_left_out_columns_as_typed():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 3)) + 20 * (np.arange(400) % 2)[:, None])
    frame["<b>note</b>"], frame["kind"] = "text", ["$x^$", "_<i>"] * 200
    with pytest.warns(ml.EmbeddingWarning):
        explorer = ml.explore(frame, color="kind", max_points=150)
    for words in ("150 of 400", "2 pieces", "&lt;b&gt;note"):
        assert words in explorer.caption.value
    assert [text.get_text() for text in explorer.figure.legends[0].texts] == ["$x^$", "_<i>"]


def test_frames_the_bulk_and_names_the_outlier():
    explorer = ml.explore(np.vstack([SMALL.X, [1000, 0, 0]]))
    assert "row 200" in explorer.caption.value
    assert "1 out of view" in cells(explorer)[0].caption.get_text()


@pytest.mark.parametrize("scale", [1e-160, 1e160])
def test_units_do_not_change_the_picture(scale):
    options = {"edges": True, "matrices": True, "curvature": True}
    plain, scaled = ml.explore(SMALL.X, **options), ml.explore(SMALL.X * scale, **options)
    assert [c.drawn.caption for c in cells(plain)] == [c.drawn.caption for c in cells(scaled)]


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (5, 40), (30, 1)])
def test_tiny_data_opens(shape):
    explorer = ml.explore(np.random.default_rng(0).random(shape), d=1, matrices=True)
    assert explorer.k.max == shape[0] - 1 and not cells(explorer)[1].drawn.failed


def test_controls_can_be_hidden_and_brought_forward():
    explorer = ml.explore(SMALL, show=["reg"], hide=["d", "edges"])
    on_page = [control for bar in explorer.children[:3] for control in bar.children]
    assert explorer.controls["reg"] in on_page and explorer.k in on_page
    assert explorer.d not in on_page and explorer.controls["edges"] not in on_page


@pytest.mark.parametrize(
    "options, words",
    [
        ({"data": "swiss"}, "swiss_roll"),
        ({"methods": ["umap"]}, "isomap"),
        ({"kk": 3}, "no control called 'kk'"),
        ({"k": 2.5}, "k=2.5"),
        ({"kernel": "rbf"}, "kernel cannot be 'rbf'"),
        ({"noise": 0.1}, "by name"),
        ({"data": np.ones((9, 2))}, "equal"),
        ({"color": [1, 2]}, "one entry for each"),
    ],
)
def test_bad_arguments_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        ml.explore(**{"data": SMALL} | options)


def test_prepare_leaves_nothing_to_compute():
    calls = []
    figure = ml.live(ml.s_curve(15), [lambda X, k: calls.append(k) or X[:, :2]])
    figure.prepare()
    for figure.k.value in range(1, 15):
        pass
    assert sorted(calls) == list(range(1, 15))


def test_the_next_k_is_drawn_during_a_pause(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    calls = []
    figure = ml.live(SMALL, [lambda X, k: calls.append(k) or X[:, :2]])
    figure.k.value = 11
    shown = figure.canvas.image.value
    figure.canvas.pointer.rested = 1
    assert calls == [12, 11, 10] and figure.canvas.image.value == shown
    figure.k.value = 10
    assert calls == [12, 11, 10] and figure.canvas.image.value != shown


def test_memory_is_flat_once_the_caches_are_full(monkeypatch):
    for cache in (scene.RESULTS, scene.SUMMARIES):
        monkeypatch.setattr(cache, "limit", 1e6)
    figure, counts = ml.live(SMALL, ["isomap"]), []
    for _ in range(3):
        for figure.k.value in range(10, 40):
            pass
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert scene.RESULTS.size <= 1.5e6 and counts[2] - counts[1] < 200


def test_cache_forgets_what_was_used_longest_ago():
    cache, made = Cache(limit=150_000), []
    for key in "abacab":
        cache.get(key, lambda key=key: made.append(key) or bytes(100_000))
    assert "".join(made) == "abcb"


def test_a_saved_notebook_gets_a_picture():
    bundle = ml.live(SMALL, ["input"])._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in bundle
